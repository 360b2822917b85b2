"""The search kit's rules, and how they become machine code that runs without Numba.

The engine's rules can't serve: they take Numba to load, and a sandbox hides their package.
"""
