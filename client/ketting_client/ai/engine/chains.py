"""Chains: critical cells that touch, and so all explode when one of them does.

A chain is *contested* when its cells have several owners: whoever fires first takes it all.
A position with no contested chain is *quiet*.
"""

import numpy as np

from ketting_client.ai.engine.cells import CRITICAL, OWNER_BITS
from ketting_client.ai.engine.position import (
    FIRST,
    MAX_CELLS,
    NO_CELL,
    Position,
    Scratch,
    copy,
    is_critical,
    is_over,
    legal_mask,
    play,
)
from ketting_client.ai.native.compiler import boolean, compiled, inlined, int64
from ketting_client.ai.native.machine import lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import BLOCK, block, zero_mask

_CELL_BITS = 11


class Moves(Record):
    """Moves with a priority each, to be taken best first."""

    count: int = field(np.int64)
    keys: Array = field(np.int32, MAX_CELLS)  # the priority, and below it the cell


@inlined
def add_move(moves: Moves, cell: int, priority: int) -> None:
    moves.keys[moves.count] = priority << _CELL_BITS | cell
    moves.count += 1


@inlined
def listed_move(moves: Moves, index: int) -> tuple[int, int]:
    """A move's cell and priority."""
    key = moves.keys[index]
    return key & (1 << _CELL_BITS) - 1, key >> _CELL_BITS


@compiled
def take_best(moves: Moves) -> tuple[int, int]:
    """Remove the move with the highest priority, and return its cell and priority."""
    keys, best, place = moves.keys, moves.keys[0], int64(0)
    for index in range(moves.count):
        best = max(best, keys[index])
    while keys[place] != best:
        place += 1
    move = listed_move(moves, place)
    moves.count -= 1
    keys[place] = keys[moves.count]
    return move


@inlined
def critical_mask(position: Position, start: int) -> int:
    mask: int = zero_mask(block(position.cells, start) & CRITICAL ^ CRITICAL)
    return mask


@inlined
def contested_mask(position: Position, start: int) -> int:
    """The critical cells in a block that touch a critical cell of another owner."""
    here, mask = block(position.cells, start), 0
    for step in (-position.stride, -1, 1, position.stride):
        there = block(position.cells, start + step)
        both_critical = zero_mask(here & there & CRITICAL ^ CRITICAL)
        mask |= both_critical & ~zero_mask((here ^ there) & OWNER_BITS)
    return mask


@compiled
def is_quiet(position: Position) -> bool:
    contested = 0
    for start in range(FIRST, position.end, BLOCK):
        contested |= contested_mask(position, start)
    return contested == 0


@compiled
def mark_chain(position: Position, cell: int, scratch: Scratch) -> int:
    """Mark a critical cell's chain, leave its cells in the queue, and return their number."""
    cells, marks, queue, stamp = position.cells, scratch.marks, scratch.queue, scratch.stamp
    queue[0], marks[cell] = cell, stamp
    done, size = np.uint16(0), np.uint16(1)
    while done < size:
        for step in (-position.stride, -1, 1, position.stride):
            other = np.uint16(queue[done] + step)
            queue[size] = other
            size = np.uint16(size + (is_critical(cells[other]) & (marks[other] != stamp)))
            marks[other] = stamp
        done = np.uint16(done + 1)
    return int64(size)


@compiled
def list_chains(position: Position, contested: bool, moves: Moves, scratch: Scratch) -> None:
    """List one way to fire each chain that the mover can, or each contested one, by size."""
    moves.count = 0
    scratch.stamp += 1
    for start in range(FIRST, position.end, BLOCK):
        fuses = contested_mask(position, start) if contested else critical_mask(position, start)
        fuses &= legal_mask(position, start)
        while fuses:
            cell = start + lowest_bit(fuses)
            fuses &= fuses - 1
            if scratch.marks[cell] != scratch.stamp:
                add_move(moves, cell, mark_chain(position, cell, scratch))


@compiled
def winning_move(position: Position, trial: Position, moves: Moves, scratch: Scratch) -> int:
    """A cell that wins at once, if any. A cascade reaches the same cells wherever it is lit."""
    list_chains(position, boolean(False), moves, scratch)
    while moves.count:
        cell, _ = take_best(moves)
        copy(trial, position)
        play(trial, cell, scratch)
        if is_over(trial):
            return cell
    return NO_CELL
