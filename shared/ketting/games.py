"""The games, with what both a server and a client need to know of each."""

from typing import NamedTuple

from msgspec import Struct, field

from ketting.chain.board import MAX_SEATS, MIN_SEATS
from ketting.chain.position import ChainState
from ketting.puzzles import Puzzle

#: A race with more seats is a *hall*, where not everybody hears of each join and attempt.
MAX_RACERS = 64
MAX_HALL_SEATS = 500
MAX_SEAT_NUMBER = 2 * MAX_HALL_SEATS  # a removed player frees their seat, but not its number

Miss = int | float | None


class RaceState(Struct, omit_defaults=True, gc=False):
    """A race at one moment. The lists are by seat."""

    round: int
    puzzle: Puzzle
    #: Each seat's best; nil without one, and until `scored` where attempts are limited.
    misses: list[Miss]
    scores: list[int]
    time_ms: int  # left of this round
    resigned: list[int] = field(default_factory=lambda: [])  # noqa: PIE807 (so [] stays on the wire)
    break_ms: int | None = None  # left of the break after this round, once that has begun
    absent: list[int] = []  # those of `resigned` who were removed, and so count for nobody


class GameType(NamedTuple):
    name: str
    title: str
    state: type[Struct]  # what `state` holds in its snapshots and events
    fewest_seats: int
    most_seats: int  # in a matched game, at a tournament's table or in a heat

    @property
    def is_race(self) -> bool:
        """Whether all players answer the same puzzle at once, rather than move in turn."""
        return self.state is RaceState


CHAIN = GameType("chain", "chain reaction", ChainState, MIN_SEATS, MAX_SEATS)
SUMS = GameType("sums", "sum puzzles", RaceState, 1, MAX_RACERS)
WORDS = GameType("words", "word values", RaceState, 1, MAX_RACERS)

GAMES = {game.name: game for game in (CHAIN, SUMS, WORDS)}


def is_hall(seats: int) -> bool:
    return seats > MAX_RACERS
