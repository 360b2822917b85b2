"""Opening rooms, and the lists that need no room."""

from ketting import protocol as wire
from ketting.protocol import Code, Player
from ketting_server import access
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.list_watchers import ListWatchers
from ketting_server.handlers.listed_turns import ListedTurns
from ketting_server.handlers.routing import RoomRouter
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.new_rooms import check_stored_rooms, open_own_room
from ketting_server.rooms.games import check_game, check_settings
from ketting_server.rooms.opening import as_asked
from ketting_server.rooms.records import Opened
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store import listings, players, rooms
from ketting_server.store.database import Database, now_ms
from ketting_server.store.ids import request_key
from ketting_server.store.store import Store


class LobbyHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        router: RoomRouter,
        broadcast: Broadcast,
        compute: FairThread,
        turns: ListedTurns,
    ) -> None:
        self._turns = turns
        self._store = store
        self._router = router
        self._compute = compute
        self._limits = limits
        self.watchers = ListWatchers(broadcast)
        self.routes: Routes = {
            wire.Create: Route(self._create),
            wire.List: Route(self._list, Order.READ),
            wire.ListAll: Route(self._list, Order.READ),
            wire.Recent: Route(self._recent, Order.READ),
        }

    async def _create(self, call: Call, request: wire.Create) -> None:
        player = call.player
        key = request_key("room", player.name, request.key, request.group)
        room = request.key and await self._store.reader.read(rooms.find_own, key, player.name)
        if not room:
            await self._router.check_new_room(call)
            # Checking a large board or a list of puzzles takes a while.
            settings = await self._compute.run(check_settings, request.game, request.settings)
            opened = as_asked(request, settings, player.name)
            room = await self.open(call, key, opened, [player] if request.play else [])
        await self._router.find_and_route(call, wire.Watch(room))

    async def open(self, call: Call, key: str, opened: Opened, seated: list[Player]) -> str:
        journal, limits = self._store.journal, self._limits
        await self._store.reader.read(check_stored_rooms, call.player.name, limits)
        return await journal.write(open_own_room, journal.node, key, opened, seated, limits)

    async def _list(self, call: Call, request: wire.List) -> wire.Rooms:
        await self._store.journal.stored()
        if request.game is not None:
            check_game(request.game, Code.BAD_MESSAGE)
        if request.notify:  # before the read, so that no change falls between the two
            self.watchers.add(call.session, *[call.player.name] * request.mine)
        page = await self._page(call, request)
        await self._turns.fill_in(page.rooms)
        if any(each.deadline for each in page.rooms):
            page.now = now_ms()
        return page

    async def _page(self, call: Call, request: wire.List) -> wire.Rooms:
        if request.mine:
            if not call.player.name:
                raise access.hello_first()
            return await self._store.slow_reader.read(listings.mine, call.player.name, request)
        unlisted_too = isinstance(request, wire.ListAll)
        page = await self._store.slow_reader.read(
            listings.rooms, request.game, request.status, request.after, unlisted_too
        )
        name = call.player.name
        return wire.Rooms([it for it in page.rooms if access.may_list(name, it)], page.next)

    async def _recent(self, call: Call, request: wire.Recent) -> wire.Rooms:
        def recent(db: Database) -> wire.Rooms:
            name = players.get(db, request.name).name
            return listings.recent(db, name, request.game, request.after)

        await self._store.journal.stored()
        if request.game is not None:
            check_game(request.game, Code.BAD_MESSAGE)
        return await self._store.slow_reader.read(recent)
