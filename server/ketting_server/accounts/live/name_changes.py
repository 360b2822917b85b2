"""Carrying a rename or an erasure through rooms, tournaments and leagues, in short commits.

The database says which changes are under way, so they go on after a restart. Every node works on
them, since a running room can only be changed by the node that runs it.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from ketting import protocol as wire
from ketting.protocol import Refused
from ketting.text import quoted
from ketting_server.accounts import transactions
from ketting_server.accounts.live.wiping import Wiping
from ketting_server.accounts.transactions import wiping_of
from ketting_server.hooks import Hooks, competitions
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.periodic import Periodic
from ketting_server.rooms.records import NameChange
from ketting_server.rosters import erasing
from ketting_server.store import name_places
from ketting_server.store.damage import Damaged, report
from ketting_server.store.database import Database, Unavailable
from ketting_server.store.store import Store

T = TypeVar("T")

_CHECK_SECONDS = 2
_WAIT_SECONDS = 0.1


class _Finished(Exception):
    """Another node has finished the change, and the old name may be somebody else's by now."""


class NameChanges:
    def __init__(
        self, store: Store, registry: Registry, broadcast: Broadcast, hooks: Sequence[Hooks]
    ) -> None:
        self._hooks = hooks
        self._store = store
        self._registry = registry
        self._broadcast = broadcast
        self._wiping = Wiping(store.journal)
        self.working = Periodic(_CHECK_SECONDS, self._work)
        broadcast.listen(Topic.NAMES, self.working.run_soon)

    async def carry_out(self, name: str, to: str | None) -> NameChange:
        """Rename a player, or without `to` erase one, and return when nothing is left of it."""
        change = await self._store.journal.write(transactions.begin, self._hooks, name, to)
        self._broadcast.signal(Topic.PLAYER, change.old)
        self._broadcast.signal(Topic.BLOCKS)
        await self.see_through(change)
        return change

    async def see_through(self, change: NameChange) -> None:
        """Return once a change that has been stored as pending is done."""
        self._broadcast.signal(Topic.NAMES)
        while {change, wiping_of(change)} & await self._pending():
            self._wiping.check(wiping_of(change))
            await asyncio.sleep(_WAIT_SECONDS)
            self.working.run_soon()  # it may have stopped at another node's room

    async def _pending(self) -> set[NameChange]:
        return set(await self._store.reader.read(name_places.pending_changes))

    async def _work(self) -> None:
        pending = await self._pending()
        wipings = {change for change in pending if change == wiping_of(change)}
        for change in pending - wipings:
            try:
                await self._advance(change)
            except (_Finished, Unavailable):
                continue
            except Exception as error:  # noqa: BLE001 (it would end the server, at every start)
                report(Damaged(f"the change to {quoted(change.new)} fails: {type(error).__name__}"))
        if wipings:
            await self._wiping.advance(wipings)

    async def _advance(self, change: NameChange) -> None:
        if not change.group:
            self._broadcast.signal_here(Topic.PLAYER, change.old)  # in case the signal was lost
            await self._change_rosters(change)
        # Before the rooms, or a tournament would open more of them with the old name.
        for kind in competitions(self._hooks):
            for code in await self._store.slow_reader.read(kind.codes_to_change, change):
                while not await self._commit(change, kind.change_name, code):
                    pass
                self._broadcast.signal(kind.topic, code)
        if await self._change_rooms(change, only_unfinished=True):
            await self._commit(change, transactions.mark_playable)
            if await self._change_rooms(change, only_unfinished=False):
                await self._commit(change, transactions.finish, self._hooks)
                self._broadcast.signal(Topic.ROOMS)
                if not change.group:
                    self._broadcast.signal(Topic.BLOCKS)  # the old name is free again
                self.working.run_soon()

    async def _change_rosters(self, change: NameChange) -> None:
        after: str | None = ""
        while change.erased and after is not None:  # while the lines that it took still tell
            found, after = await self._store.slow_reader.read(erasing.search, change.old, after)
            if found:
                await self._commit(change, erasing.replace_lines, found)
        for roster in await self._commit(change, erasing.change_name):
            self._broadcast.signal(Topic.GROUP, roster)

    async def _change_rooms(self, change: NameChange, only_unfinished: bool) -> bool:
        """Change the name in its rooms. Return false if some are left to other nodes."""
        are_done, after = True, 0
        while True:
            found, last = await self._store.slow_reader.read(
                name_places.search_rooms, change, after, only_unfinished
            )
            if last is None:
                return are_done
            for number, id_, is_over in found:
                are_done &= await self._change_room(change, number, id_, is_over)
            after = last

    async def _change_room(self, change: NameChange, number: int, id_: str, is_over: bool) -> bool:
        try:
            found = None if is_over else await self._registry.find(id_)
        except (Damaged, Refused):  # set aside or pruned, so it runs nowhere
            found = None
        if isinstance(found, str):
            return False
        if live := self._registry.rooms.get(id_):
            live.change_name(change)
            await self._store.journal.stored()
        else:
            await self._commit(change, name_places.change_in_room, number)
        self._broadcast.signal(Topic.LOGS)
        self._broadcast.notify(wire.HistoryChanged(id_))
        return True

    async def _commit(self, change: NameChange, step: Callable[..., T], *args: object) -> T:
        def if_pending(db: Database) -> T:
            db.take_turns()
            if change not in name_places.pending_changes(db):
                raise _Finished
            return step(db, *args, change)

        return await self._store.journal.write(if_pending)
