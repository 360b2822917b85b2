"""What the server does for each request: a class of handlers for each subject."""
