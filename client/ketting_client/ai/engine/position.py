"""A position as the engine holds it, and the rules. A cell is an index into `cells`."""

import numpy as np

from ketting.chain.board import MAX_SIDE
from ketting_client.ai.engine.cells import (
    AFTER_A_POINT,
    CRITICAL,
    NOBODY,
    OWNER_BITS,
    OWNER_SHIFT,
    RESIGNED,
    WALL,
)
from ketting_client.ai.native.compiler import compiled, inlined, int64
from ketting_client.ai.native.intrinsics import bit_count, copy_bytes, lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import BLOCK, block, zero_mask

# Walls all round let code read a block, or a cell two rows away, without checking for the edge.
FIRST = 2 * BLOCK
GRID = FIRST + (MAX_SIDE + 1) * MAX_SIDE + 3 * BLOCK
MAX_CELLS = MAX_SIDE * MAX_SIDE
NO_CELL, PASSING = 0, 1

# A waiting explosion holds at least one point, and no board holds this many.
_QUEUE = 4 * MAX_CELLS


class Position(Record):
    stride: int = field(np.int64)  # from a cell to the one below; a wall ends each row
    end: int = field(np.int64)  # the board lies between FIRST and here
    size: int = field(np.int64)  # open cells
    max_points: int = field(np.int64)  # the most points that a settled board holds
    points: int = field(np.int64)
    mover: int = field(np.int64)
    alive: int = field(np.int64)  # bit n is set while seat n is in
    opening: bool = field(np.bool_)
    idle: bool = field(np.bool_)  # whether the last turn placed nothing
    cells: Array = field(np.uint8, GRID)


class Scratch(Record):
    """Working memory for walks over the board."""

    loads: Array = field(np.uint8, GRID)
    queue: Array = field(np.uint16, _QUEUE)


_HEADER = Position.dtype.itemsize - -(-GRID // BLOCK) * BLOCK


@inlined
def copy(target: Position, source: Position) -> None:
    copy_bytes(target, source, _HEADER + source.end + 2 * source.stride + BLOCK)


@inlined
def is_over(position: Position) -> bool:
    return position.alive & (position.alive - 1) == 0


@inlined
def seat_after(position: Position, seat: int) -> int:
    later = position.alive & (-2 << seat)
    following: int = lowest_bit(later if later else position.alive)
    return following


@inlined
def owned_mask(position: Position, start: int, seat: int) -> int:
    """The cells of a seat in the block at `start`."""
    mask: int = zero_mask(block(position.cells, start) & OWNER_BITS ^ seat << OWNER_SHIFT)
    return mask


@inlined
def legal_mask(position: Position, start: int) -> int:
    """The cells in the block at `start` where the mover may place."""
    cells = block(position.cells, start)
    empty: int = zero_mask(cells & OWNER_BITS) & ~zero_mask(cells ^ WALL)
    return empty | owned_mask(position, start, position.mover)


@inlined
def is_legal(position: Position, cell: int) -> bool:
    code: int = position.cells[cell]
    owner = code >> OWNER_SHIFT
    return (code != WALL) & ((owner == NOBODY) | (owner == position.mover))


@inlined
def is_critical(code: int) -> bool:
    return code & CRITICAL == CRITICAL


@compiled
def play(position: Position, cell: int, scratch: Scratch) -> None:
    """Place on a legal cell, and hand on the turn."""
    before = position.cells[cell]
    position.points, position.idle = position.points + 1, False
    position.cells[cell] = AFTER_A_POINT[position.mover, before]
    if is_critical(before) and _cascade(position, cell, scratch):
        position.alive, position.opening = 1 << position.mover, False
        return
    # Only the end of round one, or an explosion that is no win, can put a seat out.
    if position.opening:
        position.opening = position.alive >> position.mover > 1
        if not position.opening:
            position.alive = holders_of(position)
    elif is_critical(before) and bit_count(position.alive) > 2:
        position.alive = holders_of(position)
    position.mover = seat_after(position, position.mover)


@inlined
def take_turn(position: Position, move: int, scratch: Scratch) -> None:
    """Like `play`, but once round one is over the move may also be `PASSING`."""
    if move == PASSING:
        position.mover, position.idle = seat_after(position, position.mover), True
    else:
        play(position, move, scratch)


@inlined
def _cascade(position: Position, origin: int, scratch: Scratch) -> bool:
    """Explode a cell that was just emptied, and all that follow. Tells if that wins the game.

    The rules explode in waves, but the settled board and the winner don't depend on the order.
    """
    cells, queue, stride = position.cells, scratch.queue, position.stride
    gained = AFTER_A_POINT[position.mover]
    rivals = position.alive & ~(1 << position.mover)
    rival_cells = MAX_CELLS + 1 if position.opening else _rival_cells(position)
    queue[0] = origin
    done, waiting = 0, 1
    while done < waiting and rival_cells:
        centre = queue[done & _QUEUE - 1]
        done += 1
        for step in (-stride, -1, 1, stride):
            # No branches here: a processor can't guess which cells explode.
            cell = np.uint16(centre + step)
            code = cells[cell]
            cells[cell] = gained[code]
            rival_cells -= rivals >> (code >> OWNER_SHIFT) & 1
            queue[waiting & _QUEUE - 1] = cell
            waiting += is_critical(code)
    return rival_cells == 0


@inlined
def _rival_cells(position: Position) -> int:
    count = 0
    for start in range(FIRST, position.end, BLOCK):
        empty = zero_mask(block(position.cells, start) & OWNER_BITS)
        harmless = owned_mask(position, start, position.mover)
        harmless |= owned_mask(position, start, int64(RESIGNED))
        count += bit_count(~(empty | harmless))
    return count


@compiled
def holders_of(position: Position) -> int:
    """The seats that are in and hold a cell."""
    holders, seats = 0, position.alive
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        for start in range(FIRST, position.end, BLOCK):
            holders |= (owned_mask(position, start, seat) != 0) << seat
    return holders
