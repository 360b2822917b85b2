"""Entries against each other: building them, their games, and the folder to grade from."""
