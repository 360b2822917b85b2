"""The review of a game, turn by turn."""

from ketting.chain import Cell, Game
from ketting.chain.review import INACCURACY, ReviewedTurn, mark_for
from ketting_client.ai.analysis.analyst import Analyst, Verdict
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.analysis.position_analysis import candidates

# A turn's effort goes to the position after it. If it seems to have cost something, as much goes
# to the position after the best move, and if it did, to finding which other moves were good.
_SEARCH_SHARE = 0.4
_NOTICEABLE_LOSS = 0.01
_MOVES_TRIED = 48
_DIGITS = 4
_GAMES_REMEMBERED = 200


class Reviewer:
    """Reviews turns. Given each game's turns in order, it searches a position only once."""

    def __init__(self, think_ms: float) -> None:
        self._analyst, self._effort = Analyst(), Effort(think_ms * _SEARCH_SHARE)
        self._latest: dict[Game, Verdict] = {}

    def review(self, game: Game, played: Cell) -> ReviewedTurn:
        seat, following = game.next, game.play(*played)
        before = self._latest.pop(game, None) or self._analyst.judge(game, self._effort)
        after = self._analyst.judge(following, self._effort)
        self._latest[following] = after
        if len(self._latest) > _GAMES_REMEMBERED:
            del self._latest[next(iter(self._latest))]
        best, possible, kept = (
            before.promising[0],
            before.chances[seat - 1],
            after.chances[seat - 1],
        )
        if game.play(*best) == following:
            possible = kept
        elif possible - kept > _NOTICEABLE_LOSS and before.proven != seat:
            # The later search sees a turn further, and the best move may have done no better.
            possible = min(possible, self._chance_after(game, best, self._effort))
        loss = round(max(possible - kept, 0), _DIGITS)
        mark = mark_for(loss)
        others = [move for move in candidates(game, before)[1:_MOVES_TRIED] if move != played]
        good = [best, *self._reaching(possible - INACCURACY, game, others)] if mark else []
        chances = [round(chance, 2 * _DIGITS) for chance in before.chances]
        return ReviewedTurn(game.turn, seat, played, best, chances, loss, mark, before.proven, good)

    def hint(self, game: Game, think_ms: float) -> tuple[Cell, float]:
        """Find the best move, and the mover's chance after it."""
        verdict = self._analyst.judge(game, Effort(think_ms))
        return verdict.promising[0], verdict.chances[game.next - 1]

    def _reaching(self, chance: float, game: Game, moves: list[Cell]) -> list[Cell]:
        """Pick the moves that keep that chance: at a glance, and then with more effort each."""
        for _ in range(2):
            effort = self._effort.part(0.5 / max(len(moves), 1))
            moves = [move for move in moves if self._chance_after(game, move, effort) > chance]
        return moves

    def _chance_after(self, game: Game, move: Cell, effort: Effort) -> float:
        return self._analyst.judge(game.play(*move), effort).chances[game.next - 1]
