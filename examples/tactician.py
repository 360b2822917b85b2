"""Follows each move with the fight that it allows.

Try: ketting arena examples/tactician.py easy
"""

import random
from functools import cache

from ketting_client.search import Position

WIN, DEPTH = 10_000, 6


def choose(game):
    position, me, best = Position(game), game.next, -2 * WIN
    moves = game.legal_moves()
    random.shuffle(moves)
    bonus = {move: shape(position, move) for move in moves}
    for move in sorted(moves, key=bonus.get, reverse=True):
        position.play(*move)
        value = bonus[move] + fight(position, me, DEPTH, best - bonus[move], 2 * WIN)
        position.undo()
        if value > best + 0.01:
            best, choice = value, move
    return choice


def fight(position, me, depth, low, high):
    """My lead in cells, once each mover in turn has attacked or chosen not to."""
    if not position.next or me not in position.alive:
        return (WIN + 100 * depth) * (1 if me in position.alive else -1)  # win soon, lose late
    mine = position.next == me
    value = sum(len(position.cells_of(s)) * (1 if s == me else -1) for s in position.alive)
    low, high = (max(low, value), high) if mine else (low, min(high, value))
    tries = 4 if depth == DEPTH else 1  # later on, only the largest attack
    for move in attacks(position)[:tries] if depth and low < high else ():
        position.play(*move)
        value = fight(position, me, depth - 1, low, high)
        position.undo()
        low, high = (max(low, value), high) if mine else (low, min(high, value))
        if low >= high:
            break
    return low if mine else high


def attacks(position):
    """A cell of each of the mover's chains that touches a rival, the longest chain first."""
    around, seat = neighbours(position.board), position.next
    loose = {c for c in position.cells_of(seat) if position.points_at(*c) + 1 == len(around[c])}
    chains = []
    while loose:
        chain = [loose.pop()]
        for cell in chain:
            chain += loose & around[cell]
            loose -= around[cell]
        if any(position.owner_at(*n) not in (0, seat) for cell in chain for n in around[cell]):
            chains.append(chain)
    return [chain[0] for chain in sorted(chains, key=len, reverse=True)]


def shape(position, move):
    """Load your cells, stay ahead of the rivals next door, and don't fire for nothing."""
    around = neighbours(position.board)
    missing = len(around[move]) - position.points_at(*move) - 1
    if not missing:
        return -1.5
    rivals = [n for n in around[move] if position.owner_at(*n) not in (0, position.next)]
    races = sum(1 if missing < len(around[n]) - position.points_at(*n) else -1.5 for n in rivals)
    return races + 0.4 * (4 - len(around[move])) + 0.6 * (3 - missing)


@cache
def neighbours(board):
    return {cell: set(board.neighbours(*cell)) for cell in board.cells}
