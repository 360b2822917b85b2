"""What nodes send each other. Any letter may be lost, so none is the only copy of a fact."""

from msgspec import Struct

from ketting import protocol as wire
from ketting.protocol import Player

Forwarded = (
    wire.Move
    | wire.Answer
    | wire.Resign
    | wire.Watch
    | wire.Join
    | wire.AddBot
    | wire.Leave
    | wire.Kick
    | wire.Start
    | wire.Say
    | wire.SetChat
    | wire.EndRoom
)


class _Letter(Struct, array_like=True, tag=True, gc=False):
    """Two releases meet in a rolling upgrade: add fields only at the end, and with a default."""


class Ask(_Letter):
    """A client's request, for the node that runs its room."""

    id: int
    player: Player
    request: Forwarded


class Answer(_Letter):
    id: int
    reply: bytes | None  # None for `ok`


class Publish(_Letter):
    room: str
    seq: int
    last: bool
    event: bytes


class Reached(_Letter):
    """A room's log goes this far, for a node that may have missed some of it."""

    room: str
    seq: int


class Tell(_Letter):
    room: str
    notice: bytes


class Presence(_Letter):
    """Who is in a room on the sending node; None if nobody is."""

    room: str
    names: frozenset[str] | None


class Roll(_Letter):
    """Before a clock runs out: have your connections had this `seq`, and could they answer?"""

    id: int
    room: str
    seq: int


class Aye(_Letter):
    id: int


class Hindered(_Letter):
    """The sender's players may have been kept from moving, and its letters may be incomplete."""


class Summon(_Letter):
    """A player has a seat in a running room, and may not know of it."""

    room: str
    name: str


class Nudge(_Letter):
    topic: str
    key: str


class Beat(_Letter):
    """Says nothing, but shows that letters arrive and whether the last one did."""


Letter = (
    Ask
    | Answer
    | Publish
    | Reached
    | Tell
    | Presence
    | Roll
    | Aye
    | Hindered
    | Summon
    | Nudge
    | Beat
)
