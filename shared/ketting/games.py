"""The games, with what both a server and a client need to know of each."""

from typing import NamedTuple

from msgspec import Struct, field

from ketting.chain.board import MAX_SEATS, MIN_SEATS
from ketting.chain.position import ChainState
from ketting.puzzles import Puzzle

MAX_RACERS = 64
MAX_SEAT_NUMBER = 2 * MAX_RACERS  # a removed player frees their seat, but not its number

Miss = int | float | None


class RaceState(Struct, omit_defaults=True, gc=False):
    """A challenge room at one moment. The lists are by seat."""

    round: int
    puzzle: Puzzle
    misses: list[Miss]
    scores: list[int]
    time_ms: int
    resigned: list[int] = field(default_factory=lambda: [])  # noqa: PIE807 (so [] stays on the wire)
    break_ms: int | None = None  # left of the break after this round, once that has begun
    absent: list[int] = []  # those of `resigned` who were removed, and so count for nobody


class GameType(NamedTuple):
    name: str
    title: str
    state: type[Struct]  # what `state` holds in its snapshots and events
    fewest_seats: int
    most_seats: int

    @property
    def is_race(self) -> bool:
        """Whether all players answer the same puzzle at once, rather than move in turn."""
        return self.state is RaceState


CHAIN = GameType("chain", "chain reaction", ChainState, MIN_SEATS, MAX_SEATS)
SUMS = GameType("sums", "sum puzzles", RaceState, 1, MAX_RACERS)
WORDS = GameType("words", "word values", RaceState, 1, MAX_RACERS)

GAMES = {game.name: game for game in (CHAIN, SUMS, WORDS)}
