"""One request, until its one reply."""

from typing import TYPE_CHECKING

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting_server import metrics

if TYPE_CHECKING:
    from ketting_server.sessions.session import Session

_RETRY_SECONDS = 0.3


class Call:
    """Only the first reply counts: an outage may have answered `unavailable` already."""

    __slots__ = ("id", "leaves", "room", "session")

    def __init__(self, session: "Session", id_: int | None, room: str | None) -> None:
        self.session = session
        self.id = id_
        self.room = room
        self.leaves = False  # whether success takes the connection out of the room
        session.node.open_calls.add(self)

    @property
    def player(self) -> Player:
        return self.session.player

    def reply(self, reply: wire.Reply) -> None:
        if not self._close():
            return
        if isinstance(reply, wire.Snapshot):
            try:
                self.session.node.audiences.admit(self.session, reply)
            except Refused as refusal:
                self._send_error(refusal)
                return
        elif self.leaves and self.room:
            self.session.node.audiences.see_out(self.session, self.room)
        if self.id is not None or type(reply) is not wire.Ok:
            reply.id = self.id
            self.session.send(reply)

    def refuse(self, refusal: Refused) -> None:
        if self._close():
            self._send_error(refusal)

    def _close(self) -> bool:
        calls = self.session.node.open_calls
        if is_open := self in calls:
            calls.remove(self)
        return is_open

    def _send_error(self, refusal: Refused) -> None:
        refusal = self.session.judge_refusal(refusal, self)
        metrics.REFUSALS.labels(refusal.code).inc()
        code, message = refusal.code, str(refusal)
        self.session.send(wire.Error(code, message, self.room, refusal.retry_ms, id=self.id))


class Summons(Call):
    """The server's own `watch` for a player whom it has seated. It insists."""

    __slots__ = ()

    def _send_error(self, refusal: Refused) -> None:
        if refusal.code == Code.UNAVAILABLE:
            self.session.node.loop.call_later(_RETRY_SECONDS, self.session.summon, self.room or "")


def unavailable(cause: str = "the server can't store anything right now") -> Refused:
    return Refused(Code.UNAVAILABLE, f"{cause}; join again and resend in a moment")
