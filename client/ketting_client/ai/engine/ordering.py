"""The order in which alpha-beta tries moves, and how much less deep it searches the later ones."""

import numpy as np

from ketting_client.ai.engine.moves import Moves, add_move, listed_move, take_best
from ketting_client.ai.engine.patterns import UNIT
from ketting_client.ai.engine.policy import rank_moves
from ketting_client.ai.engine.position import MAX_CELLS, NO_CELL, PASSING, Position
from ketting_client.ai.engine.search import Networks, Search
from ketting_client.ai.native.compiler import inlined

PLY = 16
"""Depth is counted in parts of a ply."""

_LOG_RANK = np.log2(np.arange(1, MAX_CELLS + 2))
ROOT_REDUCTIONS = (0.75 * PLY * _LOG_RANK).astype(np.int64)
_REDUCTIONS = (0.2 * PLY * _LOG_RANK).astype(np.int64)
_REDUCTION_BY_PRIORITY = 0.65 * PLY / UNIT
_PASS_SHORTFALL = 2 * UNIT  # the policy knows no pass, so it ranks this far below the likeliest


@inlined
def next_move(
    search: Search, networks: Networks, ply: int, table_move: int, rank: int
) -> tuple[int, int]:
    """The next move at a ply, or `NO_CELL` after the last, and its reduction.

    The table's move comes first. It is often good enough, and then the policy needn't be asked.
    """
    moves = search.moves[ply]
    if rank == 0 and table_move != NO_CELL:
        return table_move, 0
    if rank == int(table_move != NO_CELL):
        rank_moves(search.line[ply], networks.policy, moves, search.best_in_chain)
        offer_pass(search, search.line[ply].position, moves)
    while moves.count:
        cell, shortfall = take_best(moves)
        if cell != table_move:
            return cell, _REDUCTIONS[rank] + int(shortfall * _REDUCTION_BY_PRIORITY)
    return NO_CELL, 0


@inlined
def offer_pass(search: Search, position: Position, moves: Moves) -> None:
    """List a pass too. On a crowded board, every point placed may play into the rival's hands.

    It never follows a turn that placed nothing, so that no game stalls by the engine's doing.
    """
    if not search.passes or position.opening or position.idle:
        return
    if 2 * position.points > position.max_points:
        likeliest = listed_move(moves, 0)[1]
        for index in range(1, moves.count):
            likeliest = max(likeliest, listed_move(moves, index)[1])
        add_move(moves, PASSING, likeliest - _PASS_SHORTFALL)
