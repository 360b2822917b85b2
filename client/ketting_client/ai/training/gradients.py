"""Back-propagation of both networks' cross-entropy, through the engine's own forward pass."""

import math

import numpy as np

from ketting_client.ai.engine.accumulator import Accumulator, safety, update
from ketting_client.ai.engine.attacks import attack_mask, is_quiet
from ketting_client.ai.engine.cells import NOBODY, OWNER_SHIFT, OWNERS
from ketting_client.ai.engine.moves import listed_move
from ketting_client.ai.engine.patterns import UNIT, Tables, patterns
from ketting_client.ai.engine.policy import (
    PHASES,
    PolicyNetwork,
    list_moves,
    move_features,
    output_weights,
    phase,
)
from ketting_client.ai.engine.position import FIRST, PASSING, copy, seat_after
from ketting_client.ai.engine.search import Networks, Search
from ketting_client.ai.engine.value import (
    FULLNESS,
    LARGENESS,
    Inputs,
    ValueNetwork,
    common_terms,
    hidden_layer,
    lead_scale,
    rating,
    turn_row,
    whole_scale,
)
from ketting_client.ai.native.compiler import compiled, entry, inlined
from ketting_client.ai.native.intrinsics import bit_count
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import LANES, Vector, row, set_row, total, where_positive
from ketting_client.ai.training.selfplay import Sample

# The policy costs more to train than the value, and needs less.
_POLICY_EVERY = 4
_USUAL_ERROR, _LEAST_ERROR = 0.02, 0.005
_FORGETTING = 0.001
# A softmax ignores what all ratings have in common, so only this keeps them from drifting away.
_ANCHOR = 1e-4


def _in_floats(layout: np.dtype[np.void]) -> type[Record]:
    parts = {name: layout[name] for name in layout.names or ()}
    fields = {
        name: field(_in_floats(part)) if part.names else field(np.float32, *part.shape)
        for name, part in parts.items()
    }
    return type("InFloats", (Record,), fields)


class Gradient(Record):
    value: ValueNetwork = field(_in_floats(ValueNetwork.dtype))
    policy: PolicyNetwork = field(_in_floats(PolicyNetwork.dtype))


class Losses(Record):
    """The losses so far: sums, each with its number of terms."""

    value: float = field(np.float64)  # squared errors
    values: int = field(np.int64)
    policy: float = field(np.float64)
    policies: int = field(np.int64)


class Workspace(Record):
    losses: Losses = field(Losses)
    variance: Array = field(np.float64, 2, PHASES)  # of recent errors, by quietness and phase
    errors: Array = field(np.float64, OWNERS)
    pools: Array = field(np.float32, OWNERS, LANES)  # the gradient of each seat's own pool
    everyone: Array = field(np.float32, LANES)  # and that of the sum of all pools


@entry
def add_gradients(
    gradient: Gradient,
    networks: Networks,
    samples: Array,
    batch: Array,
    search: Search,
    work: Workspace,
) -> None:
    accumulator = search.line[0]
    for index in range(len(batch)):
        sample = samples[batch[index]]
        copy(accumulator.position, sample.position)
        update(accumulator, search.blank, networks.value.tables, search.features, search.scratch)
        if index % _POLICY_EVERY == 0 and sample.best != PASSING:
            _learn_move(gradient.policy, networks.policy, sample, search, work.losses)
        if _find_errors(networks.value, sample, search, work):
            _learn_chances(gradient.value, networks.value, sample, search, work)


@compiled
def _learn_move(
    gradient: PolicyNetwork, network: PolicyNetwork, sample: Sample, search: Search, losses: Losses
) -> None:
    accumulator, position, moves = search.line[0], sample.position, search.moves[0]
    list_moves(accumulator, network, moves)
    output, weight = output_weights(accumulator, network), 0.0
    by_output = output * 0
    for index in range(moves.count):
        weight += math.exp(listed_move(moves, index)[1] / UNIT)
    for index in range(moves.count):
        cell, priority = listed_move(moves, index)
        error = math.exp(priority / UNIT) / weight
        if cell == sample.best:
            losses.policy -= math.log(error)
            losses.policies += 1
            error -= 1
        features = move_features(accumulator, network, cell)
        by_output += features * (error / UNIT)
        slope = where_positive(features, output * error)
        _add_cell(gradient.tables, accumulator, cell, position.mover, slope)
    _add(gradient.phases, phase(position), by_output)
    _add(gradient.safety, safety(accumulator, position.mover), by_output)


@inlined
def _rated_seats(sample: Sample) -> int:
    """Count the seats to rate. Of two, only the mover is, against a rival rated 0."""
    return 1 if sample.two_seats else int(bit_count(sample.position.alive))


