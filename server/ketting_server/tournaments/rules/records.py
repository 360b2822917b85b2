"""What is stored of a tournament."""

from typing import Any, NamedTuple

from msgspec import Struct

from ketting.chain.clock import SLOW_MOVE_MS
from ketting.protocol import Fixture
from ketting_server.pairing.entrants import Entrant


class TournamentPlan(Struct, omit_defaults=True):
    """What the organiser chose. This is a stored format."""

    game: str
    title: str
    boards: list[dict[str, Any]]  # room settings, used in turn
    rounds: int | None
    show_up_ms: int
    puzzles: list[Any] | None = None  # for each board that has none of its own
    rated: bool = True
    swiss: bool = False
    late_entry: bool = False
    side_by_side: bool = False  # whether an entrant has several games at once

    @property
    def seats(self) -> int:
        return int(self.boards[0]["seats"])

    @property
    def is_slow(self) -> bool:
        """Whether all of its games are slow, so that it doesn't matter who is connected."""
        return all(board.get("move_ms", 0) >= SLOW_MOVE_MS for board in self.boards)

    @property
    def has_own_puzzles(self) -> bool:
        return bool(self.puzzles) or any(
            board.keys() & {"puzzles", "words"} for board in self.boards
        )

    def settings(self, board: int) -> dict[str, Any]:
        own = self.boards[board]
        if self.puzzles and "puzzles" not in own:
            return own | {"puzzles": self.puzzles, "rounds": len(self.puzzles)}
        return own


class Slot(NamedTuple):
    """A fixture with its place in the schedule, from 0, and the number of its board."""

    number: int
    board: int
    fixture: Fixture


class Tournament(NamedTuple):
    code: str
    organiser: str
    status: str
    version: int  # rises with every change
    step: int  # rises with every change but a game's end, which spoils no plan
    plan: TournamentPlan
    entrants: list[Entrant]
    barred: list[str]
    co_organisers: list[str]
    roster_size: int = 0  # anybody may enter if it is 0, and there is no group
    starts_at: int | None = None
    seed: int | None = None  # of the schedule, until all of that is stored
    ending: str | None = None  # `stopped` or `called_off`
    group: str | None = None

    @property
    def starters(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if not entrant.late]
