"""The policy network: which moves a search is likely to find best, and so should try first."""

import numpy as np

from ketting_client.ai.engine.moves import Moves, add_move, clear, listed_move, raise_priority
from ketting_client.ai.engine.patterns import UNIT, Tables, cell_sum, relu
from ketting_client.ai.engine.position import FIRST, MAX_CELLS, Position, legal_mask
from ketting_client.ai.engine.view import SAFETIES, View, safety
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.machine import lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import BLOCK, LANES, Vector, floats, row, total

PHASES = 12
_LOG = (UNIT * np.log(np.arange(1, MAX_CELLS + 1))).astype(np.int64)


class PolicyNetwork(Record):
    tables: Tables = field(Tables)
    # The weights of the output are the sum of a row from each:
    phases: Array = field(np.float32, PHASES, LANES)
    safety: Array = field(np.float32, SAFETIES**2, LANES)


class Leaders(Record):
    """By the number of a chain."""

    best: Array = field(np.int16, 256)  # where in the list its likeliest cell is
    count: Array = field(np.int16, 256)


@inlined
def list_moves(view: View, network: PolicyNetwork, moves: Moves) -> None:
    """List all legal moves. A priority is a log-probability times `UNIT`, plus a constant."""
    position, output = view.position, output_weights(view, network)
    clear(moves)
    for start in range(FIRST, position.end, BLOCK):
        legal = legal_mask(position, start)
        while legal:
            cell = start + lowest_bit(legal)
            legal &= legal - 1
            add_move(moves, cell, int(total(move_features(view, network, cell) * output)))


@compiled
def rank_moves(view: View, network: PolicyNetwork, moves: Moves, leaders: Leaders) -> None:
    """Like `list_moves`, but as a chain's cells do much the same, its likeliest stands for all."""
    list_moves(view, network, moves)
    chains = 0
    for index in range(moves.count):
        chain = view.survey.chains[np.uint64(listed_move(moves, index)[0])]
        if chain:
            while chains < chain:
                chains += 1
                leaders.count[chains] = 0
            if leaders.count[chain] == 0 or moves.keys[index] > moves.keys[leaders.best[chain]]:
                leaders.best[chain] = index
            leaders.count[chain] += 1
    for chain in range(1, chains + 1):
        count = leaders.count[chain]
        if count:
            raise_priority(moves, leaders.best[chain], _LOG[count - 1])


@inlined
def phase(position: Position) -> int:
    return PHASES * position.points // (position.room + 1)


@inlined
def output_weights(view: View, network: PolicyNetwork) -> Vector:
    by_phase: Vector = row(network.phases, phase(view.position))
    by_safety: Vector = row(network.safety, safety(view, view.position.mover))
    return by_phase + by_safety


@inlined
def move_features(view: View, network: PolicyNetwork, cell: int) -> Vector:
    position = view.position
    seen = cell_sum(network.tables, position, view.survey, cell, position.mover)
    features: Vector = floats(relu(seen))
    return features
