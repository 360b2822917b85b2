"""Ratings, schedules, Swiss pairing and standings, without I/O."""
