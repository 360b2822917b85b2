from pathlib import Path

# An entry runs in a copy of its own folder, so it finds its files.
WEIGHTS = dict(enumerate(map(float, Path("weights.txt").read_text().split()), 1))
