"""Tournaments: people and bots on their own machines play a schedule of games."""
