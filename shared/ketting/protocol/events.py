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
    """A player has taken a seat."""

    name: str
    players: tuple[Player, ...]
    host: str
    #: After the start, with its lists grown by a seat; no snapshot follows.
    state: RaceState | None = None


class Left(Event):
    """A player has left their seat in a waiting room, or was removed from it."""

    name: str
    players: tuple[Player, ...]
    host: str
    kicked: bool = False
    host_left: bool = False  # `host` has gone, and nobody has taken over


class Started(Event):
    """The game has begun. No seat's number changes from now on."""

    players: tuple[Player, ...]
    state: State | None = None


class Moved(Event):
    """A turn of chain reaction was played, passed or lost."""

    turn: int
    seat: int
    x: int
    y: int
    outcome: str  # `placed`, `pass`, `illegal` or `timeout`
    out: tuple[int, ...]  # the seats that went out
    state: ChainState | None = None
    took_ms: int | None = None  # the time that was charged
    fault: str | None = None  # `crash` or `timeout`, as the `move` gave it


class Resigned(Event):
    """A seat has given up, or was taken out of the game. `out` has that seat first."""

    seat: int
    out: tuple[int, ...]
    state: State | None = None
    cause: str | None = None  # `timeouts` or `removed`; left out if the player chose to


class TakenBack(Event):
    """The `moved` of `turn`, and every step after it, no longer count.

    The game goes on from before it under a new turn number, so that no late move fits.
    """

    seat: int
    turn: int
    state: ChainState | None = None


class Readmitted(Event):
    """The host has let a player back in."""

    name: str
    state: RaceState | None = None  # after the start


class Round(Event):
    """A round after the first has opened, straight after `scored` or its break."""

    round: int
    state: RaceState | None = None


class Progress(Event):
    """An attempt was counted. With `done`, that seat has solved it or has no attempt left."""

    round: int
    seat: int
    miss: Miss
    done: bool = False


class Scored(Event):
    """A round is over: time is up, or every seat has solved, resigned or used its attempts."""

    round: int
    misses: list[Miss]
    points: list[int]
    solution: Any  # in the form of an answer; nil if it is unknown or still secret
    state: RaceState | None = None


class Ended(Event):
    """The room is over. `places` is by seat, and empty if the game was not decided."""

    #: `last_standing`, `nobody_left` or `stalled` in chain reaction, and `finished` in a race;
    #: `declined`, `withdrawn` or `expired` for a challenge; or `abandoned`, `forfeit` or `stopped`.
    reason: str
    places: tuple[int, ...]
    unrated: tuple[int, ...] = ()  # the seats of a rated game that went before their first move


class Said(Event):
    """A line of chat; empty in a history if its author is banned, muted, removed or erased."""

    name: str
    text: str


class ChatSet(Event):
    """The host has switched the chat on or off."""

    on: bool


class UnknownEvent(Event):
    """Stands in for an event from a later server, so that `seq` still adds up."""


WITH_STATE = (Moved, Started, Resigned, Round, Scored, Joined, Readmitted, TakenBack)


class Notice(Message):
    room: str


class Online(Notice):
    """The seated players who are connected to the room."""

    names: list[str]


class SaidAfter(Notice):
    """Chat once the room's history is closed, or above 64 seats while you are due a recap."""

    name: str
    text: str


class RematchOffered(Notice):
    """A player is waiting in this room's rematch."""

    name: str
    lesson: bool = False  # it is the class's next room, which no block hides


class RematchWithdrawn(Notice):
    """A player is no longer waiting in this room's rematch."""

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
