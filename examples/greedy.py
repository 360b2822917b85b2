"""Takes the move that leaves it the most cells. Try: ketting arena examples/greedy.py random"""

import random


def choose(game):
    me = game.next
    moves = game.legal_moves()
    random.shuffle(moves)
    return max(moves, key=lambda move: len(game.play(*move).cells_of(me)))
