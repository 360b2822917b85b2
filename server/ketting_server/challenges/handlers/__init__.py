"""The requests about challenges."""
