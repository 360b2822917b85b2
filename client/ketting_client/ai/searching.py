"""The levels that search, on top of the compiled engine."""

import random
import time
from typing import NamedTuple

from ketting.chain import PASS, Board, Cell, Game
from ketting_client.ai.engine import weights
from ketting_client.ai.engine.alphabeta import AlphaBeta, search_alphabeta
from ketting_client.ai.engine.convert import cell_at, set_up
from ketting_client.ai.engine.mcts import Mcts, search_mcts
from ketting_client.ai.engine.position import MAX_CELLS
from ketting_client.ai.engine.search import Search
from ketting_client.ai.engine.transposition import MAX_ENTRIES
from ketting_client.ai.native.records import new


class Strength(NamedTuple):
    nodes: int
    noise: float
    table_entries: int
    passes: bool = False


STRENGTHS = {
    "medium": Strength(nodes=150, noise=1.0, table_entries=1 << 8),
    "hard": Strength(nodes=2000, noise=0.05, table_entries=1 << 12),
    "max": Strength(nodes=1 << 62, noise=0.003, table_entries=MAX_ENTRIES, passes=True),
}
_MAX_DEPTH = 1 << 20


class Searcher:
    """Searches until its work or its time is used up. Its memory is its own."""

    def __init__(self, strength: Strength, seed: int | None = None) -> None:
        self._search, self._alphabeta, self._mcts = new(Search), new(AlphaBeta), new(Mcts)
        self._search.max_nodes, self._search.max_depth = strength.nodes, _MAX_DEPTH
        self._search.breadth = MAX_CELLS
        self._search.noise, self._search.passes = strength.noise, strength.passes
        self._search.random = random.Random(seed).getrandbits(63)
        self._alphabeta.table.size = strength.table_entries

    def choose(self, game: Game, think_ms: float) -> Cell:
        search = self._search
        search.deadline = time.monotonic_ns() + int(_search_ms(think_ms) * 1e6)
        if not game.next:
            return PASS
        set_up(search.line[0].position, game)
        networks = weights.shipped(weights.name_for(game))
        if len(game.alive) == 2:
            search_alphabeta(search, self._alphabeta, networks)
        else:
            search_mcts(search, self._mcts, networks)
        return cell_at(game.board, search.best)


def warm_up() -> None:
    """Compile or load both searches and all weights, by playing a move with each."""
    for game in (Game(Board(3, 3)), Game(Board(3, 3, [(2, 2)])), Game(Board(3, 3), seats=3)):
        Searcher(STRENGTHS["medium"]).choose(game, 0)


def _search_ms(think_ms: float) -> float:
    """Keep some time back, to return the move in, even if the scheduler is slow to run us."""
    return think_ms - min(0.3 + think_ms / 10, 40)
