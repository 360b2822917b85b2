"""The requests about groups."""

from collections.abc import Sequence
from functools import partial

from ketting.games import is_hall
from ketting.protocol import Ok, Puzzles
from ketting.protocol import groups as wire
from ketting.protocol.names import name_key
from ketting_server.accounts.live.name_changes import NameChanges
from ketting_server.fairness.thread import FairThread
from ketting_server.groups import queries, rules
from ketting_server.groups.live import Doorkeeper
from ketting_server.groups.transactions import binding, looking, organising
from ketting_server.handlers.list_watchers import ListWatchers
from ketting_server.hooks import Competition
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.rooms.games import check_settings
from ketting_server.rosters import members
from ketting_server.rosters.rules import check_co_organisers
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import name_places
from ketting_server.store.ids import request_key
from ketting_server.store.listings import read_cursor
from ketting_server.store.store import Store


class GroupHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        broadcast: Broadcast,
        compute: FairThread,
        doorkeeper: Doorkeeper,
        name_changes: NameChanges,
        kinds: Sequence[Competition],
    ) -> None:
        self._limits = limits
        self._store = store
        self._read, self._write = store.slow_reader.read, store.journal.write
        self._broadcast = broadcast
        self._compute = compute
        self._doorkeeper = doorkeeper
        self._name_changes = name_changes
        self._kinds = kinds
        self.use_invitation = partial(binding.use_invitation, kinds, limits)
        self.watchers = ListWatchers(broadcast, Topic.GROUP)
        self.routes: Routes = {
            wire.CreateGroup: Route(self._create),
            wire.JoinGroup: Route(self._join),
            wire.ChangeGroup: Route(self._change),
            wire.KeepPuzzles: Route(self._keep_puzzles),
            wire.DeleteGroup: Route(self._delete),
            wire.ListGroups: Route(self._list, Order.READ),
            wire.GetGroup: Route(self._get, Order.READ),
            wire.GroupResults: Route(self._results, Order.READ),
            wire.GetPuzzles: Route(self._get_puzzles, Order.READ),
        }

    async def _create(self, call: Call, request: wire.CreateGroup) -> wire.Group:
        check_co_organisers(request.co_organisers, "group")
        lines = await self._compute.run(rules.check_lines, request.roster)
        key = request_key("group", name := call.player.name, request.key)
        code = await self._write(organising.create, key, name, request, lines, self._limits)
        self._tell_newcomers(request.co_organisers)
        return await self._changed(call, code)

    async def _join(self, call: Call, request: wire.JoinGroup) -> wire.Group:
        call.session.check_guesses()
        code = await self._write(self.use_invitation, request.invitation, call.player.name)
        for change in await self._store.reader.read(name_places.pending_changes):
            if (change.group, change.new) == (code, call.player.name):
                await self._name_changes.see_through(change)
        if is_hall(await self._store.reader.read(members.count, code)):
            # Or each of hundreds would read the roster again for each classmate.
            self._broadcast.signal(Topic.GROUP, _organisers_key(code))
            return await self._read(looking.group, self._kinds, code, call.player.name)
        return await self._changed(call, code)

    async def _change(self, call: Call, request: wire.ChangeGroup) -> wire.Group:
        check_co_organisers(request.co_organisers, "group")
        code, added = request.group, await self._compute.run(rules.check_lines, request.add)
        ousted, pending = await self._write(organising.change, self._kinds, request, added)
        await self._doorkeeper.oust(code, ousted)
        if (request.remove, request.readmit) != (None, None):
            await self._tell_events(code)
        if pending:
            await self._name_changes.see_through(pending)
        group = await self._changed(call, code)
        readmitted = [it.name for it in group.members if it.member == request.readmit and it.name]
        self._tell_newcomers([*(request.co_organisers or ()), *readmitted])
        return group

    async def _keep_puzzles(self, call: Call, request: wire.KeepPuzzles) -> wire.Group:
        content = {"puzzles": request.puzzles or None, "words": request.words or None}
        await self._compute.run(check_settings, request.game, content)
        await self._write(organising.keep_puzzles, request)
        return await self._changed(call, request.group)

    async def _delete(self, call: Call, request: wire.DeleteGroup) -> Ok:
        await self._write(organising.begin_deleting, self._kinds, code := request.group)
        self._broadcast.signal(Topic.GROUP, code)
        await self._doorkeeper.oust(code, [""])
        await self._doorkeeper.wait_until_deleted(code)
        self._broadcast.signal(Topic.NAMES)
        return Ok()

    async def _list(self, call: Call, request: wire.ListGroups) -> wire.Groups:
        await self._store.journal.stored()
        name = call.player.name
        if request.notify:  # before the read, so that no change falls between the two
            own = await self._read(queries.of_player, name)
            self.watchers.add(call.session, _own_key(name), *(code for code, *_ in own))
        return await self._read(looking.own_groups, self._kinds, name)

    async def _get(self, call: Call, request: wire.GetGroup) -> wire.Group:
        await self._store.journal.stored()
        if request.notify:
            self.watchers.add(call.session, request.group)
            if call.player.name in call.thing.organisers:
                self.watchers.add(call.session, _organisers_key(request.group))
        return await self._read(looking.group, self._kinds, request.group, call.player.name)

    async def _results(self, call: Call, request: wire.GroupResults) -> wire.Marks:
        code, kinds, after = request.group, self._kinds, read_cursor(request.after, 0)
        await self._store.journal.stored()
        events, following = await self._read(looking.page_of_events, kinds, code, after)
        # A read for each, since a large tournament's standings take a while.
        columns = [await self._read(looking.points, kinds, each, code) for each in events]
        rows = rules.mark_rows(
            await self._read(members.of, code), columns, call.player.name, call.thing
        )
        return wire.Marks(code, events, rows, following)

    async def _get_puzzles(self, call: Call, request: wire.GetPuzzles) -> Puzzles:
        return await self._read(looking.puzzles, request)

    async def _tell_events(self, group: str) -> None:
        for kind in self._kinds:
            for code in await self._read(kind.codes_of, group, kind.in_group.is_unfinished):
                self._broadcast.signal(kind.topic, code)

    def _tell_newcomers(self, names: Sequence[str]) -> None:
        for name in names:
            self._broadcast.signal(Topic.GROUP, _own_key(name))

    async def _changed(self, call: Call, code: str) -> wire.Group:
        self._broadcast.signal(Topic.GROUP, code)
        return await self._read(looking.group, self._kinds, code, call.player.name)


def _own_key(name: str) -> str:
    """What a player's list of groups waits for, to hear of a group that is not in it yet."""
    return f"for {name_key(name)}"


def _organisers_key(group: str) -> str:
    return f"organisers of {group}"
