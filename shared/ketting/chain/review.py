"""A game's review: what each turn cost its player, and what that adds up to."""

from collections.abc import Sequence

from msgspec import Struct

from ketting.chain.board import Cell
from ketting.chain.position import ChainState
from ketting.chain.turns import Result

#: The effort for each turn, with which a game of 100 turns takes about five seconds.
THINK_MS = 50

INACCURACY, MISTAKE, BLUNDER = 0.05, 0.1, 0.15
_MARKS = (("blunder", BLUNDER), ("mistake", MISTAKE), ("inaccuracy", INACCURACY))
# A turn counts for its player's chance before it, as who has nothing to lose can't go wrong.
_LEAST_WEIGHT = 0.01
_HALVING_LOSS = 0.1
_STILL_IN_IT = 0.8  # of an even share of the chances


class ReviewedTurn(Struct, frozen=True):
    turn: int
    seat: int
    played: Cell  # (0, 0) for a timeout too
    best: Cell
    chances: list[float]  # by seat, before the turn
    loss: float  # the chance given away against the best move
    mark: str | None
    proven: int | None  # the seat that could force a win before the turn
    good: list[Cell]  # if it has a mark, moves that would have had none


class Question(Struct):
    """A server asks its house process to review a turn or, if nothing was played, for a hint."""

    state: ChainState
    seats: int
    played: Cell | None = None


#: The answer is a line that starts with this. Nothing follows it if the engine failed.
ANSWER = "answer "


def mark_for(loss: float) -> str | None:
    """The word for giving that much away, if it deserves one.

    >>> [mark_for(loss) for loss in (0.04, 0.05, 0.1, 0.15)]
    [None, 'inaccuracy', 'mistake', 'blunder']
    """
    return next((mark for mark, least in _MARKS if loss >= least), None)


def accuracy(turns: Sequence[ReviewedTurn], seats: int) -> list[float | None]:
    """By seat, from 0 to 1; None without a turn. A turn scores half for each tenth that it lost."""
    scores, weights = [0.0] * seats, [0.0] * seats
    for turn in turns:
        weight = max(turn.chances[turn.seat - 1], _LEAST_WEIGHT)
        scores[turn.seat - 1] += weight * 0.5 ** (turn.loss / _HALVING_LOSS)
        weights[turn.seat - 1] += weight
    pairs = zip(scores, weights, strict=True)
    return [round(score / weight, 4) if weight else None for score, weight in pairs]


def deciding_mistake(turns: Sequence[ReviewedTurn], seat: int) -> ReviewedTurn | None:
    """A loser's costliest marked turn, since they last had nearly an even chance."""
    since: list[ReviewedTurn] = []
    for turn in turns:
        if turn.seat == seat:
            is_in_it = turn.chances[seat - 1] * len(turn.chances) >= _STILL_IN_IT
            since = [turn] if is_in_it else [*since, turn]
    return max((turn for turn in since if turn.mark), key=lambda turn: turn.loss, default=None)


def final_chances(result: Result, seats: int) -> list[float]:
    """Those who share first place share the win, as do all if nobody was placed.

    >>> final_chances(Result("stalled", (1, 3, 1)), seats=3)
    [0.5, 0.0, 0.5]
    """
    places = result.places or (1,) * seats
    return [(place == 1) / places.count(1) for place in places]
