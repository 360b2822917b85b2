"""What is stored of a room: the step, never the board.

A record is a JSON array of its tag and its fields, such as `["m",3,7]`. This is a stored
format: keep every tag, and add fields only at the end and with a default. Records may hold
secrets; clients only ever see the events that a room makes of them.
"""

from typing import Any

from msgspec import Struct

from ketting.puzzles import Puzzle

Deal = list[tuple[Puzzle, Any]]  # for each round, the puzzle and a solution


class _Record(Struct, array_like=True, gc=False):
    pass


class Opened(_Record, tag="opened"):
    """Record 0 of every room, and the only one that is no event."""

    game: str
    settings: dict[str, Any]
    host: str
    private: bool = False
    auto_start: bool = True
    rated: bool = False
    lineup: tuple[str, ...] = ()  # if any, the only players allowed, in their seat order
    tournament: str | None = None
    show_up_ms: int = 0
    absentees: tuple[str, ...] = ()  # only in format 1, and of no effect


class Joined(_Record, tag="joined"):
    name: str
    bot: bool


class Left(_Record, tag="left"):
    name: str
    kicked: bool = False


class Started(_Record, tag="started"):
    deal: Deal


class Moved(_Record, tag="m"):
    x: int
    y: int
    took_ms: int | None = None
    fault: str | None = None


class TimedOut(_Record, tag="timeout"):
    took_ms: int | None = None


class Resigned(_Record, tag="resigned"):
    seat: int
    cause: str | None = None


class Answered(_Record, tag="answered"):
    seat: int
    answer: Any
    miss: int | float
    digest: str  # the same for answers that amount to the same
    took_ms: int | None = None


class Scored(_Record, tag="scored"):
    stopped: bool = False  # by the host, so no round follows


class NextRound(_Record, tag="round"):
    pass


class Said(_Record, tag="said"):
    name: str
    text: str


class ChatSet(_Record, tag="chat"):
    on: bool


class Ended(_Record, tag="ended"):
    reason: str
    places: tuple[int, ...] = ()


Record = (
    Opened
    | Joined
    | Left
    | Started
    | Moved
    | TimedOut
    | Resigned
    | Answered
    | Scored
    | NextRound
    | Said
    | ChatSet
    | Ended
)
