"""Web Push: telling a browser of a challenge, a turn in a slow game, and a deadline."""
