"""Counts the points that no rival can take, once the fight that a move allows is over.

Try: ketting arena examples/tactician.py medium
"""

import random
from functools import cache

from ketting_client.search import Position

WIN, DEPTH = 10_000, 6
CORNER, CRITICAL = 3, 0.5  # what such a cell is worth beside its points


def choose(game):
    position, me, best = Position(game), game.next, -2 * WIN
    moves = game.legal_moves()
    random.shuffle(moves)
    for move in moves:
        position.play(*move)
        value = fight(position, me, DEPTH, best, 2 * WIN)
        position.undo()
        if value > best:
            best, choice = value, move
    return choice


def fight(position, me, depth, low, high):
    """My lead, once each mover in turn has attacked or chosen not to."""
    if not position.next or me not in position.alive:
        return (WIN + 100 * depth) * (1 if me in position.alive else -1)  # win soon, lose late
    mine, takes = position.next == me, attacks(position)
    value = lead(position, me, threats(position).union(*takes.values()))
    low, high = (max(low, value), high) if mine else (low, min(high, value))
    tries = 4 if depth == DEPTH else min(depth, 1)  # later on, only the largest attack
    for move in sorted(takes, key=lambda move: -len(takes[move]))[:tries]:
        if low >= high:
            break
        position.play(*move)
        value = fight(position, me, depth - 1, low, high)
        position.undo()
        low, high = (max(low, value), high) if mine else (low, min(high, value))
    return low if mine else high


def lead(position, me, threatened):
    """What my safe cells are worth, less what my rivals' are."""
    around, total = neighbours(position.board), 0
    for seat in position.alive:
        for cell in set(position.cells_of(seat)) - threatened:
            points, capacity = position.points_at(*cell), len(around[cell])
            worth = points + CORNER * (capacity == 2) + CRITICAL * (points + 1 == capacity)
            total += worth if seat == me else -worth
    return total


def threats(position):
    """The cells that the next seat could take, were it to move now."""
    position.play(0, 0)
    taken = set().union(*attacks(position).values()) if position.next else set()
    position.undo()
    return taken


def attacks(position):
    """For one cell of each of the mover's chains, the rivals' cells that it takes, if any."""
    around, rivals = neighbours(position.board), set(position.alive) - {position.next}
    theirs, takes = set().union(*map(position.cells_of, rivals)), {}
    for chain in chains(position):
        if len(chain) > 2 or any(around[cell] & theirs for cell in chain):
            position.play(*chain[0])
            takes[chain[0]] = theirs.difference(*map(position.cells_of, rivals))
            position.undo()
    return {move: taken for move, taken in takes.items() if taken}


def chains(position):
    """The mover's critical cells, in groups that touch and so explode as one."""
    around, held = neighbours(position.board), position.cells_of(position.next)
    left = {cell for cell in held if position.points_at(*cell) + 1 == len(around[cell])}
    while left:
        chain = [left.pop()]
        for cell in chain:
            chain += left & around[cell]
            left -= around[cell]
        yield chain


@cache
def neighbours(board):
    return {cell: set(board.neighbours(*cell)) for cell in board.cells}
