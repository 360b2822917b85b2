"""The value network: how well each seat stands, if the mover fires no attack.

One hidden layer turns a seat's pool of features and the sum of all pools into its rating.
"""

import math

import numpy as np

from ketting.chain.board import MAX_SEATS
from ketting_client.ai.engine.accumulator import SAFETIES, Accumulator, safety
from ketting_client.ai.engine.cells import OWNERS
from ketting_client.ai.engine.patterns import UNIT, Tables, relu
from ketting_client.ai.engine.position import Position, seat_after
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.intrinsics import bit_count
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import LANES, Vector, floats, row, set_row, total

# The hidden layer also gets how full and how large the board is.
FULLNESS, LARGENESS = 0, 1
_LARGEST_TRAINED = 256
_MAX_RATING = 300.0  # so that a softmax can't overflow


class ValueNetwork(Record):
    tables: Tables = field(Tables)
    lead: Array = field(np.float32, LANES, LANES)
    whole: Array = field(np.float32, LANES, LANES)
    board: Array = field(np.float32, 2, LANES)
    turn: Array = field(np.float32, (MAX_SEATS + 1) * MAX_SEATS, LANES)  # see `turn_row`
    safety: Array = field(np.float32, SAFETIES**2, LANES)
    output: Array = field(np.float32, LANES)


class Inputs(Record):
    """What the hidden layer was last given."""

    lead: Array = field(np.float32, LANES)  # a seat's pool, less an even share
    whole: Array = field(np.float32, LANES)
    board: Array = field(np.float32, 2)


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


@inlined
def common_terms(accumulator: Accumulator, network: ValueNetwork, inputs: Inputs) -> Vector:
    """The part of the hidden layer that is the same for all seats."""
    position = accumulator.position
    set_row(inputs.whole, 0, floats(row(accumulator.everyone, 0)) * whole_scale(position))
    inputs.board[FULLNESS] = 4 * position.points / position.max_points - 2
    inputs.board[LARGENESS] = math.sqrt(min(position.size, _LARGEST_TRAINED)) / 4 - 2
    fullness: Vector = row(network.board, FULLNESS) * inputs.board[FULLNESS]
    largeness: Vector = row(network.board, LARGENESS) * inputs.board[LARGENESS]
    return _weighted(inputs.whole, network.whole) + fullness + largeness


@inlined
def hidden_layer(
    accumulator: Accumulator,
    network: ValueNetwork,
    inputs: Inputs,
    common: Vector,
    seat: int,
    wait: int,
) -> Vector:
    position = accumulator.position
    share = floats(row(accumulator.everyone, 0)) * (1 / bit_count(position.alive))
    set_row(inputs.lead, 0, (floats(row(accumulator.pools, seat)) - share) * lead_scale(position))
    bias: Vector = row(network.turn, turn_row(position, wait))
    bias += row(network.safety, safety(accumulator, seat))
    return relu(common + bias + _weighted(inputs.lead, network.lead))


@inlined
def rating(network: ValueNetwork, hidden: Vector) -> float:
    """With two seats, the mover's log-odds of winning. With more, the input of a softmax."""
    result: float = np.float64(total(hidden * row(network.output, 0)))
    return max(-_MAX_RATING, min(result, _MAX_RATING))


@compiled
def estimate(
    accumulator: Accumulator, network: ValueNetwork, inputs: Inputs, chances: Array
) -> None:
    """Set each seat's chance of winning, by the network for more than two seats."""
    common, seat, weight = (
        common_terms(accumulator, network, inputs),
        accumulator.position.mover,
        0.0,
    )
    for owner in range(OWNERS):
        chances[owner] = 0
    for wait in range(bit_count(accumulator.position.alive)):
        hidden = hidden_layer(accumulator, network, inputs, common, seat, wait)
        chances[seat] = math.exp(rating(network, hidden))
        weight += chances[seat]
        seat = seat_after(accumulator.position, seat)
    for owner in range(OWNERS):
        chances[owner] /= weight


@inlined
def _weighted(inputs: Array, weights: Array) -> Vector:
    # Two sums, so that the processor needn't wait for one addition before it starts the next.
    even: Vector = row(weights, 0) * inputs[0]
    odd: Vector = row(weights, 1) * inputs[1]
    for index in range(2, LANES, 2):
        even += row(weights, index) * inputs[index]
        odd += row(weights, index + 1) * inputs[index + 1]
    return even + odd
