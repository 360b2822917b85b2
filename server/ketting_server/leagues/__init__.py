"""Leagues: programs are handed in all term, and workers play them against each other."""
