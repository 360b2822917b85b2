"""Looks as many moves ahead as it has time for. Try: ketting arena examples/minimax.py easy"""

import random
import time

from ketting_client.search import Position

WIN = 10_000


def choose(game, time_ms):
    deadline = time.monotonic() + min(time_ms, 1000) * 0.8 / 1000
    position, me, moves = Position(game), game.next, game.legal_moves()
    random.shuffle(moves)
    try:
        for depth in range(30):
            best = -2 * WIN
            for move in list(moves):
                value = worth(position, move, me, depth, best, 2 * WIN, deadline)
                if value > best:
                    best = value
                    moves.insert(0, moves.pop(moves.index(move)))  # the next round tries it first
            if abs(best) >= WIN:
                break
    except TimeoutError:
        pass
    return moves[0]


def worth(position, move, me, depth, low, high, deadline):
    """What a move brings `me`, if all rivals do their worst. Only `low` to `high` matters."""
    position.play(*move)
    if not position.next or me not in position.alive:
        value = WIN + depth if me in position.alive else -WIN - depth  # win soon, lose late
    elif depth == 0:
        value = sum(len(position.cells_of(s)) * (1 if s == me else -1) for s in position.alive)
    elif time.monotonic() > deadline:
        raise TimeoutError
    else:
        mine = position.next == me
        for reply in position.legal_moves():
            value = worth(position, reply, me, depth - 1, low, high, deadline)
            low, high = (max(low, value), high) if mine else (low, min(high, value))
            if low >= high:
                break
        value = low if mine else high
    position.undo()
    return value
