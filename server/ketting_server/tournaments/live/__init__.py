"""The tournaments that this node keeps going."""
