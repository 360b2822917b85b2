"""Looks up what a request is about, and lets it through to its handler if the policy does."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import isawaitable
from typing import Any

from ketting import protocol as wire
from ketting_server import access
from ketting_server.access import Thing
from ketting_server.archive.archive import Archive, no_room
from ketting_server.hooks import Hooks, competitions
from ketting_server.live.room import LiveRoom
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room
from ketting_server.rooms.thing import room_as_thing
from ketting_server.rosters.events import look_up_group
from ketting_server.sessions.call import Call, Summons
from ketting_server.sessions.routes import Handled, Routes
from ketting_server.store import rooms
from ketting_server.store.damage import Damaged
from ketting_server.store.store import Store

Handle = Callable[[Call, Any], Handled]


class Gate:
    def __init__(
        self,
        store: Store,
        archive: Archive,
        live_rooms: Mapping[str, LiveRoom],
        hooks: Sequence[Hooks],
    ) -> None:
        self._look_ups = {kind.field: kind.look_up for kind in competitions(hooks)}
        self._look_ups["group"] = look_up_group
        self._store = store
        self._archive = archive
        self._rooms = live_rooms

    def guarded(self, routes: Routes) -> Routes:
        about_things = {kind for kind, rule in access.RULES.items() if rule.check}
        return routes | {
            kind: route._replace(handle=partial(self._pass, route.handle))
            for kind, route in routes.items()
            if kind in about_things
        }

    def _pass(self, handle: Handle, call: Call, request: wire.Request) -> Handled:
        if call.room is None and not self._field_of(request):
            return handle(call, request)
        live = self._rooms.get(call.room or "")
        if live is None or live.room.opened.tournament or live.room.opened.group:
            return self._look_up_and_pass(handle, call, request)
        _admit(call, request, room_as_thing(live.room.opened, live.room))
        return handle(call, request)

    async def _look_up_and_pass(
        self, handle: Handle, call: Call, request: wire.Request
    ) -> wire.Reply | None:
        _admit(call, request, await self._look_up(call, request))
        outcome = handle(call, request)
        return await outcome if isawaitable(outcome) else outcome

    def _field_of(self, request: wire.Request) -> str:
        """The field that names what a request is about, if it is no room."""
        return next((it for it in self._look_ups if getattr(request, it, None) is not None), "")

    async def _look_up(self, call: Call, request: wire.Request) -> Thing:
        read, name = self._store.reader.read, call.player.name
        if call.room is None:
            field = self._field_of(request)
            return await read(self._look_ups[field], getattr(request, field), name)
        opened, room = await self._outline(call.room)
        if not (code := opened.tournament or opened.group):
            return room_as_thing(opened, room)
        look_up = self._look_ups["tournament" if opened.tournament else "group"]
        return room_as_thing(opened, room, await read(look_up, code, name))

    async def _outline(self, id_: str) -> tuple[Opened, Room | wire.RoomSummary]:
        if live := self._rooms.get(id_):
            return live.room.opened, live.room
        with suppress(Damaged):
            if found := await self._store.reader.read(rooms.outline, id_):
                return found
            raise no_room(id_)
        # Its log may be sound, and if not, this sets the room aside.
        room = (await self._archive.replay(id_)).room
        return room.opened, room


def _admit(call: Call, request: wire.Request, thing: Thing) -> None:
    """Ask the policy. Past the limit on guesses, a right code is answered like a wrong one."""
    session = call.session
    is_known = call.room in session.rooms or isinstance(call, Summons)
    is_known |= call.room is not None and call.room == session.shows
    is_known |= call.player.name in (thing.insiders or ())
    if not (is_known or thing.is_listed or thing.belongs_to(call.player.name)):
        session.check_guesses()
    access.check(session.asker(call.room), thing, request)
    call.thing = thing
