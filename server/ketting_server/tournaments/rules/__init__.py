"""A tournament's plan, its draw, its agenda and its views, without I/O."""
