"""The policy network: which moves a search is likely to find best, and so should try first."""

import numpy as np

from ketting_client.ai.engine.accumulator import SAFETIES, Accumulator, safety
from ketting_client.ai.engine.moves import Moves, add_move, clear, listed_move, raise_priority
from ketting_client.ai.engine.patterns import UNIT, Tables, cell_sum, relu
from ketting_client.ai.engine.position import FIRST, MAX_CELLS, Position, legal_mask
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.intrinsics import lowest_bit
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import BLOCK, LANES, Vector, floats, row, total

PHASES = 12
_LOG = (UNIT * np.log(np.arange(1, MAX_CELLS + 1))).astype(np.int64)


class PolicyNetwork(Record):
    tables: Tables = field(Tables)
    # The weights of the output are the sum of a row from each:
    phases: Array = field(np.float32, PHASES, LANES)
    safety: Array = field(np.float32, SAFETIES**2, LANES)


class BestInChain(Record):
    """Working memory for `rank_moves`, indexed by the number of a chain."""

    best: Array = field(np.int16, 256)  # where in the list its likeliest cell is
    count: Array = field(np.int16, 256)


@inlined
def list_moves(accumulator: Accumulator, network: PolicyNetwork, moves: Moves) -> None:
    """List all legal moves. A priority is a log-probability times `UNIT`, plus a constant."""
    position, output = accumulator.position, output_weights(accumulator, network)
    clear(moves)
    for start in range(FIRST, position.end, BLOCK):
        legal = legal_mask(position, start)
        while legal:
            cell = start + lowest_bit(legal)
            legal &= legal - 1
            add_move(moves, cell, int(total(move_features(accumulator, network, cell) * output)))


@compiled
def rank_moves(
    accumulator: Accumulator, network: PolicyNetwork, moves: Moves, best_in_chain: BestInChain
) -> None:
    """Like `list_moves`, but the likeliest cell of a chain counts once for each of its cells.

    They all do much the same, so one of them should come early and the others need not.
    """
    list_moves(accumulator, network, moves)
    chains = 0
    for index in range(moves.count):
        chain = accumulator.chain_map.chains[np.uint64(listed_move(moves, index)[0])]
        if chain:
            while chains < chain:
                chains += 1
                best_in_chain.count[chains] = 0
            if (
                best_in_chain.count[chain] == 0
                or moves.keys[index] > moves.keys[best_in_chain.best[chain]]
            ):
                best_in_chain.best[chain] = index
            best_in_chain.count[chain] += 1
    for chain in range(1, chains + 1):
        count = best_in_chain.count[chain]
        if count:
            raise_priority(moves, best_in_chain.best[chain], _LOG[count - 1])


@inlined
def phase(position: Position) -> int:
    return PHASES * position.points // (position.max_points + 1)


@inlined
def output_weights(accumulator: Accumulator, network: PolicyNetwork) -> Vector:
    by_phase: Vector = row(network.phases, phase(accumulator.position))
    by_safety: Vector = row(network.safety, safety(accumulator, accumulator.position.mover))
    return by_phase + by_safety


@inlined
def move_features(accumulator: Accumulator, network: PolicyNetwork, cell: int) -> Vector:
    position = accumulator.position
    seen = cell_sum(network.tables, position, accumulator.chain_map, cell, position.mover)
    features: Vector = floats(relu(seen))
    return features
