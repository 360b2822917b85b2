"""Solvers for the sum puzzle."""
