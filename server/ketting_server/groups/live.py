"""Carrying a removal or a deletion through to this node's connections and running rooms.

The database says what is still to do, so it goes on after a restart, and on every node.
"""

import asyncio
from collections.abc import Sequence

from ketting import protocol as wire
from ketting_server.groups import queries
from ketting_server.groups.transactions import organising
from ketting_server.hooks import Competition
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.periodic import Periodic
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store.store import Store

_CHECK_SECONDS = 5
_WAIT_SECONDS = 0.1


class Doorkeeper:
    def __init__(
        self,
        store: Store,
        registry: Registry,
        broadcast: Broadcast,
        subscriptions: Subscriptions,
        sessions: set[Session],
        kinds: Sequence[Competition],
    ) -> None:
        self._store = store
        self._rooms = registry.rooms
        self._broadcast = broadcast
        self._subscriptions = subscriptions
        self._sessions = sessions
        self._kinds = kinds
        self.checking = Periodic(_CHECK_SECONDS, self._check)
        broadcast.listen(Topic.OUSTED, self._unsubscribe)
        broadcast.listen(Topic.MEMBERS, self.checking.run_soon)

    async def oust(self, group: str, names: Sequence[str]) -> None:
        """Put these names out of a group's events. An empty one stands for everybody."""
        for name in names:
            self._broadcast.signal(Topic.OUSTED, f"{group} {name}")
        self._broadcast.signal(Topic.MEMBERS)
        await self._clear_rooms()

    async def wait_until_deleted(self, group: str) -> None:
        while group in await self._store.reader.read(queries.being_deleted):
            self.checking.run_soon()  # it may have stopped at another node's room
            await asyncio.sleep(_WAIT_SECONDS)

    def _unsubscribe(self, key: str) -> None:
        group, _, name = key.partition(" ")
        if name == organising.PROJECTORS:
            sessions = [each for each in self._sessions if each.shows_for == group]
        else:
            sessions = [each for each in self._sessions if name in ("", each.player.name)]
        for session in sessions:
            if session.shows_for == group:
                session.shows = session.shows_for = None
            if self._subscriptions.remove_from_group(session, group) or name:
                session.send(wire.ShutOut(group))

    async def _check(self) -> None:
        await self._clear_rooms()
        for group in await self._store.reader.read(queries.being_deleted):
            while await self._store.journal.write(organising.delete_some, self._kinds, group):
                pass
            self._broadcast.signal(Topic.LOGS)

    async def _clear_rooms(self) -> None:
        read, node = self._store.reader.read, self._store.journal.node
        for id_, names in (await read(queries.removed_by_room, node)).items():
            # A tournament sees to its own tables.
            if (live := self._rooms.get(id_)) and not live.room.opened.tournament:
                live.follow_group(names)
        for id_ in await read(queries.rooms_of_the_deleted, node):
            if live := self._rooms.get(id_):
                live.end()
