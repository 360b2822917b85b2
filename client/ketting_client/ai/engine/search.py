"""What both searches share: their memory, their limits and their answer."""

import math

import numpy as np

from ketting_client.ai.engine.chains import Moves, add_move, listed_move, winning_move
from ketting_client.ai.engine.policy import PolicyNetwork, Roles, rank_moves
from ketting_client.ai.engine.position import FIRST, NO_CELL, Position, Scratch, is_legal
from ketting_client.ai.engine.value import UNIT, ValueNetwork, View, reset_view
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.machine import monotonic_ns
from ketting_client.ai.native.records import Array, Record, field

MAX_PLY = 64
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
    whim: float = field(np.float64)  # they are drawn from the policy at this temperature
    blur: float = field(np.float64)  # each move's log-odds are misjudged by up to this much
    random: int = field(np.int64)  # the state of the generator
    # Set by the search:
    nodes: int = field(np.int64)
    depth: int = field(np.int64)
    stopped: bool = field(np.bool_)
    best: int = field(np.int64)
    # Working memory. The position to search is `line[0]`.
    line: Array = field(Position, MAX_PLY + 1)
    moves: Array = field(Moves, MAX_PLY + 1)
    last_view: View = field(View)
    roles: Roles = field(Roles)
    scratch: Scratch = field(Scratch)


@compiled
def begin(search: Search, networks: Networks) -> bool:
    """Tell whether there is anything to search. If so, list the root's moves in `moves[0]`."""
    root, moves = search.line[0], search.moves[0]
    search.nodes, search.depth, search.stopped = 0, 0, False
    search.best = winning_move(root, search.line[1], moves, search.scratch)
    if search.best != NO_CELL:
        return False
    reset_view(search.last_view, root)
    rank_moves(root, networks.policy, moves, search.roles, search.scratch)
    if search.whim:
        # Taking the highest after adding Gumbel noise is the same as drawing by probability.
        count, moves.count = moves.count, 0
        for index in range(count):
            cell, priority = listed_move(moves, index)
            noise = -math.log(-math.log(uniform(search)))
            add_move(moves, cell, priority + int(noise * search.whim * UNIT))
    return True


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
