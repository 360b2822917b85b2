"""What people hand in: its files, and how to build and run them. Nothing here runs a program."""
