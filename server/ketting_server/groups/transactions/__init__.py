"""What happens to a group within one transaction."""
