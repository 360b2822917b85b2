"""The search for three or more seats: a tree in true turn order, where each plays for itself.

It is Monte Carlo tree search, guided by the policy, with the value network in place of playouts.
"""

import math

import numpy as np

from ketting_client.ai.engine.cells import NOBODY, OWNERS
from ketting_client.ai.engine.chains import is_quiet, list_chains, take_best
from ketting_client.ai.engine.policy import rank_moves
from ketting_client.ai.engine.position import Position, copy, is_over, play, seat_after
from ketting_client.ai.engine.search import MAX_PLY, Networks, Search, begin, count_node, uniform
from ketting_client.ai.engine.value import UNIT, backdrop, look_at, rating
from ketting_client.ai.native.compiler import boolean, compiled, entry, inlined, int64
from ketting_client.ai.native.machine import bit_count
from ketting_client.ai.native.records import Array, Record, field

MAX_NODES = 1 << 20
_ROOT = 0
_CHILDREN = 12  # of a node other than the root
_CURIOSITY = 0.2
_DOUBT = 0.1  # how much worse than its eldest sibling an untried move is taken to be
_MAX_FIRED = 4


class Node(Record):
    """A move, and what came of it for the seat that made it."""

    wins: float = field(np.float64)  # the sum of that seat's chances over all visits
    visits: int = field(np.int32)
    first_child: int = field(np.int32)  # its children lie side by side, likeliest first
    prior: float = field(np.float32)
    children: int = field(np.int16)
    cell: int = field(np.int16)


class Step(Record):
    node: int = field(np.int64)
    seat: int = field(np.int64)


class Outlook(Record):
    """A position in a series of explosions."""

    firer: int = field(np.int64)  # the seat that may go on to the next
    chances: Array = field(np.float64, OWNERS)  # by seat, if it doesn't


class Tree(Record):
    size: int = field(np.int64)
    chances: Array = field(np.float64, OWNERS)  # by seat, at the end of the last path
    outlooks: Array = field(Outlook, _MAX_FIRED + 1)
    path: Array = field(Step, MAX_PLY)
    nodes: Array = field(Node, MAX_NODES)


@entry
def search_crowd(search: Search, tree: Tree, networks: Networks) -> None:
    """Set `search.best` for `search.line[0]`. At depth 1, each move is tried just once."""
    if not begin(search, networks):
        return
    top = tree.nodes[_ROOT]
    tree.size, top.visits = 1, 0
    _expand(search, tree, int64(_ROOT), search.breadth)
    while not search.stopped and top.visits < top.children * search.max_depth:
        _explore(search, tree, networks)
    search.best = _favourite(search, tree)


@compiled
def _explore(search: Search, tree: Tree, networks: Networks) -> None:
    """Walk down to a new position, judge it, and tell each move on the way how it did."""
    position, nodes = search.line[1], tree.nodes
    copy(position, search.line[0])
    # The root tries all its moves once, however little the policy thinks of them.
    top = nodes[_ROOT]
    index = (
        top.first_child + top.visits
        if top.visits < top.children
        else _select(search, tree, int64(_ROOT))
    )
    length = 0
    while True:
        node, step = nodes[index], tree.path[length]
        step.node, step.seat = index, position.mover
        length += 1
        play(position, int64(node.cell), search.scratch)
        if node.visits == 0 or is_over(position) or length == MAX_PLY:
            break
        if node.children == 0:
            if tree.size + _CHILDREN > MAX_NODES:
                break
            rank_moves(position, networks.policy, search.moves[0], search.roles, search.scratch)
            _expand(search, tree, index, _CHILDREN)
        index = _select(search, tree, index)
    count_node(search)
    judge(search, tree, networks)
    top.visits += 1
    for ply in range(length):
        step = tree.path[ply]
        nodes[step.node].visits += 1
        nodes[step.node].wins += tree.chances[step.seat]


