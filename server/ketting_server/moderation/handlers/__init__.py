"""The requests that keep the peace."""
