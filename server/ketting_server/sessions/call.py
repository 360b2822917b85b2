"""A call: one request of one connection, from its arrival until its one reply."""

import asyncio

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting_server import metrics
from ketting_server.access import Thing
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions

_RETRY_SECONDS = 0.3


class OpenCalls(set["Call"]):
    """The calls that have no reply yet."""

    def refuse_all(self) -> None:
        for call in list(self):
            call.refuse(unavailable())


class Call:
    """A request until its first reply. No other counts: an outage may have said `unavailable`."""

    __slots__ = ("_open", "_subscriptions", "id", "leaves", "room", "session", "thing")

    #: What the request is about, once it has passed the gate.
    thing: Thing

    def __init__(
        self,
        open_calls: OpenCalls,
        subscriptions: Subscriptions,
        session: Session,
        id_: int | None,
        room: str | None,
    ) -> None:
        self.session = session
        self.id = id_
        self.room = room
        self.leaves = False  # whether success takes the connection out of the room
        self._open = open_calls
        self._subscriptions = subscriptions
        open_calls.add(self)

    @property
    def player(self) -> Player:
        return self.session.player

    @property
    def round_trip_ms(self) -> int:
        return self.session.round_trip_ms

    @property
    def address(self) -> str:
        return self.session.address

    @property
    def is_open(self) -> bool:
        return self in self._open

    def book(self, seconds: float) -> None:
        self.session.book(seconds)

    def reply(self, reply: wire.Reply) -> None:
        if not self.close():
            return
        if isinstance(reply, wire.Snapshot):
            try:
                is_organiser = hasattr(self, "thing") and self.player.name in self.thing.organisers
                self._subscriptions.add(self.session, reply, is_organiser)
            except Refused as refusal:
                self._send_error(refusal)
                return
        elif self.leaves and self.room:
            self._subscriptions.remove_after_leaving(self.session, self.room)
        if self.id is not None or type(reply) is not wire.Ok:
            reply.id = self.id
            self.session.send(reply)

    def refuse(self, refusal: Refused) -> None:
        if self.close():
            self._send_error(refusal)

    def close(self) -> bool:
        """Take no reply from now on. Returns whether the call was still open."""
        if was_open := self in self._open:
            self._open.remove(self)
        return was_open

    def _send_error(self, refusal: Refused) -> None:
        refusal = self.session.count_refusal(refusal, self.room)
        metrics.REFUSALS.labels(refusal.code).inc()
        error = refusal.as_reply(self.room)
        error.id = self.id
        self.session.send(error)


class Summons(Call):
    """The server's own `watch` for a player whom it has seated. An outage only delays it."""

    __slots__ = ()

    def _send_error(self, refusal: Refused) -> None:
        if refusal.code == Code.UNAVAILABLE:
            loop = asyncio.get_running_loop()
            loop.call_later(_RETRY_SECONDS, self.session.summon, self.room or "")


def unavailable(cause: str = "the server can't store anything right now") -> Refused:
    return Refused(Code.UNAVAILABLE, f"{cause}; join again and resend in a moment")
