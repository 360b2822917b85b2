"""The compiled engine: the rules, a small network that judges positions, and two searches."""
