"""The connections in each room, and the last event that each has been sent."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from ketting import protocol as wire
from ketting.protocol.codec import to_msgpack
from ketting_server.allowance import too_many
from ketting_server.limits import within
from ketting_server.net.frames import Outgoing
from ketting_server.store import rooms

if TYPE_CHECKING:
    from ketting_server.node import Node
    from ketting_server.sessions.session import Session

# A connection stays in its last few finished rooms, for the chat and a rematch.
_FINISHED_ROOMS = 4


class _Audience:
    __slots__ = ("catching_up", "finished", "names", "sent")

    def __init__(self) -> None:
        self.sent: dict[Session, int] = {}
        self.names: Counter[str] = Counter()
        self.finished = False
        self.catching_up = False


class Audiences:
    def __init__(self, node: "Node") -> None:
        self._node = node
        self._rooms: dict[str, _Audience] = {}
        self._leaving: set[tuple[Session, str]] = set()

    def __len__(self) -> int:
        return len(self._rooms)

    def unfinished(self) -> list[str]:
        return [room for room, audience in self._rooms.items() if not audience.finished]

    def names(self, room: str) -> Collection[str] | None:
        """Who is in the room, as a live view; None if nobody is."""
        return audience.names if (audience := self._rooms.get(room)) else None

    def sent(self, room: str) -> Mapping["Session", int]:
        """The last `seq` that each connection in the room has been sent."""
        return audience.sent if (audience := self._rooms.get(room)) else {}

    def admit(self, session: "Session", snapshot: wire.Snapshot) -> None:
        """Send a connection the events that follow this snapshot."""
        room, name = snapshot.room, session.player.name
        if not session.is_open:
            return
        audience = self._rooms.get(room) or _Audience()
        if not (snapshot.seat or name == snapshot.host or room in session.rooms):
            self._check_place_for_spectator(session, audience, len(snapshot.players))
        self._rooms[room] = audience
        self._leaving.discard((session, room))
        self._uncount(audience, session.rooms.get(room))
        audience.sent[session] = snapshot.seq
        audience.names[name] += 1
        session.rooms[room] = name
        if snapshot.result:
            audience.finished |= min(audience.sent.values()) == snapshot.seq
            self._linger(session, room)
        else:
            audience.finished = False
            # After the snapshot has been sent, since presence can start a game.
            self._node.loop.call_soon(self._node.report_presence, room)

    def see_out(self, session: "Session", room: str) -> None:
        """Dismiss a connection after its `left` event, unless it has come back by then."""

        def unless_back() -> None:
            if (session, room) in self._leaving:
                self.dismiss(session, room)

        if room in session.rooms:
            self._leaving.add((session, room))
            self._node.journal.then(unless_back)

    def dismiss(self, session: "Session", room: str) -> None:
        if room not in session.rooms:
            return
        self._leaving.discard((session, room))
        audience = self._rooms[room]
        self._uncount(audience, session.rooms.pop(room))
        del audience.sent[session]
        if room in session.finished:
            session.finished.remove(room)
        if not audience.sent:
            del self._rooms[room]
        self._node.loop.call_soon(self._node.report_presence, room)

    def deliver(self, room: str, seq: int, last: bool, event: Outgoing) -> None:
        """Send an event to those for whom it is the next. A gap is filled from the log."""
        if (audience := self._rooms.get(room)) is None:
            return
        sent, gap = audience.sent, False
        for session, latest in sent.items():
            if latest == seq - 1:
                sent[session] = seq
                session.pass_on(event)
            elif latest < seq:
                gap = True
        if gap:
            self.catch_up(room, seq)
        elif last:
            audience.finished = True
            for session in list(sent):
                self._linger(session, room)

    def tell(self, room: str, notice: Outgoing) -> None:
        if audience := self._rooms.get(room):
            for session in audience.sent:
                session.pass_on(notice)

    def catch_up(self, room: str, seq: int) -> None:
        """Make sure that everyone gets the events up to `seq`, which are known to be stored."""
        audience = self._rooms.get(room)
        if audience and not audience.catching_up and min(audience.sent.values()) < seq:
            audience.catching_up = True
            self._node.spawn(self._read_missed(room, audience))

    async def _read_missed(self, room: str, audience: _Audience) -> None:
        try:
            # Until a read finds nothing: live events are skipped for as long as there is a gap.
            while audience.sent:
                after = min(audience.sent.values())
                page = await self._node.reader.read(rooms.history, room, after, states=True)
                if not (page and page.events):
                    return
                for event in page.events:
                    last = isinstance(event, wire.Ended)
                    self.deliver(room, event.seq, last, Outgoing(to_msgpack(event)))
        finally:
            audience.catching_up = False

    def _check_place_for_spectator(
        self, session: "Session", audience: _Audience, seats: int
    ) -> None:
        limits = self._node.limits
        if not within(len(audience.sent) - seats, limits.spectators):
            raise too_many(f"the room already has {limits.spectators} spectators")
        if not within(len(session.rooms), limits.rooms_per_connection):
            raise too_many(f"a connection can be in {limits.rooms_per_connection} rooms at once")

    def _linger(self, session: "Session", room: str) -> None:
        if room not in session.finished:
            session.finished.append(room)
        if len(session.finished) > _FINISHED_ROOMS:
            self.dismiss(session, session.finished[0])

    def _uncount(self, audience: _Audience, name: str | None) -> None:
        if name is not None:
            audience.names[name] -= 1
            if not audience.names[name]:
                del audience.names[name]
