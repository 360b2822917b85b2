"""Back-propagation of both networks' cross-entropy, through the engine's own forward pass."""

import math

import numpy as np

from ketting_client.ai.engine.cells import NOBODY, OWNER_SHIFT, OWNERS
from ketting_client.ai.engine.chains import is_quiet, listed_move, mark_chain
from ketting_client.ai.engine.patterns import patterns
from ketting_client.ai.engine.policy import PolicyNetwork, move_features, phase, rank_moves, role
from ketting_client.ai.engine.position import FIRST, is_critical, seat_after
from ketting_client.ai.engine.search import Networks, Search
from ketting_client.ai.engine.value import (
    FULLNESS,
    LARGENESS,
    UNIT,
    ValueNetwork,
    View,
    backdrop,
    hidden_layer,
    lead_scale,
    look_at,
    rating,
    reset_view,
    turn_row,
    whole_scale,
)
from ketting_client.ai.native.compiler import compiled, entry, inlined
from ketting_client.ai.native.machine import bit_count
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import LANES, Vector, row, set_row, total, where_positive
from ketting_client.ai.training.selfplay import Sample

# Contested positions are hard to judge, and their large errors would drown out the quiet ones.
_CONTESTED_WEIGHT = 0.5
# The policy costs more to train than the value, and needs less.
POLICY_EVERY = 4


def _in_floats(network: type[Record]) -> type[Record]:
    names = network.dtype.names or ()
    fields = {name: field(np.float32, *network.dtype[name].shape) for name in names}
    return type(f"{network.__name__}Gradient", (Record,), fields)


class Gradient(Record):
    value: ValueNetwork = field(_in_floats(ValueNetwork))
    policy: PolicyNetwork = field(_in_floats(PolicyNetwork))


class Workings(Record):
    quiet_samples: int = field(np.int64)
    value_error: float = field(np.float64)  # squared, over the quiet samples
    policy_loss: float = field(np.float64)
    odds: Array = field(np.float64, OWNERS)
    pools: Array = field(np.float32, OWNERS, LANES)  # the gradient of each seat's own pool
    everyone: Array = field(np.float32, LANES)  # and that of the sum of all pools


@entry
def add_gradients(
    gradient: Gradient,
    networks: Networks,
    samples: Array,
    batch: Array,
    search: Search,
    work: Workings,
) -> None:
    for index in range(len(batch)):
        sample = samples[batch[index]]
        if index % POLICY_EVERY == 0:
            _learn_move(gradient.policy, networks.policy, sample, search, work)
        _learn_chances(gradient.value, networks.value, sample, search, work)


@compiled
def _learn_move(
    gradient: PolicyNetwork, network: PolicyNetwork, sample: Sample, search: Search, work: Workings
) -> None:
    position, moves = sample.position, search.moves[0]
    rank_moves(position, network, moves, search.roles, search.scratch)
    output, weight = row(network.output, phase(position)), 0.0
    for index in range(moves.count):
        weight += math.exp(listed_move(moves, index)[1] / UNIT)
    for index in range(moves.count):
        cell, priority = listed_move(moves, index)
        error = math.exp(priority / UNIT) / weight
        if cell == sample.best:
            work.policy_loss -= POLICY_EVERY * math.log(error)
            error -= 1
        features = move_features(position, network, search.roles, cell)
        _add(gradient.output, phase(position), features * (error / UNIT))
        slope = where_positive(features, output * error)
        _add(gradient.roles, role(position, search.roles, cell), slope)
        for pattern in patterns(position, cell, position.mover):
            _add(gradient.patterns, pattern, slope)


@inlined
def _fires(sample: Sample, search: Search) -> bool:
    """Whether the best move explodes a contested chain."""
    position, scratch, contested = sample.position, search.scratch, 0
    if not is_critical(position.cells[sample.best]):
        return False
    scratch.stamp += 1
    for index in range(mark_chain(position, sample.best, scratch)):
        contested |= position.cells[scratch.queue[index]] >> OWNER_SHIFT != position.mover
    return contested != 0


@compiled
def _learn_chances(
    gradient: ValueNetwork, network: ValueNetwork, sample: Sample, search: Search, work: Workings
) -> None:
    position, view = sample.position, search.last_view
    quiet = is_quiet(position)
    work.quiet_samples += quiet
    reset_view(view, position)
    look_at(view, network, position)
    common, seats = backdrop(view, network), bit_count(position.alive)
    nothing = row(network.output, 0) * 0
    set_row(work.everyone, 0, nothing)
    for owner in range(OWNERS):
        set_row(work.pools, owner, nothing)

    # In a duel only the mover is rated, against a rival whose rating is 0.
    rated, weight = (1, 1.0) if sample.duel else (seats, 0.0)
    seat = position.mover
    for wait in range(rated):
        work.odds[seat] = math.exp(rating(view, network, common, seat, wait))
        weight += work.odds[seat]
        seat = seat_after(position, seat)
    seat = position.mover
    # The network tells what holding fire is worth. If firing was best, that is at most the target.
    if _fires(sample, search) and work.odds[seat] / weight < sample.chances[seat]:
        return
    for wait in range(rated):
        error = work.odds[seat] / weight - sample.chances[seat]
        work.value_error += error * error * quiet
        error *= 1 if quiet else _CONTESTED_WEIGHT
        hidden = hidden_layer(view, network, common, seat, wait)
        _add(gradient.output, 0, hidden * error)
        slope = where_positive(hidden, row(network.output, 0) * error)
        _add(gradient.turn, turn_row(position, wait), slope)
        _through_hidden_layer(gradient, network, view, seat, slope, work)
        seat = seat_after(position, seat)

    for cell in range(FIRST, position.end):
        owner = position.cells[cell] >> OWNER_SHIFT
        if owner != NOBODY:
            pooled = row(work.pools, owner) + row(work.everyone, 0)
            slope = where_positive(row(view.features, cell), pooled)
            for pattern in patterns(position, cell, owner):
                _add(gradient.patterns, pattern, slope)


@inlined
def _through_hidden_layer(
    gradient: ValueNetwork,
    network: ValueNetwork,
    view: View,
    seat: int,
    slope: Vector,
    work: Workings,
) -> None:
    position = view.seen
    for fact in (FULLNESS, LARGENESS):
        _add(gradient.board, fact, slope * view.board[fact])
    for lane in range(LANES):
        _add(gradient.lead, lane, slope * view.lead[lane])
        _add(gradient.whole, lane, slope * view.whole[lane])
        lead = total(slope * row(network.lead, lane)) * lead_scale(position) * UNIT
        whole = total(slope * row(network.whole, lane)) * whole_scale(position) * UNIT
        work.pools[seat, lane] += lead
        work.everyone[lane] += whole - lead / bit_count(position.alive)


@inlined
def _add(table: Array, index: int, vector: Vector) -> None:
    set_row(table, index, row(table, index) + vector)
