"""The queue, in which strangers are matched for a rated game."""
