"""Which rooms this node runs.

Every room is created in the database and then *adopted* from there, so a new room, a restart
and a failover all take the same way into memory. After those two, a room with a long clock
*sleeps*: no node claims it until somebody asks for it, or its time is nearly up.
"""

import asyncio
from collections.abc import Iterable
from random import SystemRandom

from ketting_server.archive.archive import Archive, no_room
from ketting_server.archive.replaying import Replay, replay_all
from ketting_server.fairness.share import SERVER, current_share, on_behalf_of
from ketting_server.fairness.thread import FairThread
from ketting_server.live.peers import Topic
from ketting_server.live.room import LiveRoom
from ketting_server.live.services import RoomServices
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store import ids, nodes, rooms
from ketting_server.store.damage import Damaged, reading, report
from ketting_server.store.database import Unavailable
from ketting_server.store.store import Store
from ketting_server.tasks import spawn

_AT_ONCE = 200


class Registry:
    def __init__(
        self,
        live_rooms: dict[str, LiveRoom],
        services: RoomServices,
        store: Store,
        subscriptions: Subscriptions,
        archive: Archive,
        compute: FairThread,
    ) -> None:
        self.rooms = live_rooms  # only the registry changes it
        self._services = services
        self._store = store
        self._subscriptions = subscriptions
        self._archive = archive
        self._compute = compute
        self._node = store.journal.node
        self._dealing: dict[str, asyncio.Task[None]] = {}
        self._damaged: dict[str, Damaged] = {}  # they are tried again at the next start
        # Without it, a slow read could bring back a room that has since been played on.
        self._adopting = asyncio.Lock()
        self._lease = 0  # counts the times that all rooms were lost

    async def find(self, id_: str) -> LiveRoom | str:
        """The room if it runs here or is over, or else the node that runs it."""
        if id_ not in self.rooms and id_ not in self._dealing:
            found = None
            if ids.could_be_id(id_):
                found = next(iter(await self._store.reader.read(rooms.whereabouts, [id_])), None)
            if found is None:
                raise no_room(id_)
            owner = found.owner
            if found.is_asleep:
                owner = await self._store.journal.write(nodes.wake, self._node, id_)
            if owner == self._node:
                await self.adopt([id_], are_new=not found.is_asleep)
            elif owner:
                return owner
        if id_ in self._damaged:
            raise Damaged(str(self._damaged[id_]))
        if id_ in self._dealing:
            await asyncio.wait([self._dealing[id_]])
        return self.rooms.get(id_) or await self._finished(id_)

    async def adopt(self, wanted: Iterable[str], are_new: bool = True) -> None:
        """Run those of these rooms that the database gives to this node."""
        missing = self._missing(wanted)
        for start in range(0, len(missing), _AT_ONCE):
            async with self._adopting:
                if not (some := self._missing(missing[start : start + _AT_ONCE])):
                    continue
                lease = self._lease
                with on_behalf_of(SERVER):  # others wait for the lock, whoever holds it
                    replays = await self._store.reader.read(replay_all, some, not are_new)
                for replay in replays:
                    if replay.stored.owner == self._node and lease == self._lease:
                        self._admit(replay)

    async def claim_orphans(self) -> None:
        """Take over the rooms that no node runs; a few at a time, so that nodes share them."""
        while self._services.availability.holds():
            if not await self._store.journal.write(nodes.claim_orphans, self._node, _AT_ONCE):
                break
        await self.adopt(await self._store.reader.read(nodes.rooms_of, self._node), are_new=False)

    def report_presence(self, id_: str) -> None:
        """Tell a room, wherever it runs, who is connected to it on this node."""
        if live := self.rooms.get(id_):
            here = self._subscriptions
            live.set_presence(self._node, here.names(id_), len(here.sessions(id_)))
        else:
            self._services.peers.report_presence(id_)

    def grant_grace(self) -> None:
        for live in self.rooms.values():
            live.grant_grace()

    def follow_uptime(self) -> None:
        for live in self.rooms.values():
            live.follow_uptime()

    def restart_house_clocks(self) -> None:
        """Restart the house bots' clocks, so that one that has just started gets its whole turn."""
        for live in self.rooms.values():
            if live.house_players:
                live.clock.restart()

    def release(self, id_: str) -> None:
        if live := self.rooms.pop(id_, None):
            live.clock.stop()
            self._services.house.assign(id_, [])
            self._services.house_seats.note(id_, 0)

    def release_all(self) -> None:
        self._lease += 1
        for task in self._dealing.values():
            task.cancel()
        self._dealing.clear()
        for id_ in list(self.rooms):
            self.release(id_)

    async def _finished(self, id_: str) -> LiveRoom:
        """A finished room, read for one request and then dropped."""
        replay, _ = await self._archive.digest(id_)
        if replay.room.result:
            return LiveRoom(self._services, self, replay.stored.number, replay.room)
        raise Unavailable("the room is moving to another node")

    def _missing(self, wanted: Iterable[str]) -> list[str]:
        known = self.rooms, self._dealing, self._damaged
        return [id_ for id_ in wanted if all(id_ not in each for each in known)]

    def _admit(self, replay: Replay) -> None:
        if replay.damage:
            self._set_aside(replay.stored, replay.damage)
            return
        if replay.stored.is_set_aside:  # and it has been repaired since
            self._mark(replay.stored, damaged=False)
        live = LiveRoom(self._services, self, replay.stored.number, replay.room)
        if live.room.match is None and live.room.settings.needs_deal:
            address, name = current_share.get()
            share = address, name or live.room.host
            self._dealing[live.room.id] = spawn(self._deal(replay.stored, live), share)
        else:
            self._run(replay.stored, live)

    async def _deal(self, stored: rooms.Stored, live: LiveRoom) -> None:
        try:
            with reading(f"room {ids.label_of(stored.id)}"):
                puzzles = live.room.settings.deal(SystemRandom())
                # A puzzle at a time, so that a room of fifty rounds doesn't hold up a room of one.
                while dealt := await self._compute.run(next, puzzles, None):
                    live.room.deal.append(dealt)
        except Damaged as damage:
            self._set_aside(stored, damage)
        else:
            self._run(stored, live)
        finally:
            if self._dealing.get(stored.id) is asyncio.current_task():
                del self._dealing[stored.id]

    def _set_aside(self, stored: rooms.Stored, damage: Damaged) -> None:
        report(damage)
        self._damaged[stored.id] = damage
        self._mark(stored, damaged=True)

    def _mark(self, stored: rooms.Stored, damaged: bool) -> None:
        self._store.journal.write_along(rooms.set_aside, stored.number, damaged)

    def _run(self, stored: rooms.Stored, live: LiveRoom) -> None:
        id_ = live.room.id
        self.rooms[id_] = live
        self._subscriptions.catch_up(id_, live.room.seq)
        try:
            with reading(f"room {ids.label_of(id_)}"):
                live.resume(stored.clock.due)
        except Damaged as damage:  # or one room would keep the server from starting
            self.release(id_)
            self._set_aside(stored, damage)
            return
        if live.room.opened.is_listed:
            self._services.broadcast.signal(Topic.ROOMS)
        elif live.room.opened.group:
            self._services.broadcast.signal(Topic.GROUP, live.room.opened.group)
        self.report_presence(id_)
