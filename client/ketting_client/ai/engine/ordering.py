"""The order in which alpha-beta tries moves, and how much less deep it searches the later ones."""

import numpy as np

from ketting_client.ai.engine.moves import take_best
from ketting_client.ai.engine.patterns import UNIT
from ketting_client.ai.engine.policy import rank_moves
from ketting_client.ai.engine.position import MAX_CELLS, NO_CELL
from ketting_client.ai.engine.search import Networks, Search
from ketting_client.ai.native.compiler import inlined

PLY = 16
"""Depth is counted in parts of a ply."""

_LOG_RANK = np.log2(np.arange(1, MAX_CELLS + 2))
ROOT_REDUCTIONS = (0.75 * PLY * _LOG_RANK).astype(np.int64)
_REDUCTIONS = (0.2 * PLY * _LOG_RANK).astype(np.int64)
_REDUCTION_BY_PRIORITY = 0.65 * PLY / UNIT


@inlined
def next_move(
    search: Search, networks: Networks, ply: int, hint: int, rank: int
) -> tuple[int, int]:
    """The next move at a ply, or `NO_CELL` after the last, and its reduction.

    The hint comes first. It is often good enough, and then the policy needn't be asked.
    """
    moves = search.moves[ply]
    if rank == 0 and hint != NO_CELL:
        return hint, 0
    if rank == int(hint != NO_CELL):
        rank_moves(search.line[ply], networks.policy, moves, search.leaders)
    while moves.count:
        cell, shortfall = take_best(moves)
        if cell != hint:
            return cell, _REDUCTIONS[rank] + int(shortfall * _REDUCTION_BY_PRIORITY)
    return NO_CELL, 0
