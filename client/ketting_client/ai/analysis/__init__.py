"""What the engine makes of a position, and of a whole game."""
