"""Plays any cell that it may."""

import json
import random
import sys

print("ready", flush=True)
for turn in map(json.loads, sys.stdin):
    rows, allowed = turn["state"]["owners"], ("0", str(turn["seat"]))
    cells = [(x, y) for y, row in enumerate(rows, 1) for x, o in enumerate(row, 1) if o in allowed]
    print(*random.choice(cells), flush=True)
