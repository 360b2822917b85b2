"""Opening rooms, and the lists that need no room."""

import secrets

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting.protocol.names import house_level
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.list_watchers import ListWatchers
from ketting_server.handlers.routing import RoomRouter
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.registry import Registry
from ketting_server.rooms.games import check_game, check_settings
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.sessions.session import Access
from ketting_server.store import listings, players, rooms
from ketting_server.store.database import Database
from ketting_server.store.ids import creation_key
from ketting_server.store.store import Store
from ketting_server.transactions.rooms import check_stored_rooms, open_own_room


class LobbyHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        registry: Registry,
        router: RoomRouter,
        broadcast: Broadcast,
        compute: FairThread,
    ) -> None:
        self._store = store
        self._registry = registry
        self._router = router
        self._broadcast = broadcast
        self._compute = compute
        self._limits = limits
        self.watchers = ListWatchers(broadcast)
        self.routes: Routes = {
            wire.Create: Route(Access.PLAYER, self._create),
            wire.Rematch: Route(Access.PLAYER, self._rematch),
            wire.List: Route(Access.VISITOR, self._list, Order.READ),
            wire.ListAll: Route(Access.OPERATOR, self._list, Order.READ),
            wire.Recent: Route(Access.VISITOR, self._recent, Order.READ),
        }

    async def _create(self, call: Call, request: wire.Create) -> None:
        player = call.player
        key = creation_key("room", player.name, request.key or secrets.token_hex())
        room = request.key and await self._find(key)
        if not room:
            await self._router.check_new_room(call)
            # Checking a large board or a list of puzzles takes a while.
            settings = await self._compute.run(check_settings, request.game, request.settings)
            opened = Opened(
                request.game, settings, player.name, request.private, request.auto_start
            )
            room = await self._open(call, key, opened, [player] if request.play else [])
        await self._router.find_and_route(call, wire.Watch(room))

    async def _rematch(self, call: Call, request: wire.Rematch) -> None:
        self._router.check_guess(call, request.room)
        name = call.player.name
        found = await self._registry.find(request.room)
        if isinstance(found, str) or not (found.room.result and found.room.match):
            raise Refused(Code.NOT_ALLOWED, "a rematch follows a game that has been played out")
        if found.room.is_class_of(name):
            await self._teach_again(call, request, found.room)
            return
        if not found.room.seat_of(name):
            raise Refused(Code.NOT_SEATED, "only the players of a game can ask for a rematch")
        if request.game is not None or request.settings is not None:
            raise Refused(Code.NOT_HOST, "only the host of a class can choose what it plays next")
        key = creation_key("rematch", request.room)
        if room := await self._find_class(request.room) or await self._find(key):
            await self._router.check_room_count(call, room)
        else:
            room = await self._open_rematch(call, key, found.room)
        await self._router.find_and_route(call, wire.Join(room))
        await self._store.journal.stored()
        if room in await self._store.reader.read(rooms.seated_in, name):
            self._broadcast.notify(wire.RematchOffered(request.room, name))

    async def _teach_again(self, call: Call, request: wire.Rematch, old: Room) -> None:
        """The host starts the next room, since a class is never sure to be complete."""
        host = call.player
        if not (room := await self._find_class(old.id)):
            game, settings = request.game or old.opened.game, request.settings
            given = old.opened.settings if settings is None else settings
            settings = await self._compute.run(check_settings, game, given)
            opened = Opened(game, settings, host.name, old.opened.private, auto_start=False)
            seated = [host] if old.seat_of(host.name) else []
            room = await self._open(call, creation_key("class", old.id), opened, seated)
        await self._router.find_and_route(call, wire.Watch(room))
        self._broadcast.notify(wire.RematchOffered(old.id, host.name))

    async def _find_class(self, old: str) -> str | None:
        return await self._find(creation_key("class", old))

    async def _find(self, key: str) -> str | None:
        return await self._store.reader.read(rooms.find_created, key)

    async def _open_rematch(self, call: Call, key: str, old: Room) -> str:
        await self._router.check_new_room(call)
        if house := [player for player in old.players if house_level(player.name)]:
            self._router.check_house(call, len(house))
        first, *others = (player.name for player in old.players)
        opened = Opened(
            old.opened.game,
            old.opened.settings | {"seats": len(old.players)},
            host=call.player.name,
            private=old.opened.private,
            lineup=(*others, first),
        )
        return await self._open(call, key, opened, house)

    async def _open(self, call: Call, key: str, opened: Opened, seated: list[Player]) -> str:
        journal, limits = self._store.journal, self._limits
        await self._store.reader.read(check_stored_rooms, call.player.name, limits)
        return await journal.write(open_own_room, journal.node, key, opened, seated, limits)

    async def _list(self, call: Call, request: wire.List) -> wire.Rooms:
        await self._store.journal.stored()
        if request.game is not None:
            check_game(request.game, Code.BAD_MESSAGE)
        if request.notify:  # before the read, so that no change falls between the two
            self.watchers.add(call.session)
        private_too = isinstance(request, wire.ListAll)
        return await self._store.archive.read(
            listings.rooms, request.game, request.status, request.after, private_too
        )

    async def _recent(self, call: Call, request: wire.Recent) -> wire.Rooms:
        def recent(db: Database) -> wire.Rooms:
            name = players.get(db, request.name).name
            return listings.recent(db, name, request.game, request.after)

        await self._store.journal.stored()
        if request.game is not None:
            check_game(request.game, Code.BAD_MESSAGE)
        return await self._store.archive.read(recent)
