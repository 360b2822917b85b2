"""Looks up what a request is about, and lets it through to its handler if the policy does."""

from collections.abc import Callable, Mapping
from functools import partial
from inspect import isawaitable
from typing import Any

from ketting import protocol as wire
from ketting_server import access
from ketting_server.access import Thing
from ketting_server.archive import Archive
from ketting_server.live.room import LiveRoom
from ketting_server.rooms.access import room_as_thing
from ketting_server.sessions.call import Call, Summons
from ketting_server.sessions.routes import Outcome, Routes
from ketting_server.store.damage import Damaged
from ketting_server.store.store import Store
from ketting_server.transactions import things

Handle = Callable[[Call, Any], Outcome]


class Gate:
    def __init__(self, store: Store, archive: Archive, rooms: Mapping[str, LiveRoom]) -> None:
        self._store = store
        self._archive = archive
        self._rooms = rooms

    def guarded(self, routes: Routes) -> Routes:
        about_things = {kind for kind, rule in access.RULES.items() if rule.check}
        return routes | {
            kind: route._replace(handle=partial(self._pass, route.handle))
            for kind, route in routes.items()
            if kind in about_things
        }

    def _pass(self, handle: Handle, call: Call, request: wire.Request) -> Outcome:
        live = self._rooms.get(call.room or "")
        if live is None or live.room.opened.tournament:
            return self._look_up_and_pass(handle, call, request)
        _admit(call, request, room_as_thing(live.room.opened, live.room))
        return handle(call, request)

    async def _look_up_and_pass(
        self, handle: Handle, call: Call, request: wire.Request
    ) -> wire.Reply | None:
        _admit(call, request, await self._look_up(call, request))
        outcome = handle(call, request)
        return await outcome if isawaitable(outcome) else outcome

    async def _look_up(self, call: Call, request: Any) -> Thing:
        read = self._store.reader.read
        if call.room is None:
            if hasattr(request, "league"):
                return await read(things.league, request.league, call.player.name)
            return await read(things.tournament, request.tournament, call.player.name)
        if call.room in self._rooms:
            await self._store.journal.stored()
        try:
            return await read(things.room, call.room)
        except Damaged:  # its log may be sound, and if not, this sets the room aside
            room = (await self._archive.replay(call.room)).room
            return await read(things.with_its_tournament, room.opened, room)


def _admit(call: Call, request: wire.Request, thing: Thing) -> None:
    """Past the limit on guesses, a right code gets the same answer as a wrong one."""
    session = call.session
    is_known = call.room in session.rooms or isinstance(call, Summons)
    if not (is_known or thing.is_listed or thing.belongs_to(call.player.name)):
        session.check_guesses()
    access.check(session.asker, thing, request)
    call.thing = thing
