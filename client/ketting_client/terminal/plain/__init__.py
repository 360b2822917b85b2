"""The line client: for puzzle rooms, pipes, screen readers and `--plain`."""
