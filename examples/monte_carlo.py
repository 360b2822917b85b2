"""Takes the move after which it wins the most random games, and needs no idea of a good board.

Try: ketting arena examples/monte_carlo.py easy
"""

import math
import random
import time

from ketting_client.search import playouts

BATCH = 5


def choose(game, time_ms):
    me, moves = game.next, game.legal_moves()
    random.shuffle(moves)
    after = {move: game.play(*move) for move in moves}
    for move in moves:
        if after[move].alive == (me,):
            return move

    # Each round drops the worse half, so that most of the time goes to the moves that matter.
    rounds = math.ceil(math.log2(len(moves)))
    seconds, start = min(time_ms, 1000) * 0.8 / 1000, time.monotonic()
    wins = dict.fromkeys(moves, 0)
    for done in range(rounds):
        while time.monotonic() < start + seconds * (done + 1) / rounds:
            for move in moves:
                wins[move] += playouts(after[move], BATCH)[me - 1]
                if time.monotonic() > start + seconds:
                    return max(moves, key=wins.get)
        moves = sorted(moves, key=wins.get, reverse=True)[: (len(moves) + 1) // 2]
    return moves[0]
