"""What the line client, the full-screen client and the commands for people share."""
