"""Rooms as their logs tell them."""
