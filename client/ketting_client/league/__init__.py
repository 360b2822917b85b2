"""A league from the client's side: handing in, working for it, and its results."""
