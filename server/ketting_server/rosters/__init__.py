"""What tournaments and leagues have in common: a title, a roster and co-organisers."""
