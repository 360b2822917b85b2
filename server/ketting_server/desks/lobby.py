"""Opening rooms, and the lists that need no room."""

import asyncio
import secrets

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting.protocol.names import house_level
from ketting.text import quoted
from ketting_server.allowance import Allowance
from ketting_server.desks.rooms import RoomDesk
from ketting_server.node import Node
from ketting_server.rooms.games import GAMES, check_settings
from ketting_server.rooms.records import Opened
from ketting_server.rooms.room import Room
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Access, Route, Routes
from ketting_server.store import listings, players, ratings, rooms
from ketting_server.store.database import Database
from ketting_server.store.ids import creation_key


class Lobby:
    def __init__(self, node: Node, desk: RoomDesk) -> None:
        self._node = node
        self._desk = desk
        self._new_rooms = Allowance(node.limits.new_rooms_per_minute, 60)
        self.routes: Routes = {
            wire.Create: Route(Access.PLAYER, self._create),
            wire.Rematch: Route(Access.PLAYER, self._rematch),
            wire.List: Route(Access.VISITOR, self._list),
            wire.ListAll: Route(Access.OPERATOR, self._list),
            wire.Leaderboard: Route(Access.VISITOR, self._leaderboard),
            wire.Recent: Route(Access.VISITOR, self._recent),
        }

    async def _create(self, call: Call, request: wire.Create) -> None:
        player = call.player
        key = creation_key("room", player.name, request.key or secrets.token_hex())
        room = request.key and await self._node.reader.read(rooms.find_created, key)
        if not room:
            # Checking a large board or a list of puzzles takes a while.
            settings = await asyncio.to_thread(check_settings, request.game, request.settings)
            opened = Opened(
                request.game, settings, player.name, request.private, request.auto_start
            )
            room = await self._open(call, key, opened, [player] if request.play else [])
        await self._desk.find_and_route(call, wire.Watch(room))

    async def _rematch(self, call: Call, request: wire.Rematch) -> None:
        self._desk.check_guess(call, request.room)
        node, name = self._node, call.player.name
        found = await node.owner.find(request.room)
        if isinstance(found, str) or not (found.room.result and found.room.match):
            raise Refused(Code.NOT_ALLOWED, "a rematch follows a game that has been played out")
        if not found.room.seat_of(name):
            raise Refused(Code.NOT_SEATED, "only the players of a game can ask for a rematch")
        key = creation_key("rematch", request.room)
        if room := await node.reader.read(rooms.find_created, key):
            await self._desk.check_room_count(call, room)
        else:
            room = await self._open_rematch(call, key, found.room)
        await self._desk.find_and_route(call, wire.Join(room))
        await node.journal.stored()
        if room in await node.reader.read(rooms.seated_in, name):
            node.announce(wire.RematchOffered(request.room, name))

    async def _open_rematch(self, call: Call, key: str, old: Room) -> str:
        if house := [player for player in old.players if house_level(player.name)]:
            self._desk.check_house(len(house))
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
        node = self._node
        await self._desk.check_room_count(call)
        self._new_rooms.take(call.session.address, node.loop.time(), "new rooms from your address")
        return await node.journal.write(rooms.create, node.id, key, opened, seated)

    async def _list(self, call: Call, request: wire.List) -> wire.Rooms:
        await self._node.journal.stored()
        _check_game(request.game)
        private_too = isinstance(request, wire.ListAll)
        return await self._node.reader.read(
            listings.rooms, request.game, request.status, request.after, private_too
        )

    async def _leaderboard(self, call: Call, request: wire.Leaderboard) -> wire.Ratings:
        await self._node.journal.stored()
        _check_game(request.game)
        return await self._node.reader.read(ratings.leaderboard, request.game, request.after)

    async def _recent(self, call: Call, request: wire.Recent) -> wire.Rooms:
        def recent(db: Database) -> wire.Rooms:
            name = players.get(db, request.name).name
            return listings.recent(db, name, request.game, request.after)

        await self._node.journal.stored()
        _check_game(request.game)
        return await self._node.reader.read(recent)


def _check_game(game: str | None) -> None:
    if game is not None and game not in GAMES:
        raise Refused(Code.BAD_MESSAGE, f"there is no game {quoted(game)}; try {', '.join(GAMES)}")
