"""The search for two seats: alpha-beta that goes deepest where the policy expects the best move.

A score is the mover's log-odds of winning, in thousandths. Depth is counted in parts of a ply.
"""

import numpy as np

from ketting_client.ai.engine.chains import is_quiet, list_chains, take_best
from ketting_client.ai.engine.policy import rank_moves
from ketting_client.ai.engine.position import (
    MAX_CELLS,
    NO_CELL,
    Position,
    copy,
    is_legal,
    is_over,
    play,
    seat_after,
)
from ketting_client.ai.engine.search import MAX_PLY, Networks, Search, begin, count_node, uniform
from ketting_client.ai.engine.table import Table, key_of, slot
from ketting_client.ai.engine.value import backdrop, look_at, rating
from ketting_client.ai.native.compiler import boolean, compiled, entry, inlined, int64
from ketting_client.ai.native.records import Array, Record, field

SCORE_UNIT = 1000
# A win scores this, less the points on the board, so that a quicker one is better.
WIN = 30_000
DECIDED = 20_000

PLY = 16
# By a move's rank: how much less deep it is searched, until it turns out to be the best.
_REDUCTION = (0.75 * PLY * np.log2(np.arange(1, MAX_CELLS + 2))).astype(np.int64)
_HOPELESS_DEPTH = -2 * PLY  # a move reduced further than this is not tried at all
_MARGIN_PER_PLY = 400  # the most that a quiet position's score is expected to fall
_PASS_REDUCTION = 2 * PLY
_MAX_FIRED = 8
_FIRED_FREELY = 2  # after so many explosions, only the longest chain is tried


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
    for ply in range(MAX_PLY):
        duel.table.killers[ply] = NO_CELL  # The last search may have been on a larger board.
    moves = search.moves[0]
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
    candidates, root, depth = duel.candidates, int64(0), search.depth * PLY
    best = -WIN
    for rank in range(duel.count):
        cell, bonus = candidates[rank].cell, candidates[rank].bonus
        copy(search.line[1], search.line[0])
        play(search.line[1], int64(cell), search.scratch)
        alpha, full = best - bonus, depth - PLY
        score = alpha + 1
        if rank:
            reduced = full - _REDUCTION[rank]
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
    if depth <= 0 or ply >= MAX_PLY // 2 or is_over(search.line[ply]):
        return _quiesce(search, networks, ply, int64(0), alpha, beta)
    count_node(search)
    position, child, moves = search.line[ply], search.line[ply + 1], search.moves[ply]
    scouting = beta == alpha + 1
    key = key_of(position)
    known = table.entries[slot(table, key)]
    first = int64(known.move) if known.key == key else NO_CELL
    if known.key == key and known.depth >= depth and scouting:
        if known.low >= beta:
            return int64(known.low)
        if known.high <= alpha:
            return int64(known.high)

    if scouting and abs(beta) < DECIDED and is_quiet(position):
        standing = _evaluate(search, networks, ply)
        if standing - _MARGIN_PER_PLY * depth // PLY >= beta:
            return standing
        if standing >= beta and depth >= _PASS_REDUCTION:
            # Passing is legal: if even that is good enough, the best move will be too.
            copy(child, position)
            child.mover = seat_after(position, position.mover)
            left = depth - _PASS_REDUCTION - depth // 4
            if -_search(search, table, networks, ply + 1, left, -beta, -alpha) >= beta:
                return beta

    if first == NO_CELL and is_legal(position, table.killers[ply]):
        first = table.killers[ply]
    best, best_move, floor, ranked = -WIN, first, alpha, False
    for rank in range(MAX_CELLS):
        full = depth - PLY
        reduced = full - _REDUCTION[rank]
        if reduced < _HOPELESS_DEPTH and best > -DECIDED:
            break
        cell = first
        if rank or first == NO_CELL:
            if not ranked:
                rank_moves(position, networks.policy, moves, search.roles, search.scratch)
                ranked = True
            while cell == first and moves.count:
                cell, _ = take_best(moves)
            if cell == first:
                break
        copy(child, position)
        play(child, cell, search.scratch)
        score = alpha + 1
        if rank and full > 0:
            score = -_search(search, table, networks, ply + 1, reduced, -alpha - 1, -alpha)
        if score > alpha:
            score = -_search(search, table, networks, ply + 1, full, -beta, -alpha)
        if search.stopped:
            return alpha
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, cell
            if score >= beta:
                table.killers[ply] = cell
                break
    known.key, known.depth, known.move = key, depth, best_move
    known.low, known.high = best if best > floor else -WIN, best if best < beta else WIN
    return best


@compiled
def _quiesce(
    search: Search, networks: Networks, ply: int, fired: int, alpha: int, beta: int
) -> int:
    """The better of the score as it stands and the score after firing a contested chain."""
    count_node(search)
    position: Position = search.line[ply]
    moves = search.moves[ply]
    if is_over(position):
        return position.points - WIN
    best = _evaluate(search, networks, ply)
    if best >= beta or fired >= _MAX_FIRED:
        return best
    list_chains(position, boolean(True), moves, search.scratch)
    while moves.count and best < beta and not search.stopped:
        cell, _ = take_best(moves)
        copy(search.line[ply + 1], position)
        play(search.line[ply + 1], cell, search.scratch)
        alpha = max(alpha, best)
        best = max(best, -_quiesce(search, networks, ply + 1, fired + 1, -beta, -alpha))
        if fired >= _FIRED_FREELY:
            break
    return best


@compiled
def _evaluate(search: Search, networks: Networks, ply: int) -> int:
    view, network, position = search.last_view, networks.value, search.line[ply]
    look_at(view, network, position)
    odds = rating(view, network, backdrop(view, network), position.mover, int64(0))
    return max(1 - DECIDED, min(int(odds * SCORE_UNIT), DECIDED - 1))
