"""The requests about leagues."""
