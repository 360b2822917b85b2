"""The requests about rooms, and the gate that all requests about a thing pass."""
