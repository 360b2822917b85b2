"""Lists of moves, to be taken best first."""

import numpy as np

from ketting_client.ai.engine.position import MAX_CELLS
from ketting_client.ai.native.compiler import compiled, inlined, int64
from ketting_client.ai.native.records import Array, Record, field

_CELL_BITS = 11
_LOWEST = -1 << 62


class Moves(Record):
    count: int = field(np.int64)
    highest: int = field(np.int64)  # the priority of the first move that was taken
    keys: Array = field(np.int32, MAX_CELLS)  # the priority, and below it the cell


@inlined
def clear(moves: Moves) -> None:
    moves.count, moves.highest = 0, _LOWEST


@inlined
def add_move(moves: Moves, cell: int, priority: int) -> None:
    moves.keys[np.uint64(moves.count)] = priority << _CELL_BITS | cell
    moves.count += 1


@inlined
def raise_priority(moves: Moves, index: int, amount: int) -> None:
    moves.keys[np.uint64(index)] += amount << _CELL_BITS


@inlined
def listed_move(moves: Moves, index: int) -> tuple[int, int]:
    """A move's cell and priority."""
    key = moves.keys[np.uint64(index)]
    return key & (1 << _CELL_BITS) - 1, key >> _CELL_BITS


@compiled
def take_best(moves: Moves) -> tuple[int, int]:
    """Remove the best move. Returns its cell, and how far its priority is below the first's."""
    keys, best = moves.keys, int64(_LOWEST)
    for index in range(moves.count):
        best = max(best, int64(keys[index]) << _CELL_BITS | index)
    place = best & (1 << _CELL_BITS) - 1
    cell, priority = listed_move(moves, place)
    moves.count -= 1
    keys[np.uint64(place)] = keys[np.uint64(moves.count)]
    moves.highest = max(moves.highest, priority)
    return cell, moves.highest - priority
