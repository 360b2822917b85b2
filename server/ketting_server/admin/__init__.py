"""What the operator does to a server and its database."""
