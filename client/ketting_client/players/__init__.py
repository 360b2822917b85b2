"""The kinds of PLAYER behind one interface, for the runner and the arena alike."""
