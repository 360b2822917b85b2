"""Finding the news that is due, and sending it."""
