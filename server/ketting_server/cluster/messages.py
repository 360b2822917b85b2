"""What nodes send each other. Any message may be lost, so none is the only copy of a fact."""

from msgspec import Struct

from ketting import protocol as wire
from ketting.protocol import Player
from ketting.protocol.challenges import Decline
from ketting_server.rooms.decisions import Rewind
from ketting_server.sessions.hall import Recap

Forwarded = (
    wire.Move
    | wire.Answer
    | wire.Resign
    | wire.Watch
    | wire.Join
    | wire.AddBot
    | wire.Leave
    | Decline
    | wire.Kick
    | wire.Start
    | wire.Say
    | wire.SetChat
    | wire.EndRoom
    | wire.Stop
    | wire.EndRound
    | wire.NextRound
    | wire.Readmit
    | wire.Draft
    | Rewind
)


class _Message(Struct, array_like=True, gc=False):
    """A message between nodes. Two releases of one database format can meet in an upgrade.

    So within a format, keep every tag, and add fields only at the end and with a default.
    """


class Forward(_Message, tag="Ask"):
    """A client's request, for the node that runs its room."""

    id: int
    player: Player
    request: Forwarded
    round_trip_ms: int  # between the client and the sender
    address: str


class ForwardedReply(_Message, tag="Answer"):
    id: int
    reply: bytes | None  # None for `ok`
    seconds: float  # of work that the request has set off


class Publish(_Message, tag="Publish"):
    room: str
    seq: int
    last: bool
    event: bytes


class Prepare(_Message, tag="Prepare"):
    """Comes before the `Publish` of an event for which those in a hall need a recap."""

    recap: Recap


class Reached(_Message, tag="Reached"):
    """A room's log goes this far, for a node that may have missed some of it."""

    room: str
    seq: int


class Notify(_Message, tag="Tell"):
    room: str
    notice: bytes
    audience: frozenset[str] | None = None


class Presence(_Message, tag="Presence"):
    """Who is in a room on the sending node; None if nobody is."""

    room: str
    names: frozenset[str] | None
    connections: int


class CheckTimeout(_Message, tag="Roll"):
    """Asks before a clock runs out: have your connections had this `seq`, and could they answer?"""

    id: int
    room: str
    seq: int


class ConfirmTimeout(_Message, tag="Aye"):
    id: int


class Interrupted(_Message, tag="Hindered"):
    """Says that the sender's players may have been kept from moving, and its messages lost."""


class Summon(_Message, tag="Summon"):
    """Calls a player to their seat in a running room, which they may not know of."""

    room: str
    name: str


class Signal(_Message, tag="Nudge"):
    topic: str
    key: str


class Heartbeat(_Message, tag="Beat"):
    """Says nothing, but shows that messages arrive and whether the last one did."""


Message = (
    Forward
    | ForwardedReply
    | Publish
    | Prepare
    | Reached
    | Notify
    | Presence
    | CheckTimeout
    | ConfirmTimeout
    | Interrupted
    | Summon
    | Signal
    | Heartbeat
)
