"""What marking any kind of work takes: who handed in what, and a page for each of them."""
