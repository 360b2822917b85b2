"""What happens to a league within one transaction."""
