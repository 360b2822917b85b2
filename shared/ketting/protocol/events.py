"""What everyone in a room is told: stored events, which have a `seq`, and passing notices."""

from typing import TYPE_CHECKING, Any

from ketting.chain.position import ChainState
from ketting.games import Miss, RaceState
from ketting.protocol.message import Message, Player

if TYPE_CHECKING:
    State = ChainState | RaceState
else:
    State = Any  # msgspec can't choose between untagged structs, so the codec looks it up


class Event(Message):
    room: str
    seq: int


class Joined(Event):
    name: str
    players: tuple[Player, ...]
    host: str
    state: RaceState | None = None  # after the start


class Left(Event):
    name: str
    players: tuple[Player, ...]
    host: str
    kicked: bool = False
    host_left: bool = False  # `host` has gone, and nobody has taken over


class Started(Event):
    players: tuple[Player, ...]
    state: State | None = None


class Moved(Event):
    turn: int
    seat: int
    x: int
    y: int
    outcome: str
    out: tuple[int, ...]
    state: ChainState | None = None
    took_ms: int | None = None
    fault: str | None = None


class Resigned(Event):
    seat: int
    out: tuple[int, ...]
    state: State | None = None
    cause: str | None = None  # `timeouts` or `removed`; None if the player chose to


class Readmitted(Event):
    name: str
    state: RaceState | None = None  # after the start


class Round(Event):
    round: int
    state: RaceState | None = None


class Progress(Event):
    round: int
    seat: int
    miss: Miss
    done: bool = False


class Scored(Event):
    round: int
    misses: list[Miss]
    points: list[int]
    solution: Any
    state: RaceState | None = None


class Ended(Event):
    reason: str
    places: tuple[int, ...]


class Said(Event):
    name: str
    text: str


class ChatSet(Event):
    on: bool


class UnknownEvent(Event):
    """Stands in for an event from a later server, so that `seq` still adds up."""


WITH_STATE = (Moved, Started, Resigned, Round, Scored, Joined, Readmitted)


class Notice(Message):
    room: str


class Online(Notice):
    """The seated players who are connected to the room."""

    names: list[str]


class SaidAfter(Notice):
    """Chat once the game is over, when the room's history is closed."""

    name: str
    text: str


class RematchOffered(Notice):
    name: str


class HistoryChanged(Notice):
    """Names or chat in the room are no longer as they were sent, and have to be read again."""


class ShutOut(Message):
    """You are no longer in this group, and so hear no more of its events."""

    group: str


class Announcement(Message):
    """From the operator, in place of any earlier one. An empty one takes that back."""

    text: str = ""
    restart_ms: int | None = None  # from now
