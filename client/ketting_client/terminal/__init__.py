"""The clients for people, and the words and tables that the commands share with them."""
