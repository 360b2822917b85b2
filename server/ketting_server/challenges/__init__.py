"""Challenges, by which players choose their rivals, and who is open to them."""
