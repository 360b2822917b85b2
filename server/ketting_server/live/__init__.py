"""The unfinished rooms that this process owns, with their clocks."""
