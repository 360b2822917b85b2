"""The rules of a league, without I/O: ratings, who plays next, the final and the standings."""
