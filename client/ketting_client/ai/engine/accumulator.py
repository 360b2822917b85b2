"""The accumulator: a position with the networks' first layer, kept up to date as in NNUE.

Each is made from that of an earlier position, so only the cells near a change cost time.
"""

import numpy as np

from ketting_client.ai.engine.cells import OWNER_BITS, OWNER_SHIFT, OWNERS, RESIGNED
from ketting_client.ai.engine.chains import ChainMap, map_chains, reuse_map, safe_cells
from ketting_client.ai.engine.patterns import Tables, cell_sum, relu
from ketting_client.ai.engine.position import FIRST, GRID, MAX_CELLS, Position, Scratch
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.intrinsics import lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import (
    BLOCK,
    LANES,
    Vector,
    block,
    row,
    set_row,
    widened,
    zero_mask,
)

MAX_PLY = 60
"""The most accumulators that can be made one from another."""

_SAFE_LIMITS = (0, 1, 2, 3, 5, 8, 13, 21)
_SAFETY = np.searchsorted(_SAFE_LIMITS, np.arange(MAX_CELLS + 1)).astype(np.uint8)
SAFETIES = len(_SAFE_LIMITS) + 1


class Accumulator(Record):
    """One that is all zeros has no cells, so the first of a line is updated from such a one."""

    position: Position = field(Position)
    chain_map: ChainMap = field(ChainMap)
    safe: Array = field(np.int32, OWNERS)  # by seat, the cells that no rival's blast would take
    all_safe: int = field(np.int64)
    last_row: int = field(np.int64)
    rows: Array = field(np.uint16, GRID)  # where each held cell's features are; row 0 is empty
    pools: Array = field(np.int32, OWNERS, LANES)  # by owner, the sum of the cells' features
    everyone: Array = field(np.int32, LANES)


class Features(Record):
    """A stack that the accumulators of one line share."""

    rows: Array = field(np.int16, (MAX_PLY + 2) * MAX_CELLS, LANES)


@compiled
def update(
    accumulator: Accumulator,
    earlier: Accumulator,
    tables: Tables,
    features: Features,
    scratch: Scratch,
) -> None:
    """Complete an accumulator whose position is set.

    It overwrites the features of any other that was made from `earlier`, as they share a stack.
    """
    position, chain_map, pools, last_row = (
        accumulator.position,
        accumulator.chain_map,
        accumulator.pools,
        earlier.last_row,
    )
    if not reuse_map(chain_map, position, earlier.chain_map, earlier.position):
        map_chains(position, chain_map, scratch)
    _count_safe(accumulator)
    everyone = row(earlier.everyone, 0)
    seats = earlier.position.alive | position.alive | 1 << RESIGNED
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        set_row(pools, seat, row(earlier.pools, seat))
    for start in range(FIRST, position.end, BLOCK):
        for half in (start // LANES, start // LANES + 1):
            set_row(accumulator.rows, half, row(earlier.rows, half))
        stale = _changed_mask(earlier, accumulator, start)
        leaving = stale & ~zero_mask(block(earlier.position.cells, start) & OWNER_BITS)
        while leaving:
            cell = np.uint64(start + lowest_bit(leaving))
            leaving &= leaving - 1
            owner = earlier.position.cells[cell] >> OWNER_SHIFT
            old = widened(row(features.rows, earlier.rows[cell]))
            set_row(pools, owner, row(pools, owner) - old)
            everyone = everyone - old
        entering = stale & ~zero_mask(block(position.cells, start) & OWNER_BITS)
        while entering:
            index = start + lowest_bit(entering)
            entering &= entering - 1
            owner = position.cells[np.uint64(index)] >> OWNER_SHIFT
            fresh = relu(cell_sum(tables, position, chain_map, index, owner))
            last_row += 1
            accumulator.rows[np.uint64(index)] = last_row
            set_row(features.rows, last_row, fresh)
            set_row(pools, owner, row(pools, owner) + widened(fresh))
            everyone += widened(fresh)
    set_row(accumulator.everyone, 0, everyone)
    accumulator.last_row = last_row


@inlined
def update_for_policy(accumulator: Accumulator, scratch: Scratch) -> None:
    """Do the part of `update` that the policy needs."""
    map_chains(accumulator.position, accumulator.chain_map, scratch)
    _count_safe(accumulator)


@inlined
def _count_safe(accumulator: Accumulator) -> None:
    accumulator.all_safe, seats = 0, accumulator.position.alive
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        safe = safe_cells(accumulator.position, accumulator.chain_map, seat)
        accumulator.safe[np.uint64(seat)] = safe
        accumulator.all_safe += safe


@inlined
def safety(accumulator: Accumulator, seat: int) -> int:
    """A class for how many cells are safe: those of a seat, and those of its rivals."""
    own = accumulator.safe[np.uint64(seat)]
    result: int = (
        _SAFETY[np.uint64(own)] * SAFETIES + _SAFETY[np.uint64(accumulator.all_safe - own)]
    )
    return result


@inlined
def _changed_mask(old: Accumulator, new: Accumulator, start: int) -> int:
    """The cells of a block whose patterns, role or threat differ."""

    def change(before: Array, after: Array, step: int) -> Vector:
        difference: Vector = block(before, start + step) ^ block(after, start + step)
        return difference

    changes = change(old.chain_map.roles, new.chain_map.roles, 0)
    changes = changes | change(old.chain_map.threats, new.chain_map.threats, 0)
    for middle in (-new.position.stride, 0, new.position.stride):
        for step in (middle - 1, middle, middle + 1):
            changes = changes | change(old.position.cells, new.position.cells, step)
    mask: int = ~zero_mask(changes)
    return mask
