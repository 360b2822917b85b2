"""What happens to a tournament within one transaction."""
