"""One verdict on a position, from the levels' searches and the search for a proof."""

import math
from functools import cache
from typing import NamedTuple

from ketting.chain import PASS, Board, Cell, Game
from ketting.chain.review import final_chances
from ketting_client.ai import searching
from ketting_client.ai.analysis import calibration
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.analysis.proof import Prover
from ketting_client.ai.engine import weights
from ketting_client.ai.engine.alphabeta import SCORE_UNIT, AlphaBeta, search_alphabeta
from ketting_client.ai.engine.convert import cell_at, set_up
from ketting_client.ai.engine.mcts import Mcts, search_mcts
from ketting_client.ai.engine.position import MAX_CELLS
from ketting_client.ai.engine.search import Search
from ketting_client.ai.engine.transposition import MAX_ENTRIES
from ketting_client.ai.engine.tree import ROOT
from ketting_client.ai.native.records import new

_PLACING_SHARE, _PROOF_SHARE, _PASSING_SHARE = 0.75, 0.15, 0.1
# Unless it ends the game, a pass gets only a short look, so it has to be clearly better.
_PASSING_MARGIN = 0.1
_ALPHABETA_NODES_PER_MS, _MCTS_NODES_PER_MS = 600, 170
_FEWEST_NODES = 32
_MAX_DEPTH = 1 << 20
_SMALLEST_CHANCE = 1e-9


class Verdict(NamedTuple):
    chances: list[float]  # by seat
    proven: int | None
    promising: list[Cell]  # the best move, and then others that the search looked at


class Opinion(NamedTuple):
    ratings: list[float]  # of the seats that are still in; the logarithms of uncalibrated chances
    promising: list[Cell]


class Analyst:
    """Judges positions. It remembers its searches, so keep one for a game, in one thread."""

    def __init__(self) -> None:
        self._search, self._alphabeta, self._mcts = new(Search), new(AlphaBeta), new(Mcts)
        self._search.max_depth, self._search.breadth = _MAX_DEPTH, MAX_CELLS
        self._alphabeta.table.size = MAX_ENTRIES
        self._prover = Prover()

    def judge(self, game: Game, effort: Effort) -> Verdict:
        if game.result:
            chances = final_chances(game.result, game.seats)
            return Verdict(chances, chances.index(1) + 1 if 1 in chances else None, [])
        ratings, promising = self.opinion(game, effort.part(_PLACING_SHARE))
        if proof := self._prover.prove(game, effort.part(_PROOF_SHARE)):
            winner, move = proof
            chances = [float(seat == winner) for seat in range(1, game.seats + 1)]
            return Verdict(chances, winner, [move, *promising] if move else promising)
        chances, mover = _calibrated(game, ratings), game.next - 1
        stalls = game.idle and game.play(*PASS).result
        needed = chances[mover] + (0 if stalls else _PASSING_MARGIN)
        passing = needed < 1 / 2 and self._after_a_pass(game, effort.part(_PASSING_SHARE))
        if passing and passing[mover] > needed:
            return Verdict(passing, None, [PASS, *promising])
        return Verdict(chances, None, promising)

    def opinion(self, game: Game, effort: Effort) -> Opinion:
        """Search an unfinished game as the levels do, as if nobody passes."""
        search, is_duel = self._search, len(game.alive) == 2
        speed = _ALPHABETA_NODES_PER_MS if is_duel else _MCTS_NODES_PER_MS
        nodes, search.deadline = effort.limits(game.board, speed)
        search.max_nodes = max(nodes, _FEWEST_NODES)
        set_up(search.line[0].position, game)
        ratings, cells = self._in_a_duel(game) if is_duel else self._in_a_crowd(game)
        if search.stopped and search.nodes < _FEWEST_NODES:  # the time was up before it had begun
            return self.opinion(game, Effort(0))
        return Opinion(ratings, [cell_at(game.board, cell) for cell in (search.best, *cells)])

    def _after_a_pass(self, game: Game, effort: Effort) -> list[float] | None:
        """Estimate the chances after a pass: half at most, as a rival whom it hurts passes too."""
        after = game.play(*PASS)
        if after.result:
            return final_chances(after.result, game.seats)
        if game.opening or len(game.alive) > 2:
            return None
        chances = _calibrated(after, self.opinion(after, effort).ratings)
        return chances if chances[game.next - 1] < 1 / 2 else _calibrated(game, [0, 0])

    def _in_a_duel(self, game: Game) -> tuple[list[float], list[int]]:
        found = self._alphabeta
        found.count = 0  # a win in one leaves it as it was
        search_alphabeta(self._search, found, weights.shipped(weights.name_for(game)))
        ratings = [int(found.score) / SCORE_UNIT * (seat == game.next) for seat in game.alive]
        return ratings, found.candidates[: found.count]["cell"].tolist()

    def _in_a_crowd(self, game: Game) -> tuple[list[float], list[int]]:
        found, tree = self._mcts, self._mcts.tree
        root = tree.nodes[ROOT]
        root.tried = 0  # a win in one leaves it as it was
        search_mcts(self._search, found, weights.shipped(weights.name_for(game)))
        ratings = [math.log(max(found.chances[seat], _SMALLEST_CHANCE)) for seat in game.alive]
        branches = tree.branches[root.first : root.first + root.tried]
        busiest_first = (-tree.nodes["visits"][branches["node"]]).argsort(kind="stable")
        return ratings, branches["cell"][busiest_first].tolist()


def _calibrated(game: Game, ratings: list[float]) -> list[float]:
    likely = calibration.chances(ratings, calibration.factors()[weights.name_for(game)])
    by_seat = dict(zip(game.alive, likely, strict=True))
    return [by_seat.get(seat, 0.0) for seat in range(1, game.seats + 1)]


@cache
def warm_up() -> None:
    """Compile or load all three searches, so that none of them does so on the clock."""
    searching.warm_up()
    Prover().prove(Game(Board(3, 3)), Effort(0))
