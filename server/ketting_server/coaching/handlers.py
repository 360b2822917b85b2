"""The engine as a coach in rooms: reviews, hints, takebacks and playing on from a position."""

import asyncio

from ketting import protocol as wire
from ketting.chain import Game
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.archive.archive import Archive
from ketting_server.coaching import rules
from ketting_server.coaching.live.coach import Coach, Played
from ketting_server.coaching.live.engine import Engine
from ketting_server.coaching.queries import OF_ROOMS, Subject
from ketting_server.handlers.routing import RoomRouter
from ketting_server.rooms.room import Room
from ketting_server.sessions.call import Call, unavailable
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.ids import creation_key, request_key
from ketting_server.store.store import Store

_HINT_SECONDS = 60
_MOST_ROOMS_BACK = 20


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
            room, turns = await self._read(request.room)
            rules.check_finished(room)
            return len(room.players), turns.played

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
        """Go on from before the last turn in a new room, since a log only grows."""
        name = call.player.name
        room, turns = await self._read(request.room)
        rules.check_help(room, name)
        game, found_in = await self._last_turn(room, turns.played, room.seat_of(name))
        key = creation_key("take back", room.id)
        following = await self._open_from(call, key, room, game, found_in)
        if not room.result:
            await self._router.find_and_route(call.aside(), wire.Stop(room.id))
        await self._router.find_and_route(call, wire.Watch(following))

    async def _play_on(self, call: Call, request: wire.PlayOn) -> None:
        room, turns = await self._read(request.room)
        rules.check_finished(room)
        if not (game := turns.positions.get(request.turn)):
            raise Refused(Code.BAD_MESSAGE, "nobody was to move in that turn")
        key = request_key("play on", call.player.name, request.key)
        following = await self._open_from(call, key, room, game, room.id, request.level)
        await self._router.find_and_route(call, wire.Watch(following))

    async def _read(self, id_: str) -> tuple[Room, rules.TurnCollector]:
        await self._store.journal.stored()
        collector = rules.TurnCollector()
        return (await self._archive.replay(id_, collector)).room, collector

    async def _last_turn(self, room: Room, played: Played, seat: int) -> tuple[Game, str]:
        """The position of a seat's last turn, and the room where that was played."""
        for _ in range(_MOST_ROOMS_BACK):
            if own := [game for game, _ in played if game.next == seat]:
                return own[-1], room.id
            if not room.opened.origin:
                break
            earlier, turn = room.opened.origin
            room, turns = await self._read(earlier)
            played = [each for each in turns.played if each[0].turn < turn]
        raise Refused(Code.NOT_ALLOWED, Reason.NO_MOVE_TO_TAKE_BACK())

    async def _open_from(
        self, call: Call, key: str, room: Room, game: Game, found_in: str, level: str | None = None
    ) -> str:
        clock = rules.clock_after(room, call.player.name)
        return await self._coach.open(call, key, game, room.players, clock, level, found_in)
