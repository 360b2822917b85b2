"""The coaching that is under way on this node."""
