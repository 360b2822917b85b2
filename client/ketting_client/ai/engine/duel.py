"""The search for two seats: alpha-beta that goes deepest where the policy expects the best move.

A score is the mover's log-odds of winning, in thousandths.
"""

import numpy as np

from ketting_client.ai.engine.moves import take_best
from ketting_client.ai.engine.ordering import PLY, ROOT_REDUCTIONS, next_move, offer_pass
from ketting_client.ai.engine.position import MAX_CELLS, NO_CELL, Position, is_over
from ketting_client.ai.engine.raids import list_raids
from ketting_client.ai.engine.search import (
    Networks,
    Search,
    begin,
    count_node,
    look_at,
    step,
    uniform,
)
from ketting_client.ai.engine.table import Table, entry_for, key_of
from ketting_client.ai.engine.value import backdrop, hidden_layer, rating
from ketting_client.ai.engine.view import MAX_PLY
from ketting_client.ai.native.compiler import compiled, entry, inlined, int64
from ketting_client.ai.native.records import Array, Record, field

SCORE_UNIT = 1000
# A win scores this, less the points on the board, so that a quicker one is better.
WIN = 30_000
DECIDED = 20_000

_HOPELESS_DEPTH = -4 * PLY  # a move that is reduced further than this is not tried at all
_MARGIN_PER_PLY = 400  # the most that a score is expected to fall
_MAX_FIRED = 8


class Candidate(Record):
    cell: int = field(np.int16)
    bonus: int = field(np.int16)  # its share of the blur


class Duel(Record):
    score: int = field(np.int64)
    count: int = field(np.int64)
    candidates: Array = field(Candidate, MAX_CELLS)  # the moves at the root, best first
    table: Table = field(Table)


@entry
def search_duel(search: Search, duel: Duel, networks: Networks) -> None:
    """Set `search.best` and `duel.score` for `search.line[0]`, deepening until a limit is met."""
    if not begin(search, networks):
        duel.score = WIN
        return
    moves = search.moves[0]
    offer_pass(search, search.line[0].position, moves)
    duel.count, duel.score = min(moves.count, search.breadth), 0
    for rank in range(duel.count):
        duel.candidates[rank].cell, _ = take_best(moves)
        duel.candidates[rank].bonus = uniform(search) * search.blur * SCORE_UNIT
    while (
        search.depth < min(search.max_depth, MAX_PLY)
        and abs(duel.score) < DECIDED
        and not search.stopped
    ):
        search.depth += 1
        _search_root(search, duel, networks)
    search.best = duel.candidates[0].cell


@inlined
def _search_root(search: Search, duel: Duel, networks: Networks) -> None:
    """Search every candidate, and move each that is the best so far to the front."""
    candidates, root, full = duel.candidates, int64(0), (search.depth - 1) * PLY
    best = -WIN
    for rank in range(duel.count):
        cell, bonus = candidates[rank].cell, candidates[rank].bonus
        step(search, root, int64(cell))
        alpha = best - bonus
        score = alpha + 1
        if rank:
            reduced = full - ROOT_REDUCTIONS[rank]
            score = -_search(search, duel.table, networks, root + 1, reduced, -alpha - 1, -alpha)
        if score > alpha:
            score = -_search(search, duel.table, networks, root + 1, full, root - WIN, -alpha)
        if search.stopped:
            return
        if score > alpha:
            best, duel.score = score + (bonus if abs(score) < DECIDED else 0), score
            for place in range(rank, 0, -1):
                candidates[place] = candidates[place - 1]
            candidates[0].cell, candidates[0].bonus = cell, bonus


@compiled
def _search(
    search: Search, table: Table, networks: Networks, ply: int, depth: int, alpha: int, beta: int
) -> int:
    """The score of `line[ply]`, or a bound on it if that lies outside `alpha` to `beta`."""
    position = search.line[ply].position
    if is_over(position):
        return _quiesce(search, networks, ply, int64(0), alpha, beta)
    depth = max(depth, 0) if ply < MAX_PLY - _MAX_FIRED else 0
    key, scouting = key_of(position), beta == alpha + 1
    known = entry_for(table, key, depth)
    if scouting and known.key == key and known.depth >= depth:
        if known.low >= beta:
            return int64(known.low)
        if known.high <= alpha:
            return int64(known.high)
    move = hint = int64(known.move) if known.key == key else NO_CELL

    if depth == 0:
        best = _quiesce(search, networks, ply, int64(0), alpha, beta)
    else:
        standing = _evaluate(search, networks, ply)
        if scouting and abs(beta) < DECIDED and standing - _MARGIN_PER_PLY * depth // PLY >= beta:
            return standing
        best, rank, full = -WIN, 0, depth - PLY
        while best < beta and not search.stopped:
            cell, reduction = next_move(search, networks, ply, hint, rank)
            reduced, floor = full - reduction, max(alpha, best)
            if cell == NO_CELL or (reduced < _HOPELESS_DEPTH and best > -DECIDED):
                break
            step(search, ply, cell)
            score = floor + 1
            if rank and full > 0:
                score = -_search(search, table, networks, ply + 1, reduced, -floor - 1, -floor)
            if score > floor:
                score = -_search(search, table, networks, ply + 1, full, -beta, -floor)
            best, move, rank = max(best, score), cell if score > floor else move, rank + 1

    if not search.stopped:
        known.key, known.depth, known.move = key, depth, move
        known.low, known.high = best if best > alpha else -WIN, best if best < beta else WIN
    return best


@compiled
def _quiesce(
    search: Search, networks: Networks, ply: int, fired: int, alpha: int, beta: int
) -> int:
    """The better of the score as it stands and the score after firing a raid."""
    view, moves = search.line[ply], search.moves[ply]
    position: Position = view.position
    if is_over(position):
        count_node(search)
        return position.points - WIN
    best = _evaluate(search, networks, ply)
    if best >= beta or fired == _MAX_FIRED:
        return best
    list_raids(position, view.survey, moves)
    while moves.count and best < beta and not search.stopped:
        cell, _ = take_best(moves)
        step(search, ply, cell)
        best = max(best, -_quiesce(search, networks, ply + 1, fired + 1, -beta, -max(alpha, best)))
        if fired:  # An answer to a raid is nearly always the largest one.
            break
    return best


@compiled
def _evaluate(search: Search, networks: Networks, ply: int) -> int:
    count_node(search)
    view, network, inputs = look_at(search, networks, ply), networks.value, search.inputs
    common = backdrop(view, network, inputs)
    hidden = hidden_layer(view, network, inputs, common, view.position.mover, int64(0))
    return max(1 - DECIDED, min(int(rating(network, hidden) * SCORE_UNIT), DECIDED - 1))
