"""What the line client and the full-screen client share: a person's way into and through rooms."""
