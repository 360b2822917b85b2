"""The renames and erasures that are under way."""
