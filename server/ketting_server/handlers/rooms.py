"""Requests about one room."""

import asyncio
from collections.abc import Collection, Sequence

from ketting import protocol as wire
from ketting_server.archive.archive import Archive
from ketting_server.handlers.routing import RoomRouter
from ketting_server.hooks import Hooks
from ketting_server.live.endings import end_set_aside
from ketting_server.live.house import House
from ketting_server.rooms.views import brief_page
from ketting_server.sessions.call import Call, unavailable
from ketting_server.sessions.routes import Handled, Order, Route, Routes
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store import chat
from ketting_server.store.store import Store

_HOUSE_START_SECONDS = 180  # the first start compiles the engine


class RoomHandlers:
    def __init__(
        self,
        store: Store,
        router: RoomRouter,
        subscriptions: Subscriptions,
        house: House,
        archive: Archive,
        hooks: Sequence[Hooks],
    ) -> None:
        self._store = store
        self._router = router
        self._subscriptions = subscriptions
        self._house = house
        self._archive = archive
        self._hooks = hooks
        self.routes: Routes = {
            **dict.fromkeys((wire.Move, wire.Answer, wire.Draft), Route(router.route, Order.PLAY)),
            **dict.fromkeys(
                (wire.Resign, wire.Start, wire.Kick, wire.Readmit, wire.SetChat),
                Route(router.route),
            ),
            **dict.fromkeys((wire.Stop, wire.EndRound, wire.NextRound), Route(router.route)),
            wire.Join: Route(self._join, Order.SEAT),
            wire.Leave: Route(self._leave, Order.SEAT),
            wire.AddBot: Route(self._add_bot),
            wire.Watch: Route(router.route, Order.SEAT),
            wire.Unwatch: Route(self._unwatch),
            wire.History: Route(self._history, Order.READ),
            wire.EndRoom: Route(self._end_room),
        }

    async def _join(self, call: Call, request: wire.Join) -> None:
        if request.room not in call.session.seats:
            await self._router.check_room_count(call, request.room)
        await self._router.find_and_route(call, request)

    def _leave(self, call: Call, request: wire.Leave) -> Handled:
        call.leaves = True
        return self._router.route(call, request)

    async def _add_bot(self, call: Call, request: wire.AddBot) -> None:
        self._router.check_house(call, 0)
        self._router.check_level(request.level)
        try:
            await asyncio.wait_for(self._house.wait_for(request.level), _HOUSE_START_SECONDS)
        except TimeoutError:
            raise unavailable("the house bots have not started") from None
        await self._router.find_and_route(call, request)

    async def _end_room(self, call: Call, request: wire.EndRoom) -> wire.Ok | None:
        if await self._store.journal.write(end_set_aside, self._hooks, request.room):
            return wire.Ok(request.room)
        await self._router.find_and_route(call, request)
        return None

    async def _unwatch(self, call: Call, request: wire.Unwatch) -> wire.Ok:
        await self._store.journal.stored()  # a snapshot that is still on its way would undo this
        self._subscriptions.remove(call.session, request.room)
        return wire.Ok(request.room)

    async def _history(self, call: Call, request: wire.History) -> wire.Events:
        await self._store.journal.stored()
        if request.brief:
            replay, digest = await self._archive.digest(request.room)
            page = brief_page(replay.room, digest.brief_history(request.after), request.states)
        else:
            page = await self._archive.history(
                request.room, request.after, request.states, call.thing.is_sealed
            )
        await self._hide_chat(page, call.player.name, call.thing.removed)
        return page

    async def _hide_chat(self, page: wire.Events, reader: str, removed: Collection[str]) -> None:
        """Empty the lines that are hidden from a reader. They stay, so that `seq` still adds up."""
        if lines := [event for event in page.events if isinstance(event, wire.Said)]:
            speakers = {line.name for line in lines}
            hidden = await self._store.reader.read(chat.hidden, page.room, speakers, reader)
            for line in lines:
                if line.name in hidden or line.name in removed:
                    line.text = ""
