"""The tree of MCTS, in which each seat plays for itself: selection, expansion and backup."""

import math

import numpy as np

from ketting_client.ai.engine.cells import OWNERS
from ketting_client.ai.engine.moves import Moves, take_best
from ketting_client.ai.engine.patterns import UNIT
from ketting_client.ai.engine.position import MAX_CELLS
from ketting_client.ai.native.compiler import compiled, inlined
from ketting_client.ai.native.records import Array, Record, field

MAX_NODES = 1 << 19
BRANCHES = 12  # of a node other than the root
ROOT = UNTRIED = 0

_TEMPERATURE = 1.8  # flattens the policy, which is surer of itself than it should be
_EXPLORATION = 1.5
_FIRST_PLAY_REDUCTION = 0.1  # how much worse than its node an untried move is taken to be
_SHARPNESS = 4  # the higher, the less the mover's worse moves count in a node's mean
_GUESS_VISITS = 4  # the network's guess is worth this many visits


class Branch(Record):
    node: int = field(np.int32)  # where it leads, or `UNTRIED`
    prior: float = field(np.float32)
    cell: int = field(np.int16)


class Node(Record):
    visits: int = field(np.int32)
    first: int = field(np.int32)  # its branches lie side by side, likeliest first
    count: int = field(np.int16)
    tried: int = field(np.int16)
    mover: int = field(np.int8)
    guess: Array = field(np.float32, OWNERS)  # by seat, the chance to win before any was tried
    chances: Array = field(np.float32, OWNERS)


class Tree(Record):
    node_count: int = field(np.int64)
    branch_count: int = field(np.int64)
    nodes: Array = field(Node, MAX_NODES)
    branches: Array = field(Branch, MAX_CELLS + BRANCHES * MAX_NODES)


@inlined
def add_node(tree: Tree, mover: int, guess: Array) -> int:
    node = tree.nodes[tree.node_count]
    node.visits, node.mover, node.count = 1, mover, 0
    for seat in range(OWNERS):
        node.guess[seat] = node.chances[seat] = guess[seat]
    tree.node_count += 1
    return tree.node_count - 1


@compiled
def expand(tree: Tree, node: Node, moves: Moves, most: int) -> None:
    """Give a node the likeliest of its moves as branches."""
    node.first, node.count, node.tried = tree.branch_count, min(moves.count, most), 0
    tree.branch_count += node.count
    weight = 0.0
    for index in range(node.first, tree.branch_count):
        branch = tree.branches[index]
        branch.cell, shortfall = take_best(moves)
        branch.node, branch.prior = UNTRIED, math.exp(-shortfall / (UNIT * _TEMPERATURE))
        weight += branch.prior
    for index in range(node.first, tree.branch_count):
        tree.branches[index].prior /= weight


@inlined
def select(tree: Tree, node: Node) -> Branch:
    """The branch with the best sum of its chance so far and a bonus for exploring, as in PUCT."""
    usual = node.chances[node.mover]
    spread = _spread(usual)
    exploration = _EXPLORATION * spread * math.sqrt(node.visits)
    chosen, most = node.first, -1.0
    for index in range(node.first, node.first + min(node.tried + 1, node.count)):
        branch = tree.branches[index]
        if branch.node == UNTRIED:
            score = usual - _FIRST_PLAY_REDUCTION * spread + exploration * branch.prior
        else:
            after = tree.nodes[branch.node]
            score = after.chances[node.mover] + exploration * branch.prior / (1 + after.visits)
        if score > most:
            chosen, most = index, score
    result: Branch = tree.branches[chosen]
    return result


@compiled
def back_up(tree: Tree, node: Node) -> None:
    """Count a visit. The chances become a mean of the children's, led by the mover's best."""
    best = 0.0
    for rank in range(node.tried):
        best = max(best, child(tree, node, rank).chances[node.mover])
    sharpness = _SHARPNESS / _spread(best)
    chances, weights = node.chances, 0.0
    for seat in range(OWNERS):
        chances[seat] = 0
    for rank in range(node.tried):
        after = child(tree, node, rank)
        shortfall = sharpness * (best - after.chances[node.mover])
        weight = np.float32(after.visits / (1 + shortfall) ** 2)
        weights += float(weight)
        for seat in range(OWNERS):
            chances[seat] += weight * after.chances[seat]
    # The first few moves that are tried seldom include the best, unless one is a sure win. So
    # the network's guess keeps a share, which shrinks as the visits grow.
    trust = 1.0 if best == 1 else node.visits / (node.visits + _GUESS_VISITS)
    searched, guessed = np.float32(trust / weights), np.float32(1 - trust)
    for seat in range(OWNERS):
        chances[seat] = searched * chances[seat] + guessed * node.guess[seat]
    node.visits += 1


@inlined
def child(tree: Tree, node: Node, rank: int) -> Node:
    result: Node = tree.nodes[tree.branches[node.first + rank].node]
    return result


@inlined
def _spread(chance: float) -> float:
    """Where the outcome is nearly certain, small differences count for more."""
    return math.sqrt(chance * (1 - chance) + 0.001)
