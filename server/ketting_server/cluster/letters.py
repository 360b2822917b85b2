"""What nodes send each other. Any letter may be lost, so none is the only copy of a fact."""

from msgspec import Struct

from ketting.protocol import Player


class _Letter(Struct, array_like=True, tag=True, gc=False):
    pass


class Ask(_Letter):
    """A client's request, for the node that runs its room."""

    id: int
    player: Player
    request: bytes


class Answer(_Letter):
    id: int
    reply: bytes


class Publish(_Letter):
    room: str
    seq: int
    last: bool
    event: bytes


class Tell(_Letter):
    room: str
    notice: bytes


class Presence(_Letter):
    """Who is in a room on the sending node; None if nobody is."""

    room: str
    names: frozenset[str] | None


class Nudge(_Letter):
    topic: str
    key: str


class Echo(_Letter):
    """From a node to itself: proof that letters arrive."""


Letter = Ask | Answer | Publish | Tell | Presence | Nudge | Echo