@compiled
def _select(search: Search, tree: Tree, index: int) -> int:
    """The child with the best sum of what it has shown and what it may yet show."""
    parent = tree.nodes[index]
    eldest = tree.nodes[parent.first_child]
    if eldest.visits == 0:
        return int64(parent.first_child)
    # Where the outcome is nearly certain, small differences count for more.
    usual = eldest.wins / eldest.visits
    spread = math.sqrt(usual * (1 - usual) + 0.001)
    curiosity = _CURIOSITY * spread * math.sqrt(parent.visits)
    chosen, most = 0, -1.0
    for child in range(parent.first_child, parent.first_child + parent.children):
        node = tree.nodes[child]
        shown = node.wins / node.visits if node.visits else usual - _DOUBT * spread
        promise = shown + curiosity * node.prior / (1 + node.visits)
        if promise > most:
            chosen, most = child, promise
        if node.visits == 0:
            break
    return chosen


@compiled
def _expand(search: Search, tree: Tree, index: int, most: int) -> None:
    """Give a node the likeliest of `moves[0]` as children."""
    moves, parent = search.moves[0], tree.nodes[index]
    first, count = tree.size, min(moves.count, most)
    parent.first_child, parent.children = first, count
    tree.size += count
    highest, weight = 0, 0.0
    for child in range(first, tree.size):
        node = tree.nodes[child]
        node.cell, priority = take_best(moves)
        highest = priority if child == first else highest
        node.wins, node.visits, node.children = 0, 0, 0
        node.prior = math.exp((priority - highest) / UNIT)
        weight += node.prior
    for child in range(first, tree.size):
        tree.nodes[child].prior /= weight


@inlined
def _favourite(search: Search, tree: Tree) -> int:
    """The root's best move, of those that were visited often enough to be believed."""
    top = tree.nodes[_ROOT]
    children = range(top.first_child, top.first_child + top.children)
    busiest = 1
    for child in children:
        busiest = max(busiest, tree.nodes[child].visits)
    cell, most = 0, -1.0
    for child in children:
        node = tree.nodes[child]
        if 2 * node.visits >= busiest:
            chance = node.wins / node.visits
            chance += chance * (1 - chance) * search.blur * uniform(search)
            if chance > most:
                cell, most = node.cell, chance
    return cell


@compiled
def judge(search: Search, tree: Tree, networks: Networks) -> None:
    """Set each seat's chance of winning from `line[1]`, with its contested chains played out.

    Seats fire their longest such chain, nearest in turn first, unless they fare better without.
    """
    chances, fired = tree.chances, 0
    for fired in range(_MAX_FIRED + 1):
        position, outlook = search.line[1 + fired], tree.outlooks[fired]
        _estimate(search, networks, position, outlook.chances)
        if fired == _MAX_FIRED or is_over(position) or is_quiet(position):
            break
        following = search.line[2 + fired]
        copy(following, position)
        outlook.firer = _fire(search, following)
        if outlook.firer == NOBODY:
            break
    chosen = tree.outlooks[fired]
    for earlier in range(fired - 1, -1, -1):
        outlook = tree.outlooks[earlier]
        if outlook.chances[outlook.firer] > chosen.chances[outlook.firer]:
            chosen = outlook
    for seat in range(OWNERS):
        chances[seat] = chosen.chances[seat]


@inlined
def _fire(search: Search, position: Position) -> int:
    """Let seats pass until one can fire a contested chain, and return that seat."""
    moves = search.moves[0]
    for _ in range(bit_count(position.alive)):
        seat = position.mover
        list_chains(position, boolean(True), moves, search.scratch)
        if moves.count:
            play(position, take_best(moves)[0], search.scratch)
            return seat
        position.mover = seat_after(position, seat)
    return NOBODY


@inlined
def _estimate(search: Search, networks: Networks, position: Position, chances: Array) -> None:
    view, network = search.last_view, networks.value
    for seat in range(OWNERS):
        chances[seat] = 0
    if is_over(position):
        chances[position.mover] = 1
        return
    look_at(view, network, position)
    common, seat, weight = backdrop(view, network), position.mover, 0.0
    for wait in range(bit_count(position.alive)):
        chances[seat] = math.exp(rating(view, network, common, seat, wait))
        weight += chances[seat]
        seat = seat_after(position, seat)
    for seat in range(OWNERS):
        chances[seat] /= weight
