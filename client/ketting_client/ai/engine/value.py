"""The value network: how well each seat stands, if the mover fires no contested chain.

Each held cell gets features from its patterns, as its owner sees them. These are pooled by
owner, and one hidden layer turns a seat's pool and the sum of all pools into its rating.
"""

import math

import numpy as np

from ketting.chain.board import MAX_SEATS
from ketting_client.ai.engine.cells import OWNER_BITS, OWNER_SHIFT, OWNERS
from ketting_client.ai.engine.patterns import PATTERNS, patterns, relu, summed
from ketting_client.ai.engine.position import FIRST, GRID, Position, copy
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.machine import bit_count, lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import (
    BLOCK,
    LANES,
    Vector,
    block,
    floats,
    row,
    set_row,
    total,
    widened,
    zero_mask,
)

UNIT = 512
"""The integer that stands for 1.0 in a table of patterns."""

# The hidden layer also gets how full and how large the board is.
FULLNESS, LARGENESS = 0, 1
_LARGEST_TRAINED = 256


class ValueNetwork(Record):
    patterns: Array = field(np.int16, PATTERNS, LANES)
    lead: Array = field(np.float32, LANES, LANES)
    whole: Array = field(np.float32, LANES, LANES)
    board: Array = field(np.float32, 2, LANES)
    turn: Array = field(np.float32, (MAX_SEATS + 1) * MAX_SEATS, LANES)  # see `turn_row`
    output: Array = field(np.float32, LANES)


class View(Record):
    """The network's state for the last position it saw. The next is usually much like it."""

    seen: Position = field(Position)
    features: Array = field(np.int16, GRID, LANES)
    pools: Array = field(np.int32, OWNERS, LANES)
    everyone: Array = field(np.int32, LANES)
    # The inputs of the hidden layer:
    lead: Array = field(np.float32, LANES)  # a seat's pool, less an even share
    whole: Array = field(np.float32, LANES)
    board: Array = field(np.float32, 2)


@compiled
def reset_view(view: View, position: Position) -> None:
    """Forget all cells, as is needed for another board or network."""
    copy(view.seen, position)
    for cell in range(GRID):
        view.seen.cells[cell] = 0
    everyone = row(view.everyone, 0)
    set_row(view.everyone, 0, everyone * 0)
    for owner in range(OWNERS):
        set_row(view.pools, owner, everyone * 0)
    view.board[LARGENESS] = math.sqrt(min(position.size, _LARGEST_TRAINED)) / 4 - 2


@compiled
def look_at(view: View, network: ValueNetwork, position: Position) -> None:
    """Bring the features and pools up to date, around the cells that differ from last time."""
    pools, features, everyone = view.pools, view.features, row(view.everyone, 0)
    for start in range(FIRST, position.end, BLOCK):
        stale = _near_a_change(view.seen, position, start)
        leaving = stale & ~zero_mask(block(view.seen.cells, start) & OWNER_BITS)
        while leaving:
            cell = start + lowest_bit(leaving)
            leaving &= leaving - 1
            owner, old = (
                view.seen.cells[np.uint64(cell)] >> OWNER_SHIFT,
                widened(row(features, cell)),
            )
            set_row(pools, owner, row(pools, owner) - old)
            everyone = everyone - old
        entering = stale & ~zero_mask(block(position.cells, start) & OWNER_BITS)
        while entering:
            cell = start + lowest_bit(entering)
            entering &= entering - 1
            owner = position.cells[np.uint64(cell)] >> OWNER_SHIFT
            fresh = relu(summed(network.patterns, patterns(position, cell, owner)))
            set_row(features, cell, fresh)
            set_row(pools, owner, row(pools, owner) + widened(fresh))
            everyone += widened(fresh)
    copy(view.seen, position)
    set_row(view.everyone, 0, everyone)
    set_row(view.whole, 0, floats(everyone) * whole_scale(position))
    view.board[FULLNESS] = 4 * position.points / position.room - 2


@inlined
def _near_a_change(old: Position, new: Position, start: int) -> int:
    """The cells of a block that are within two steps of a cell that differs."""

    def change(step: int) -> Vector:
        difference: Vector = block(old.cells, start + step) ^ block(new.cells, start + step)
        return difference

    changes = change(-2) | change(2) | change(-2 * new.stride) | change(2 * new.stride)
    for middle in (-new.stride, 0, new.stride):
        changes = changes | change(middle - 1) | change(middle) | change(middle + 1)
    mask: int = ~zero_mask(changes)
    return mask


@inlined
def whole_scale(position: Position) -> float:
    return 2 / (UNIT * position.size)


@inlined
def lead_scale(position: Position) -> float:
    return 4 / (UNIT * math.sqrt(position.size))


@inlined
def turn_row(position: Position, wait: int) -> int:
    """The bias for a seat that moves after `wait` others."""
    index: int = bit_count(position.alive) * MAX_SEATS + wait
    return index


@compiled
def backdrop(view: View, network: ValueNetwork) -> Vector:
    """The part of the hidden layer that is the same for all seats."""
    hidden: Vector = _weighted(view.whole, network.whole)
    fullness: Vector = row(network.board, FULLNESS) * view.board[FULLNESS]
    largeness: Vector = row(network.board, LARGENESS) * view.board[LARGENESS]
    return hidden + fullness + largeness


@compiled
def hidden_layer(view: View, network: ValueNetwork, common: Vector, seat: int, wait: int) -> Vector:
    share = floats(row(view.everyone, 0)) * (1 / bit_count(view.seen.alive))
    set_row(view.lead, 0, (floats(row(view.pools, seat)) - share) * lead_scale(view.seen))
    bias: Vector = row(network.turn, turn_row(view.seen, wait))
    return relu(common + bias + _weighted(view.lead, network.lead))


@inlined
def rating(view: View, network: ValueNetwork, common: Vector, seat: int, wait: int) -> float:
    """With two seats, the mover's log-odds of winning. With more, the input of a softmax."""
    result: float = total(hidden_layer(view, network, common, seat, wait) * row(network.output, 0))
    return result


@inlined
def _weighted(inputs: Array, weights: Array) -> Vector:
    # Two sums, so that the processor needn't wait for one addition before it starts the next.
    even: Vector = row(weights, 0) * inputs[0]
    odd: Vector = row(weights, 1) * inputs[1]
    for index in range(2, LANES, 2):
        even += row(weights, index) * inputs[index]
        odd += row(weights, index + 1) * inputs[index + 1]
    return even + odd
