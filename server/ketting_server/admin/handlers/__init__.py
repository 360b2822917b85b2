"""The operator's requests."""
