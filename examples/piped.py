"""A program that lives for one game, and needs no library. It feeds its fullest cell.

Try: ketting bot "pipe:python3 examples/piped.py"
"""

import json
import random
import sys

print("ready", flush=True)
for line in sys.stdin:
    turn = json.loads(line)
    state, mine = turn["state"], ("0", str(turn["seat"]))
    moves = [
        (state["points"][y][x], random.random(), x + 1, y + 1)
        for y, row in enumerate(state["owners"])
        for x, owner in enumerate(row)
        if owner in mine
    ]
    *_, x, y = max(moves)
    print(x, y, flush=True)
