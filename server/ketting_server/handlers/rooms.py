"""Requests about one room."""

import asyncio

from ketting import protocol as wire
from ketting.protocol.requests import RoomRequest
from ketting_server.archive import Archive
from ketting_server.handlers.routing import RoomRouter
from ketting_server.live.house import House
from ketting_server.live.registry import Registry
from ketting_server.sessions.call import Call, unavailable
from ketting_server.sessions.routes import Order, Outcome, Route, Routes
from ketting_server.sessions.session import Access
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store import chat
from ketting_server.store.store import Store
from ketting_server.transactions.endings import end_set_aside

_HOUSE_START_SECONDS = 180  # the first start compiles the engine


class RoomHandlers:
    def __init__(
        self,
        store: Store,
        registry: Registry,
        router: RoomRouter,
        subscriptions: Subscriptions,
        house: House,
        archive: Archive,
    ) -> None:
        self._store = store
        self._registry = registry
        self._router = router
        self._subscriptions = subscriptions
        self._house = house
        self._archive = archive
        self.routes: Routes = {
            **dict.fromkeys(
                (wire.Move, wire.Answer), Route(Access.PLAYER, router.route, Order.PLAY)
            ),
            wire.Resign: Route(Access.PLAYER, router.route),
            **dict.fromkeys(
                (wire.Start, wire.Kick, wire.SetChat, wire.Stop, wire.EndRound, wire.NextRound),
                Route(Access.PLAYER, self._route_if_known),
            ),
            wire.Join: Route(Access.PLAYER, self._join, Order.SEAT),
            wire.Leave: Route(Access.PLAYER, self._leave, Order.SEAT),
            wire.AddBot: Route(Access.PLAYER, self._add_bot),
            wire.Watch: Route(Access.VISITOR, self._route_if_known, Order.SEAT),
            wire.Unwatch: Route(Access.VISITOR, self._unwatch),
            wire.History: Route(Access.VISITOR, self._history, Order.READ),
            wire.EndRoom: Route(Access.OPERATOR, self._end_room),
        }

    def _route_if_known(self, call: Call, request: RoomRequest) -> Outcome:
        self._router.check_guess(call, request.room)
        return self._router.route(call, request)

    async def _join(self, call: Call, request: wire.Join) -> None:
        self._router.check_guess(call, request.room)
        if request.room not in call.session.seats:
            await self._router.check_room_count(call, request.room)
        await self._router.find_and_route(call, request)

    def _leave(self, call: Call, request: wire.Leave) -> Outcome:
        call.leaves = True
        return self._route_if_known(call, request)

    async def _add_bot(self, call: Call, request: wire.AddBot) -> None:
        self._router.check_guess(call, request.room)
        self._router.check_house(call, 0)
        self._router.check_level(request.level)
        try:
            await asyncio.wait_for(self._house.wait_for(request.level), _HOUSE_START_SECONDS)
        except TimeoutError:
            raise unavailable("the house bots have not started") from None
        await self._router.find_and_route(call, request)

    async def _end_room(self, call: Call, request: wire.EndRoom) -> wire.Ok | None:
        if await self._store.journal.write(end_set_aside, request.room):
            return wire.Ok(request.room)
        await self._router.find_and_route(call, request)
        return None

    async def _unwatch(self, call: Call, request: wire.Unwatch) -> wire.Ok:
        await self._store.journal.stored()  # a snapshot that is still on its way would undo this
        if request.room not in call.session.rooms:
            self._router.check_guess(call, request.room)
            await self._registry.find(request.room)
        self._subscriptions.remove(call.session, request.room)
        return wire.Ok(request.room)

    async def _history(self, call: Call, request: wire.History) -> wire.Events:
        self._router.check_guess(call, request.room)
        await self._store.journal.stored()
        page = await self._archive.history(request.room, request.after, request.states)
        await self._hide_chat(page)
        return page

    async def _hide_chat(self, page: wire.Events) -> None:
        """A hidden line stays as an empty one, so that `seq` still adds up."""
        if lines := [event for event in page.events if isinstance(event, wire.Said)]:
            speakers = {line.name for line in lines}
            hidden = await self._store.reader.read(chat.hidden, page.room, speakers)
            for line in lines:
                if line.name in hidden:
                    line.text = ""
