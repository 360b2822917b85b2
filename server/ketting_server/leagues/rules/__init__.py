"""A league's ratings, its next job, its final and its views, without I/O."""
