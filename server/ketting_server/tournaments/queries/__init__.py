"""What is stored of tournaments."""
