"""A group in the terminal: its members, its events and their marks."""
