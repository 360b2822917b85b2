"""The messages of challenges, by which players choose their own rivals."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from ketting.protocol.events import Notice
from ketting.protocol.replies import Reply
from ketting.protocol.requests import Request, RoomRequest


class Challenge(Request):
    """Open a room that is kept for you and these players. It starts when all have joined."""

    reply = "snapshot"

    names: Annotated[list[str], Meta(min_length=1, max_length=8)]
    game: str
    settings: dict[str, Any] = {}
    rated: bool = False
    key: str | None = None


class Decline(RoomRequest):
    """Turn a challenge down, or withdraw your own. Its room ends."""

    reply = "ok"


class SetAvailable(Request):
    """Show your name as open to challenges, for as long as this connection lasts."""

    reply = "ok"

    on: bool


class ListAvailable(Request):
    """List those who are open to challenges, by name."""

    reply = "available"

    after: str | None = None


class AvailablePlayer(Struct, gc=False):
    name: str
    bot: bool


class Available(Reply):
    """A page of those who are open to challenges."""

    players: list[AvailablePlayer]
    next: str | None


class Challenged(Notice):
    """A player, `name`, has challenged you. `join` accepts."""

    name: str
    game: str
    settings: dict[str, Any]
    rated: bool
