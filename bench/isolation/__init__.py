"""Innocent games beside each abuser in turn."""
