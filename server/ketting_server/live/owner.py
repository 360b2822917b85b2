"""Which rooms this node runs.

Every room is created in the database and then *adopted* from there, so a new room, a restart
and a failover all take the same way into memory.
"""

import asyncio
from collections.abc import Awaitable, Iterable
from concurrent.futures import ThreadPoolExecutor
from random import SystemRandom
from typing import TYPE_CHECKING

from ketting.protocol import Code, Refused
from ketting.text import quoted
from ketting_server.live.room import LiveRoom
from ketting_server.peers import Topic
from ketting_server.rooms.room import Room
from ketting_server.store import ids, nodes, rooms
from ketting_server.store.database import Database, Unavailable

if TYPE_CHECKING:
    from ketting_server.node import Node

_AT_ONCE = 200


class Owner:
    def __init__(self, node: "Node") -> None:
        self.rooms: dict[str, LiveRoom] = {}
        self._node = node
        self._dealing: dict[str, asyncio.Task[None]] = {}
        self._dealer = ThreadPoolExecutor(1, "dealer")
        # Without it, a slow read could bring back a room that has since been played on.
        self._adopting = asyncio.Lock()
        self._lease = 0  # counts the times that all rooms were lost

    async def find(self, id_: str) -> LiveRoom | str:
        """The room if it runs here or is over, or else the node that runs it."""
        if id_ not in self.rooms and id_ not in self._dealing:
            found = None
            if ids.could_be_id(id_):
                found = next(iter(await self._node.reader.read(rooms.progress, [id_])), None)
            if found is None:
                raise no_room(id_)
            if found.owner == self._node.id:
                await self.adopt([id_])
            elif found.owner:
                return found.owner
        if id_ in self._dealing:
            await asyncio.wait([self._dealing[id_]])
        return self.rooms.get(id_) or await self.finished(id_)

    async def finished(self, id_: str) -> LiveRoom:
        """A finished room, read for one request and then dropped."""
        for stored, room in await self._node.archive.read(_replay, [id_]):
            if room.result:
                return LiveRoom(self._node, stored.number, room)
        raise Unavailable("the room is moving to another node")

    async def adopt(self, wanted: Iterable[str]) -> None:
        """Run those of these rooms that the database gives to this node."""
        missing = self._missing(wanted)
        for start in range(0, len(missing), _AT_ONCE):
            async with self._adopting:
                if not (some := self._missing(missing[start : start + _AT_ONCE])):
                    continue
                lease = self._lease
                for stored, room in await self._node.reader.read(_replay, some):
                    if stored.owner == self._node.id and lease == self._lease:
                        self._admit(LiveRoom(self._node, stored.number, room))

    async def adopt_all(self) -> None:
        await self.adopt(await self._node.reader.read(nodes.rooms_of, self._node.id))

    async def claim_orphans(self) -> None:
        """Take over the rooms that no node runs; a few at a time, so that nodes share them."""
        node = self._node
        while node.available:
            if not await node.journal.write(nodes.claim_orphans, node.id, _AT_ONCE):
                break
        await self.adopt_all()

    async def go_on_with(self, tournament: str, opened: Awaitable[list[str]]) -> None:
        await self.adopt(await opened)
        self._node.nudge(Topic.TOURNAMENT, tournament)

    def release(self, id_: str) -> None:
        if live := self.rooms.pop(id_, None):
            live.clock.stop()
            self._node.house.assign(id_, [])

    def release_all(self) -> None:
        self._lease += 1
        for task in self._dealing.values():
            task.cancel()
        self._dealing.clear()
        for id_ in list(self.rooms):
            self.release(id_)

    def _missing(self, wanted: Iterable[str]) -> list[str]:
        return [id_ for id_ in wanted if id_ not in self.rooms and id_ not in self._dealing]

    def _admit(self, live: LiveRoom) -> None:
        if live.room.match is None and live.room.settings.needs_deal:
            self._dealing[live.room.id] = self._node.spawn(self._deal(live))
        else:
            self._wake(live)

    async def _deal(self, live: LiveRoom) -> None:
        puzzles = live.room.settings.deal(SystemRandom())
        # A puzzle at a time, so that a room of fifty rounds doesn't hold up a room of one.
        while dealt := await self._node.loop.run_in_executor(self._dealer, next, puzzles, None):
            live.room.deal.append(dealt)
        del self._dealing[live.room.id]
        self._wake(live)

    def _wake(self, live: LiveRoom) -> None:
        id_ = live.room.id
        self.rooms[id_] = live
        self._node.audiences.catch_up(id_, live.room.seq)
        live.wake()
        self._node.report_presence(id_)


def no_room(id_: str) -> Refused:
    return Refused(Code.NO_ROOM, f"there is no room {quoted(id_)}")


def _replay(db: Database, wanted: list[str]) -> list[tuple[rooms.Stored, Room]]:
    return [(stored, Room.replay(stored.id, stored.log)) for stored in rooms.load(db, wanted)]
