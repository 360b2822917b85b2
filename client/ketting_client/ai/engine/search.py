"""What both searches share: their memory, their limits and their answer."""

import math

import numpy as np

from ketting_client.ai.engine.accumulator import MAX_PLY, Accumulator, Features, update
from ketting_client.ai.engine.chains import critical_mask
from ketting_client.ai.engine.moves import Moves, raise_priority
from ketting_client.ai.engine.patterns import UNIT
from ketting_client.ai.engine.policy import BestInChain, PolicyNetwork, rank_moves
from ketting_client.ai.engine.position import (
    FIRST,
    NO_CELL,
    Position,
    Scratch,
    copy,
    is_legal,
    is_over,
    legal_mask,
    play,
    take_turn,
)
from ketting_client.ai.engine.value import Inputs, ValueNetwork
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.intrinsics import lowest_bit, monotonic_ns
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import BLOCK

_NODES_BETWEEN_CLOCKS = 8

# Knuth's linear congruential generator.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407


class Networks(Record):
    value: ValueNetwork = field(ValueNetwork)
    policy: PolicyNetwork = field(PolicyNetwork)


class Search(Record):
    # Set by the caller:
    deadline: int = field(np.int64)  # on the clock of `time.monotonic_ns`
    max_nodes: int = field(np.int64)
    max_depth: int = field(np.int64)
    breadth: int = field(np.int64)  # how many moves to consider at the root
    temperature: float = field(np.float64)  # for drawing those from the policy; 0 takes the best
    noise: float = field(np.float64)  # each move's log-odds are misjudged by up to this much
    passes: bool = field(np.bool_)  # whether two seats consider passing
    random: int = field(np.int64)  # the state of the generator
    # Set by the search:
    nodes: int = field(np.int64)
    depth: int = field(np.int64)
    stopped: bool = field(np.bool_)
    best: int = field(np.int64)
    # Working memory. The position to search is `line[0]`.
    line: Array = field(Accumulator, MAX_PLY + 1)
    moves: Array = field(Moves, MAX_PLY + 1)
    blank: Accumulator = field(Accumulator)
    features: Features = field(Features)
    inputs: Inputs = field(Inputs)
    best_in_chain: BestInChain = field(BestInChain)
    scratch: Scratch = field(Scratch)


@compiled
def begin(search: Search, networks: Networks) -> bool:
    """Tell whether there is anything to search. If so, list the root's moves in `moves[0]`."""
    root, moves = search.line[0], search.moves[0]
    search.nodes, search.depth, search.stopped = 0, 0, False
    search.best = _winning_move(root.position, search.line[1].position, search.scratch)
    if search.best != NO_CELL:
        return False
    update(root, search.blank, networks.value.tables, search.features, search.scratch)
    rank_moves(root, networks.policy, moves, search.best_in_chain)
    if search.temperature:
        # Taking the highest after adding Gumbel noise is the same as drawing by probability.
        for index in range(moves.count):
            gumbel = -math.log(-math.log(uniform(search)))
            raise_priority(moves, index, int(gumbel * search.temperature * UNIT))
    return True


@inlined
def _winning_move(position: Position, trial: Position, scratch: Scratch) -> int:
    for start in range(FIRST, position.end, BLOCK):
        triggers = critical_mask(position, start) & legal_mask(position, start)
        while triggers:
            cell: int = start + lowest_bit(triggers)
            triggers &= triggers - 1
            copy(trial, position)
            play(trial, cell, scratch)
            if is_over(trial):
                return cell
    return NO_CELL


@inlined
def step(search: Search, ply: int, cell: int) -> None:
    """Make the position at the next ply: that after a move."""
    following = search.line[ply + 1].position
    copy(following, search.line[ply].position)
    take_turn(following, cell, search.scratch)


@inlined
def accumulator_at(search: Search, networks: Networks, ply: int) -> Accumulator:
    """Complete the accumulator at a ply, from that of the ply before."""
    accumulator: Accumulator = search.line[ply]
    update(
        accumulator, search.line[ply - 1], networks.value.tables, search.features, search.scratch
    )
    return accumulator


@inlined
def count_node(search: Search) -> None:
    """Count a position, and set `stopped` once the time or the work is used up."""
    search.nodes += 1
    if search.nodes % _NODES_BETWEEN_CLOCKS == 0:
        search.stopped = search.nodes >= search.max_nodes or monotonic_ns() >= search.deadline


@inlined
def uniform(search: Search) -> float:
    """A random number between 0 and 1."""
    search.random = search.random * _MULTIPLIER + _INCREMENT
    return ((search.random >> 40 & 0xFFFFFF) + 0.5) / 0x1000000


@inlined
def random_move(search: Search, position: Position) -> int:
    while True:
        cell = FIRST + int(uniform(search) * (position.end - FIRST))
        if is_legal(position, cell):
            return cell
