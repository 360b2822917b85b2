"""Who takes part in a tournament, or in a league's final."""

from enum import StrEnum, auto

from msgspec import Struct, field

from ketting_server.rooms.conduct import Conduct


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
    byes: int = 0  # in a Swiss tournament; in others, the schedule tells
    conduct: Conduct = field(default_factory=Conduct)
    expelled: bool = False  # from its group. As that can be undone, their games are only put off

    @property
    def is_out(self) -> bool:
        """Whether they will play no more, whatever they do."""
        return self.status in (Status.WITHDRAWN, Status.REMOVED, Status.BARRED)
