"""Sharing the server's time, so that whoever asks much waits and whoever asks little doesn't."""
