"""The search for two seats: alpha-beta that goes deepest where the policy expects the best move.

A score is the mover's log-odds of winning, in thousandths.
"""

import numpy as np

from ketting_client.ai.engine.accumulator import MAX_PLY
from ketting_client.ai.engine.attacks import list_attacks
from ketting_client.ai.engine.moves import take_best
from ketting_client.ai.engine.ordering import PLY, ROOT_REDUCTIONS, next_move, offer_pass
from ketting_client.ai.engine.position import MAX_CELLS, NO_CELL, Position, is_over
from ketting_client.ai.engine.search import (
    Networks,
    Search,
    accumulator_at,
    begin,
    count_node,
    step,
    uniform,
)
from ketting_client.ai.engine.transposition import TranspositionTable, entry_for, key_of
from ketting_client.ai.engine.value import common_terms, hidden_layer, rating
from ketting_client.ai.native.compiler import compiled, entry, inlined, int64
from ketting_client.ai.native.records import Array, Record, field

SCORE_UNIT = 1000
# A win scores this, less the points on the board, so that a quicker one is better.
WIN = 30_000
DECIDED = 20_000

_PRUNING_DEPTH = -4 * PLY  # a move that is reduced further than this is not tried at all
_FUTILITY_MARGIN = 400  # the most that a score is expected to fall
_MAX_FIRED = 8  # the most attacks in a row that the quiescence search plays


class Candidate(Record):
    cell: int = field(np.int16)
    bonus: int = field(np.int16)  # random noise that is added to its score


class AlphaBeta(Record):
    score: int = field(np.int64)
    count: int = field(np.int64)
    candidates: Array = field(Candidate, MAX_CELLS)  # the moves at the root, best first
    table: TranspositionTable = field(TranspositionTable)


@entry
def search_alphabeta(search: Search, alphabeta: AlphaBeta, networks: Networks) -> None:
    """Set `search.best` and `alphabeta.score` for `search.line[0]`, by iterative deepening."""
    if not begin(search, networks):
        alphabeta.score = WIN
        return
    moves = search.moves[0]
    offer_pass(search, search.line[0].position, moves)
    alphabeta.count, alphabeta.score = min(moves.count, search.breadth), 0
    for rank in range(alphabeta.count):
        alphabeta.candidates[rank].cell, _ = take_best(moves)
        alphabeta.candidates[rank].bonus = uniform(search) * search.noise * SCORE_UNIT
    while (
        search.depth < min(search.max_depth, MAX_PLY)
        and abs(alphabeta.score) < DECIDED
        and not search.stopped
    ):
        search.depth += 1
        _search_root(search, alphabeta, networks)
    search.best = alphabeta.candidates[0].cell


@inlined
def _search_root(search: Search, alphabeta: AlphaBeta, networks: Networks) -> None:
    """Search every candidate, and move each that is the best so far to the front."""
    candidates, root, full = alphabeta.candidates, int64(0), (search.depth - 1) * PLY
    best = -WIN
    for rank in range(alphabeta.count):
        cell, bonus = candidates[rank].cell, candidates[rank].bonus
        step(search, root, int64(cell))
        alpha = best - bonus
        score = alpha + 1
        if rank:
            reduced = full - ROOT_REDUCTIONS[rank]
            score = -_search(
                search, alphabeta.table, networks, root + 1, reduced, -alpha - 1, -alpha
            )
        if score > alpha:
            score = -_search(search, alphabeta.table, networks, root + 1, full, root - WIN, -alpha)
        if search.stopped:
            return
        if score > alpha:
            best, alphabeta.score = score + (bonus if abs(score) < DECIDED else 0), score
            for place in range(rank, 0, -1):
                candidates[place] = candidates[place - 1]
            candidates[0].cell, candidates[0].bonus = cell, bonus


@compiled
def _search(
    search: Search,
    table: TranspositionTable,
    networks: Networks,
    ply: int,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    """The score of `line[ply]`, or a bound on it if that lies outside `alpha` to `beta`."""
    position = search.line[ply].position
    if is_over(position):
        return _quiesce(search, networks, ply, int64(0), alpha, beta)
    depth = max(depth, 0) if ply < MAX_PLY - _MAX_FIRED else 0
    key, null_window = key_of(position), beta == alpha + 1
    known = entry_for(table, key, depth)
    if null_window and known.key == key and known.depth >= depth:
        if known.low >= beta:
            return int64(known.low)
        if known.high <= alpha:
            return int64(known.high)
    move = table_move = int64(known.move) if known.key == key else NO_CELL

    if depth == 0:
        best = _quiesce(search, networks, ply, int64(0), alpha, beta)
    else:
        static_score = _evaluate(search, networks, ply)
        if (
            null_window
            and abs(beta) < DECIDED
            and static_score - _FUTILITY_MARGIN * depth // PLY >= beta
        ):
            return static_score
        best, rank, full = -WIN, 0, depth - PLY
        while best < beta and not search.stopped:
            cell, reduction = next_move(search, networks, ply, table_move, rank)
            reduced, floor = full - reduction, max(alpha, best)
            if cell == NO_CELL or (reduced < _PRUNING_DEPTH and best > -DECIDED):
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
    """The better of the score as it stands and the score after firing an attack."""
    accumulator, moves = search.line[ply], search.moves[ply]
    position: Position = accumulator.position
    if is_over(position):
        count_node(search)
        return position.points - WIN
    best = _evaluate(search, networks, ply)
    if best >= beta or fired == _MAX_FIRED:
        return best
    list_attacks(position, accumulator.chain_map, moves)
    while moves.count and best < beta and not search.stopped:
        cell, _ = take_best(moves)
        step(search, ply, cell)
        best = max(best, -_quiesce(search, networks, ply + 1, fired + 1, -beta, -max(alpha, best)))
        if fired:  # An answer to an attack is nearly always the largest one.
            break
    return best


@compiled
def _evaluate(search: Search, networks: Networks, ply: int) -> int:
    count_node(search)
    accumulator, network, inputs = (
        accumulator_at(search, networks, ply),
        networks.value,
        search.inputs,
    )
    common = common_terms(accumulator, network, inputs)
    hidden = hidden_layer(
        accumulator, network, inputs, common, accumulator.position.mover, int64(0)
    )
    return max(1 - DECIDED, min(int(rating(network, hidden) * SCORE_UNIT), DECIDED - 1))
