"""The search for three or more seats: a tree in true turn order.

It is Monte Carlo tree search, guided by the policy, with the value network in place of playouts.
"""

import numpy as np

from ketting_client.ai.engine.cells import OWNERS
from ketting_client.ai.engine.outlook import MAX_FIRED, Outlook, judge, set_winner
from ketting_client.ai.engine.policy import rank_moves
from ketting_client.ai.engine.position import copy, is_over, play
from ketting_client.ai.engine.search import Networks, Search, begin, count_node, uniform
from ketting_client.ai.engine.tree import (
    BRANCHES,
    MAX_NODES,
    ROOT,
    UNTRIED,
    Tree,
    add_node,
    branch_out,
    child,
    revise,
    select,
)
from ketting_client.ai.engine.value import estimate
from ketting_client.ai.engine.view import MAX_PLY, survey_only
from ketting_client.ai.native.compiler import compiled, entry, inlined, int64
from ketting_client.ai.native.records import Array, Record, field


class Crowd(Record):
    chances: Array = field(np.float64, OWNERS)  # by seat, after the best move
    outlooks: Array = field(Outlook, MAX_FIRED + 1)
    path: Array = field(np.int64, MAX_PLY + 1)
    tree: Tree = field(Tree)


@entry
def search_crowd(search: Search, crowd: Crowd, networks: Networks) -> None:
    """Set `search.best` and `crowd.chances` for `search.line[0]`. Depth 1 tries each move once."""
    view, tree = search.line[0], crowd.tree
    if not begin(search, networks):
        set_winner(crowd.chances, view.position.mover)
        return
    tree.node_count = tree.branch_count = 0
    estimate(view, networks.value, search.inputs, crowd.chances)
    root = tree.nodes[add_node(tree, view.position.mover, crowd.chances)]
    branch_out(tree, root, search.moves[0], search.breadth)
    most_visits = root.count * search.max_depth
    while not search.stopped and root.visits <= most_visits and tree.node_count < MAX_NODES:
        _explore(search, crowd, networks)
    rank = _favourite(search, tree)
    search.best = tree.branches[root.first + rank].cell
    for seat in range(OWNERS):
        crowd.chances[seat] = child(tree, root, rank).chances[seat]


@compiled
def _explore(search: Search, crowd: Crowd, networks: Networks) -> None:
    """Walk down to a new position, judge it, and revise the chances of those on the way."""
    view, moves, tree = search.line[1], search.moves[1], crowd.tree
    copy(view.position, search.line[0].position)
    crowd.path[0], node, length = ROOT, tree.nodes[ROOT], 0
    while not is_over(view.position) and length < MAX_PLY:
        if node.count == 0:
            survey_only(view, search.scratch)
            rank_moves(view, networks.policy, moves, search.leaders)
            branch_out(tree, node, moves, int64(BRANCHES))
        # The root tries all its moves once, however little the policy thinks of them.
        sweeping = length == 0 and node.tried < node.count
        branch = tree.branches[node.first + node.tried] if sweeping else select(tree, node)
        play(view.position, int64(branch.cell), search.scratch)
        length += 1
        if branch.node == UNTRIED:
            guess = judge(search, crowd.outlooks, networks).chances
            branch.node = add_node(tree, view.position.mover, guess)
            node.tried += 1
            break
        crowd.path[length], node = branch.node, tree.nodes[branch.node]
    else:
        node.visits += 1
    for ply in range(length - 1, -1, -1):
        revise(tree, tree.nodes[crowd.path[ply]])
    count_node(search)


@inlined
def _favourite(search: Search, tree: Tree) -> int:
    """The rank of the root's best move, of those that were visited often enough to be believed."""
    root, busiest = tree.nodes[ROOT], 1
    for rank in range(root.tried):
        busiest = max(busiest, child(tree, root, rank).visits)
    chosen, most = 0, -1.0
    for rank in range(root.tried):
        node = child(tree, root, rank)
        if 2 * node.visits >= busiest:
            chance = node.chances[root.mover]
            chance += chance * (1 - chance) * search.blur * uniform(search)
            if chance > most:
                chosen, most = rank, chance
    return chosen
