"""Where a seat lost a game, found quickly enough for every game of a contest."""

from collections.abc import Sequence

from ketting.chain import Cell, Game
from ketting.chain.review import ReviewedTurn
from ketting_client.ai.analysis.analyst import Analyst
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.analysis.reviewer import Reviewer

_GLANCE = Effort(0.3)
_THINK_MS = 10
# With this part of an even share of the chances, a seat is still in the game.
_STILL_OPEN = 0.8


class LosingTurns:
    def __init__(self) -> None:
        self._analyst, self._reviewer = Analyst(), Reviewer(_THINK_MS)

    def find(self, turns: Sequence[tuple[Game, Cell]], seat: int) -> ReviewedTurn | None:
        """Review the seat's turn that lost the most chance since it last stood level."""
        falls, later = {}, 0.0
        for game, played in reversed([turn for turn in turns if turn[0].next == seat]):
            chance = self._analyst.judge(game, _GLANCE).chances[seat - 1]
            falls[game, played], later = chance - later, chance
            if chance >= _STILL_OPEN / len(game.alive):
                break
        return self._reviewer.review(*max(falls, key=falls.__getitem__)) if falls else None
