"""Solvers for letter values."""
