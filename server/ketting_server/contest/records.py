"""What is stored of a tournament."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from msgspec import Struct, field

from ketting.protocol import Fixture
from ketting_server.rooms.conduct import Conduct as Conduct


class Plan(Struct, omit_defaults=True):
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
    roster: list[str] = []  # who may enter; anybody if it is empty

    @property
    def seats(self) -> int:
        return int(self.boards[0]["seats"])

    def settings(self, board: int) -> dict[str, Any]:
        own = self.boards[board]
        if self.puzzles and "puzzles" not in own:
            return own | {"puzzles": self.puzzles, "rounds": len(self.puzzles)}
        return own


class Status(StrEnum):
    """An entrant's part in a tournament. This is a stored format."""

    IN = auto()
    PAUSED = auto()  # missed a game, and their other games are put off
    ABSENT = auto()  # stayed away until those could wait no longer
    WITHDRAWN = auto()
    REMOVED = auto()  # disqualified or banned
    BARRED = auto()  # removed before the start, and only remembered to keep them out


class Entrant(Struct, gc=False):
    name: str
    bot: bool
    status: Status = Status.IN
    late: bool = False  # entered after the start
    listed_as: str | None = None  # their name on the roster
    byes: int = 0  # in a Swiss tournament; in others, the schedule tells
    conduct: Conduct = field(default_factory=Conduct)

    @property
    def is_out(self) -> bool:
        """Whether they will play no more, whatever they do."""
        return self.status in (Status.WITHDRAWN, Status.REMOVED, Status.BARRED)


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
    plan: Plan
    entrants: list[Entrant]
    barred: list[str]
    co_organisers: list[str]
    starts_at: int | None = None
    seed: int | None = None  # of the schedule, until all of that is stored
    ending: str | None = None  # `stopped` or `called_off`

    @property
    def starters(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if not entrant.late]