@compiled
def _find_errors(network: ValueNetwork, sample: Sample, search: Search, work: Workspace) -> bool:
    """Set `work.errors` for the rated seats in turn order. Tells if there is anything to learn."""
    position, accumulator, inputs, errors = (
        sample.position,
        search.line[0],
        search.inputs,
        work.errors,
    )
    common, rated = common_terms(accumulator, network, inputs), _rated_seats(sample)
    seat, weight = position.mover, 1.0 if sample.two_seats else 0.0
    for wait in range(rated):
        hidden = hidden_layer(accumulator, network, inputs, common, seat, wait)
        errors[wait] = math.exp(rating(network, hidden))
        weight += errors[wait]
        seat = seat_after(position, seat)
    seat, squared = position.mover, 0.0
    for wait in range(rated):
        errors[wait] = errors[wait] / weight - sample.chances[seat]
        squared += errors[wait] ** 2 / rated
        seat = seat_after(position, seat)
    # The network rates a position as if no attack is fired. If an attack was the best move,
    # the target is therefore only an upper bound on that rating.
    attacked = (
        sample.best != PASSING and attack_mask(position, accumulator.chain_map, sample.best) & 1
    )
    if attacked and errors[0] < 0:
        return False
    work.losses.value += squared
    work.losses.values += 1

    # Late in a game errors are ten times as large, and would drown out what decides it early.
    variance, kind = work.variance[int(is_quiet(position, accumulator.chain_map))], phase(position)
    scale = _USUAL_ERROR / math.sqrt(variance[kind] + _LEAST_ERROR**2)
    variance[kind] += _FORGETTING * (squared - variance[kind])
    drift = 0.0 if sample.two_seats else _ANCHOR * math.log(weight) / rated
    for wait in range(rated):
        errors[wait] = errors[wait] * scale + drift
    return True


@compiled
def _learn_chances(
    gradient: ValueNetwork, network: ValueNetwork, sample: Sample, search: Search, work: Workspace
) -> None:
    position, accumulator, inputs = sample.position, search.line[0], search.inputs
    common, seat = common_terms(accumulator, network, inputs), position.mover
    set_row(work.everyone, 0, common * 0)
    for owner in range(OWNERS):
        set_row(work.pools, owner, common * 0)
    for wait in range(_rated_seats(sample)):
        hidden = hidden_layer(accumulator, network, inputs, common, seat, wait)
        _add(gradient.output, 0, hidden * work.errors[wait])
        slope = where_positive(hidden, row(network.output, 0) * work.errors[wait])
        _add(gradient.safety, safety(accumulator, seat), slope)
        _add(gradient.turn, turn_row(position, wait), slope)
        _through_hidden_layer(gradient, network, accumulator, inputs, seat, slope, work)
        seat = seat_after(position, seat)

    for cell in range(FIRST, position.end):
        owner = position.cells[cell] >> OWNER_SHIFT
        if owner != NOBODY:
            pooled = row(work.pools, owner) + row(work.everyone, 0)
            slope = where_positive(row(search.features.rows, accumulator.rows[cell]), pooled)
            _add_cell(gradient.tables, accumulator, cell, owner, slope)


@inlined
def _through_hidden_layer(
    gradient: ValueNetwork,
    network: ValueNetwork,
    accumulator: Accumulator,
    inputs: Inputs,
    seat: int,
    slope: Vector,
    work: Workspace,
) -> None:
    position = accumulator.position
    for fact in (FULLNESS, LARGENESS):
        _add(gradient.board, fact, slope * inputs.board[fact])
    for lane in range(LANES):
        _add(gradient.lead, lane, slope * inputs.lead[lane])
        _add(gradient.whole, lane, slope * inputs.whole[lane])
        lead = total(slope * row(network.lead, lane)) * lead_scale(position) * UNIT
        whole = total(slope * row(network.whole, lane)) * whole_scale(position) * UNIT
        work.pools[seat, lane] += lead
        work.everyone[lane] += whole - lead / bit_count(position.alive)


@inlined
def _add_cell(
    tables: Tables, accumulator: Accumulator, cell: int, seat: int, slope: Vector
) -> None:
    for pattern in patterns(accumulator.position, cell, seat):
        _add(tables.patterns, pattern, slope)
    _add(tables.roles, accumulator.chain_map.roles[np.uint64(cell)], slope)
    _add(tables.threats, accumulator.chain_map.threats[np.uint64(cell)], slope)


@inlined
def _add(table: Array, index: int, vector: Vector) -> None:
    set_row(table, index, row(table, index) + vector)
