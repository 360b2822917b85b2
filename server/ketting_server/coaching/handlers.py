"""The engine as a coach in rooms: reviews, hints, takebacks and playing on from a position."""

import asyncio

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting_server.archive.archive import Archive
from ketting_server.coaching import rules
from ketting_server.coaching.live.coach import Coach, Played
from ketting_server.coaching.live.engine import Engine
from ketting_server.coaching.queries import OF_ROOMS, Subject
from ketting_server.handlers.routing import RoomRouter
from ketting_server.rooms.line import Line
from ketting_server.rooms.room import Room
from ketting_server.sessions.call import Call, unavailable
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.store import Store

_HINT_SECONDS = 60


class CoachingHandlers:
    def __init__(
        self,
        store: Store,
        archive: Archive,
        router: RoomRouter,
        analysis: Engine,
        coach: Coach,
    ) -> None:
        self._store = store
        self._archive = archive
        self._router = router
        self._analysis = analysis
        self._coach = coach
        self.routes: Routes = {
            wire.GetReview: Route(self._review, Order.READ),
            wire.GetHint: Route(self._hint, Order.READ),
            wire.TakeBack: Route(self._take_back),
            wire.PlayOn: Route(self._play_on),
        }

    async def _review(self, call: Call, request: wire.GetReview) -> wire.Review:
        async def read() -> tuple[int, Played]:
            room, line = await self._read(request.room)
            rules.check_finished(room)
            return len(room.players), line.played

        page = await self._coach.review(Subject(OF_ROOMS, (request.room,)), request.after, read)
        return wire.Review(request.room, page.turns, page.accuracy)

    async def _hint(self, call: Call, request: wire.GetHint) -> wire.Hint:
        self._router.check_house_exists()
        await self._store.journal.stored()
        room = (await self._archive.replay(request.room)).room
        rules.check_help(room, call.player.name)
        game = rules.game_in(room)
        if room.result or game.next != room.seat_of(call.player.name):
            raise Refused(Code.NOT_YOUR_TURN, "a hint is for your own turn")
        try:
            (x, y), chance = await asyncio.wait_for(self._analysis.hint(game), _HINT_SECONDS)
        except TimeoutError:
            raise unavailable("the engine is busy") from None
        return wire.Hint(room.id, game.turn, x, y, chance)

    async def _take_back(self, call: Call, request: wire.TakeBack) -> None:
        room, line = await self._read(request.room)
        step = rules.takeback(room, line.moments, call.player.name, request.turn)
        await self._router.find_and_route(call, step)

    async def _play_on(self, call: Call, request: wire.PlayOn) -> None:
        room, line = await self._read(request.room)
        rules.check_finished(room)
        game, clock = line.positions.get(request.turn), rules.clock_after(room, call.player.name)
        start = rules.real_start(room)
        following = await self._coach.open(call, request, game, room.players, clock, start)
        await self._router.find_and_route(call, wire.Watch(following))

    async def _read(self, id_: str) -> tuple[Room, Line]:
        def observe(room: Room, event: wire.Event) -> None:
            line.take(room, event)
            rules.check_length(len(line.played))

        line = Line()
        await self._store.journal.stored()
        return (await self._archive.replay(id_, observe)).room, line
