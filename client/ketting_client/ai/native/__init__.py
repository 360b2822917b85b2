"""What the engine needs from Numba and LLVM. Nothing in here knows the game."""
