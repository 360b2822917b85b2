"""The renames and erasures that are under way, and the players' addresses."""
