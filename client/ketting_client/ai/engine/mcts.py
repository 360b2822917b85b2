"""The search for three or more seats: a tree in true turn order.

It is Monte Carlo tree search, guided by the policy, with the value network in place of playouts.
"""

import numpy as np

from ketting_client.ai.engine.accumulator import MAX_PLY, update_for_policy
from ketting_client.ai.engine.cells import OWNERS
from ketting_client.ai.engine.policy import rank_moves
from ketting_client.ai.engine.position import copy, is_over, play
from ketting_client.ai.engine.quiescence import MAX_FIRED, Evaluation, evaluate_leaf, set_winner
from ketting_client.ai.engine.search import Networks, Search, begin, count_node, uniform
from ketting_client.ai.engine.tree import (
    BRANCHES,
    MAX_NODES,
    ROOT,
    UNTRIED,
    Tree,
    add_node,
    back_up,
    child,
    expand,
    select,
)
from ketting_client.ai.engine.value import estimate
from ketting_client.ai.native.compiler import compiled, entry, inlined, int64
from ketting_client.ai.native.records import Array, Record, field

# The root has many children, and its own chances only scale the exploration.
_ROOT_BACKUP_EVERY = 16


class Mcts(Record):
    chances: Array = field(np.float64, OWNERS)  # by seat, after the best move
    evaluations: Array = field(Evaluation, MAX_FIRED + 1)
    path: Array = field(np.int64, MAX_PLY + 1)
    tree: Tree = field(Tree)


@entry
def search_mcts(search: Search, mcts: Mcts, networks: Networks) -> None:
    """Set `search.best` and `mcts.chances` for `search.line[0]`. Depth 1 tries each move once."""
    accumulator, tree = search.line[0], mcts.tree
    if not begin(search, networks):
        set_winner(mcts.chances, accumulator.position.mover)
        return
    tree.node_count = tree.branch_count = 0
    estimate(accumulator, networks.value, search.inputs, mcts.chances)
    root = tree.nodes[add_node(tree, accumulator.position.mover, mcts.chances)]
    expand(tree, root, search.moves[0], search.breadth)
    most_visits = root.count * search.max_depth
    while not search.stopped and root.visits <= most_visits and tree.node_count < MAX_NODES:
        _simulate(search, mcts, networks)
    rank = _best_root_move(search, tree)
    search.best = tree.branches[root.first + rank].cell
    for seat in range(OWNERS):
        mcts.chances[seat] = child(tree, root, rank).chances[seat]


@compiled
def _simulate(search: Search, mcts: Mcts, networks: Networks) -> None:
    """Walk down to a new position, evaluate it, and back its chances up to the root."""
    accumulator, moves, tree = search.line[1], search.moves[1], mcts.tree
    copy(accumulator.position, search.line[0].position)
    mcts.path[0], node, length = ROOT, tree.nodes[ROOT], 0
    while not is_over(accumulator.position) and length < MAX_PLY:
        if node.count == 0:
            update_for_policy(accumulator, search.scratch)
            rank_moves(accumulator, networks.policy, moves, search.best_in_chain)
            expand(tree, node, moves, int64(BRANCHES))
        # The root tries all its moves once, however little the policy thinks of them.
        sweeping = length == 0 and node.tried < node.count
        branch = tree.branches[node.first + node.tried] if sweeping else select(tree, node)
        play(accumulator.position, int64(branch.cell), search.scratch)
        length += 1
        if branch.node == UNTRIED:
            guess = evaluate_leaf(search, mcts.evaluations, networks).chances
            branch.node = add_node(tree, accumulator.position.mover, guess)
            node.tried += 1
            break
        mcts.path[length], node = branch.node, tree.nodes[branch.node]
    else:
        node.visits += 1
    for ply in range(length - 1, 0, -1):
        back_up(tree, tree.nodes[mcts.path[ply]])
    root = tree.nodes[ROOT]
    if root.visits % _ROOT_BACKUP_EVERY:
        root.visits += 1
    else:
        back_up(tree, root)
    count_node(search)


@inlined
def _best_root_move(search: Search, tree: Tree) -> int:
    """The rank of the root's best move, of those that were visited often enough to be believed."""
    root, busiest = tree.nodes[ROOT], 1
    for rank in range(root.tried):
        busiest = max(busiest, child(tree, root, rank).visits)
    chosen, most = 0, -1.0
    for rank in range(root.tried):
        node = child(tree, root, rank)
        if 2 * node.visits >= busiest:
            chance = node.chances[root.mover]
            chance += chance * (1 - chance) * search.noise * uniform(search)
            if chance > most:
                chosen, most = rank, chance
    return chosen
