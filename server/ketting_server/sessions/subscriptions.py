"""The connections in each room, and the last event that each has been sent."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection
from typing import cast

from ketting import protocol as wire
from ketting.games import is_hall
from ketting.protocol.codec import to_msgpack
from ketting.reasons import Reason
from ketting_server.archive.archive import Archive
from ketting_server.limits import Limits, within
from ketting_server.net.frames import Outgoing
from ketting_server.rate_limit import too_many
from ketting_server.sessions.hall import Hall, Recap
from ketting_server.sessions.session import Session
from ketting_server.store.journal import Journal
from ketting_server.tasks import spawn

# A connection stays in its last few finished rooms, for the chat and a rematch.
_FINISHED_ROOMS = 4
# A player's further connections in one room count as watchers.
_OWN_CONNECTIONS = 4
# Who is in a hall is told at most this often, since it takes the whole list.
_HALL_PRESENCE_SECONDS = 0.5


class _Subscribers:
    __slots__ = ("catching_up", "finished", "group", "hall", "names", "sent")

    def __init__(self, hall: Hall | None) -> None:
        self.sent: dict[Session | Hall, int] = {}  # a hall stands for all its connections
        self.hall = hall
        self.names: Counter[str] = Counter()
        self.group: str | None = None
        self.finished = False
        self.catching_up = False

    @property
    def sessions(self) -> Collection[Session]:
        return self.hall.sent if self.hall else cast(dict[Session, int], self.sent)


class Subscriptions:
    def __init__(self, limits: Limits, journal: Journal, archive: Archive) -> None:
        #: Called with a room's id after the connections in it have changed.
        self.on_presence: Callable[[str], None] = lambda _: None
        self._limits = limits
        self._journal = journal
        self._archive = archive
        self._loop = asyncio.get_running_loop()
        self._rooms: dict[str, _Subscribers] = {}
        self._leaving: set[tuple[Session, str]] = set()
        self._watchers: dict[str, set[tuple[Session, str]]] = {}  # by address
        self._untold: set[str] = set()  # the halls whose presence is about to be told

    def __len__(self) -> int:
        return len(self._rooms)

    def unfinished(self) -> list[str]:
        return [room for room, subscribers in self._rooms.items() if not subscribers.finished]

    def names(self, room: str) -> Collection[str] | None:
        """Who is in the room, as a live view; None if nobody is."""
        return subscribers.names if (subscribers := self._rooms.get(room)) else None

    def sessions(self, room: str) -> Collection[Session]:
        return subscribers.sessions if (subscribers := self._rooms.get(room)) else ()

    def sent_to(self, session: Session, room: str) -> int:
        """The `seq` up to which a connection has been sent what it is to hear."""
        if (subscribers := self._rooms.get(room)) is None:
            return 0
        return subscribers.sent.get(subscribers.hall or session, 0)

    def is_behind(self, room: str, seq: int) -> bool:
        """Whether anybody in the room still waits for an event up to `seq`."""
        return room in self._rooms and min(self._rooms[room].sent.values()) < seq

    def add(self, session: Session, snapshot: wire.Snapshot, is_organiser: bool = False) -> None:
        """Send a connection the events that follow this snapshot."""
        room, name = snapshot.room, session.player.name
        if not session.is_open:
            return
        subscribers = self._rooms.get(room) or _Subscribers(
            Hall() if is_hall(snapshot.settings["seats"]) else None
        )
        takes_part = snapshot.seat or name == snapshot.host
        if room not in session.rooms:
            if not takes_part:
                self._check_place_for_spectator(session, subscribers, len(snapshot.players))
            if not (snapshot.result or (takes_part and subscribers.names[name] < _OWN_CONNECTIONS)):
                self._count_watcher(session, room)
        self._rooms[room], subscribers.group = subscribers, snapshot.group
        self._leaving.discard((session, room))
        self._uncount(subscribers, session.rooms.get(room))
        if hall := subscribers.hall:
            follows = is_organiser or name == snapshot.host or room == session.shows
            hall.add(session, snapshot.seq, follows)
            subscribers.sent[hall] = min(subscribers.sent.get(hall, snapshot.seq), snapshot.seq)
        else:
            subscribers.sent[session] = snapshot.seq
        subscribers.names[name] += 1
        session.rooms[room] = name
        if snapshot.result:
            subscribers.finished |= min(subscribers.sent.values()) == snapshot.seq
            self._keep_finished(session, room)
        else:
            subscribers.finished = False
            self._tell_presence(room, subscribers)

    def remove_after_leaving(self, session: Session, room: str) -> None:
        """Remove a connection after its `left` event, unless it has come back by then."""

        def unless_back() -> None:
            if (session, room) in self._leaving:
                self.remove(session, room)

        if room in session.rooms:
            self._leaving.add((session, room))
            self._journal.then(unless_back)

    def remove(self, session: Session, room: str) -> None:
        if room not in session.rooms:
            return
        self._leaving.discard((session, room))
        subscribers = self._rooms[room]
        self._uncount(subscribers, session.rooms.pop(room))
        if subscribers.hall:
            subscribers.hall.remove(session)
        else:
            del subscribers.sent[session]
        self._uncount_watcher(session, room)
        if room in session.finished:
            session.finished.remove(room)
        if not subscribers.sessions:
            del self._rooms[room]
        self._tell_presence(room, subscribers)

    def remove_from_group(self, session: Session, group: str) -> bool:
        """Take a connection out of a group's rooms, and return whether it was in any."""
        rooms = [each for each in session.rooms if self._rooms[each].group == group]
        for room in rooms:
            self.remove(session, room)
        return bool(rooms)

    def deliver(self, room: str, seq: int, last: bool, event: Outgoing) -> None:
        """Send an event to those for whom it is the next. A gap is filled from the log."""
        if (subscribers := self._rooms.get(room)) is None:
            return
        sent, gap = subscribers.sent, False
        for session, latest in sent.items():
            if latest == seq - 1:
                sent[session] = seq
                session.send_encoded(event)
            elif latest < seq:
                gap = True
        if gap:
            self.catch_up(room, seq)
        elif last:
            subscribers.finished = True
            for session in list(subscribers.sessions):
                self._keep_finished(session, room)

    def recap(self, recap: Recap) -> None:
        """Prepare a hall for its next event, unless earlier ones have yet to come from the log."""
        subscribers = self._rooms.get(recap.room)
        if subscribers and subscribers.hall and subscribers.sent[subscribers.hall] == recap.seq:
            subscribers.hall.recap(recap)

    def notify(self, room: str, notice: Outgoing, audience: Collection[str] | None) -> None:
        if (subscribers := self._rooms.get(room)) is None:
            return
        hall = subscribers.hall
        for session in hall.hearers(notice) if hall else subscribers.sessions:
            if audience is None or session.player.name in audience:
                session.send_encoded(notice)

    def catch_up(self, room: str, seq: int) -> None:
        """Make sure that everyone gets the events up to `seq`, which are known to be stored."""
        if self.is_behind(room, seq) and not (subscribers := self._rooms[room]).catching_up:
            subscribers.catching_up = True
            spawn(self._read_missed(room, subscribers))

    async def _read_missed(self, room: str, subscribers: _Subscribers) -> None:
        try:
            # Until a read finds nothing: live events are skipped for as long as there is a gap.
            while subscribers.sessions:
                after = min(subscribers.sent.values())
                page = await self._archive.history(room, after, states=True, is_sealed=True)
                if not page.events:
                    return
                for event in page.events:
                    last = isinstance(event, wire.Ended)
                    self.deliver(room, event.seq, last, Outgoing(to_msgpack(event)))
        finally:
            subscribers.catching_up = False

    def _tell_presence(self, room: str, subscribers: _Subscribers) -> None:
        if not subscribers.hall:
            # After the snapshot has been sent, since presence can start a game.
            self._loop.call_soon(self.on_presence, room)
        elif room not in self._untold:
            self._untold.add(room)
            self._loop.call_later(_HALL_PRESENCE_SECONDS, self._tell_hall_presence, room)

    def _tell_hall_presence(self, room: str) -> None:
        self._untold.remove(room)
        self.on_presence(room)

    def _check_place_for_spectator(
        self, session: Session, subscribers: _Subscribers, seats: int
    ) -> None:
        limits = self._limits
        if not within(len(subscribers.sessions) - seats, limits.spectators):
            raise too_many(Reason.TOO_MANY_SPECTATORS(n=limits.spectators))
        if not within(len(session.rooms), limits.rooms_per_connection):
            raise too_many(f"a connection can be in {limits.rooms_per_connection} rooms at once")

    def _count_watcher(self, session: Session, room: str) -> None:
        """Count a watcher against its address's limit, since each event is sent to each of them."""
        most = self._limits.watchers_per_address
        if not within(len(self._watchers.get(session.address, ())), most):
            raise too_many(f"your address already watches {most} rooms at once")
        self._watchers.setdefault(session.address, set()).add((session, room))

    def _uncount_watcher(self, session: Session, room: str) -> None:
        if watchers := self._watchers.get(session.address):
            watchers.discard((session, room))
            if not watchers:
                del self._watchers[session.address]

    def _keep_finished(self, session: Session, room: str) -> None:
        self._uncount_watcher(session, room)
        if room not in session.finished:
            session.finished.append(room)
        if len(session.finished) > _FINISHED_ROOMS:
            self.remove(session, session.finished[0])

    def _uncount(self, subscribers: _Subscribers, name: str | None) -> None:
        if name is not None:
            subscribers.names[name] -= 1
            if not subscribers.names[name]:
                del subscribers.names[name]
