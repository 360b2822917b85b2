"""What the server does for each request, a desk for each subject."""
