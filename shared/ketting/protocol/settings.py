"""What the map `settings` holds, for each game and for a league. Servers store these too."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta, Struct

from ketting.chain import MAPS
from ketting.chain.board import MAX_SEATS, MAX_SIDE, MIN_SEATS
from ketting.chain.position import Start
from ketting.games import CHAIN, MAX_HALL_SEATS, SUMS, WORDS
from ketting.puzzles import LEVELS, MAX_ROUNDS, NUMBER_NAME_LANGUAGES, WORD_KINDS

SCORINGS = ("race", "solved")
KINDS = (*WORD_KINDS, "mixed", "numbers")

_DAY_MS = 86_400_000


def _one_of(choices: Iterable[str]) -> Meta:
    """Name the choices in the schema alone: the server checks them, with a better error."""
    return Meta(extra_json_schema={"enum": list(choices)})


_Duration = Annotated[int, Meta(ge=50, le=14 * _DAY_MS)]
_Time = Annotated[int, Meta(ge=1, le=_DAY_MS)]
_Reserve = Annotated[int, Meta(ge=0, le=_DAY_MS)]
_Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
_Seats = Annotated[int, Meta(extra_json_schema={"minimum": MIN_SEATS, "maximum": MAX_SEATS})]
_Puzzles = Annotated[list[Any], Meta(min_length=1, max_length=MAX_ROUNDS)]


class ChainSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The settings of chain reaction. The board has a size, rows, a map's name or a position."""

    seats: _Seats = 2
    width: _Side | None = None  # 10 if nothing else gives the board
    height: _Side | None = None  # likewise
    board: tuple[str, ...] | None = None  # rows of `X` and `.`, without the ring
    map: Annotated[str, _one_of(MAPS)] | None = None
    move_ms: _Duration = 60_000
    #: That many timeouts or faults in a row resign a seat; 0 for never.
    max_timeouts: Annotated[int, Meta(ge=0)] = 3
    bank_ms: _Reserve | None = None  # each seat's time for turns that take over `move_ms`
    increment_ms: _Reserve | None = None  # what a bank gains with a move
    position: Start | None = None  # to start from; it needs all seats taken, and is never rated


class SumsSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The settings of a race on sum puzzles."""

    seats: Annotated[int, Meta(ge=1, le=MAX_HALL_SEATS)] = 1
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 3
    round_ms: _Duration = 120_000
    level: Annotated[str, _one_of(LEVELS)] = "easy"
    puzzles: _Puzzles | None = None  # the host's own, one a round; never sent back
    late_join: bool | None = None  # `join` takes a free seat also after the start
    break_ms: _Reserve | None = None  # the pause from `scored` to the next `round`
    #: `race` if left out. With `solved`, there is a point for solving and none for being quicker.
    scoring: Annotated[str, _one_of(SCORINGS)] | None = None
    host_paced: bool | None = None  # a break lasts until `next_round`; not in a tournament


class WordsSettings(SumsSettings, frozen=True):
    """The settings of a race on word values."""

    kind: Annotated[str, _one_of(KINDS)] = "mixed"
    #: `en`, `nl` or `fr`. The others are only for the kind `numbers`.
    language: Annotated[str, _one_of(NUMBER_NAME_LANGUAGES)] = "en"
    words: list[str] | None = None  # the host's own, to make puzzles from; never sent back


class LeagueSettings(Struct, forbid_unknown_fields=True):
    """How a league's workers play its games: as the arena's options of the same names have it."""

    seats: _Seats = 2
    move_ms: _Time = 1000
    think_ms: _Time | None = None
    bank_ms: _Reserve = 0
    increment_ms: _Reserve = 0
    start_ms: _Time | None = None
    memory_mb: Annotated[int, Meta(ge=16, le=2**20)] = 512
    walls: Annotated[int, Meta(ge=0, le=50)] = 0
    opening: Annotated[int, Meta(ge=0, le=1000)] = 2


BY_GAME: dict[str, type[Struct]] = {
    CHAIN.name: ChainSettings,
    SUMS.name: SumsSettings,
    WORDS.name: WordsSettings,
}
