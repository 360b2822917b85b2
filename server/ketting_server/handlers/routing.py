"""Getting a request to its room, wherever that runs, and the limits on the way there."""

from functools import partial
from time import monotonic

from ketting.levels import NO_ENGINE, playable_levels
from ketting.protocol import Code, Refused
from ketting.protocol.names import HOUSE_LEVELS
from ketting.protocol.requests import RoomRequest
from ketting.reasons import Reason
from ketting.text import quoted
from ketting_server.limits import Limits, within
from ketting_server.live.house import House
from ketting_server.live.house_seats import HouseSeats
from ketting_server.live.new_rooms import check_room_count
from ketting_server.live.peers import Peers
from ketting_server.live.registry import Registry
from ketting_server.live.room import LiveRoom
from ketting_server.rate_limit import RateLimit, too_many
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Handled
from ketting_server.store.database import Unavailable
from ketting_server.store.store import Store


class RoomRouter:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        registry: Registry,
        peers: Peers,
        house: House,
        house_seats: HouseSeats,
    ) -> None:
        self._limits = limits
        self._store = store
        self._registry = registry
        self._peers = peers
        self._house = house
        self._house_seats = house_seats
        self._new_rooms = RateLimit(limits.new_rooms_per_minute, 60)

    def route(self, call: Call, request: RoomRequest) -> Handled:
        """Hand a request to its room, which replies."""
        if live := self._registry.rooms.get(request.room):
            live.perform(call, request)
            return None
        if owner := self._peers.owner_of(request.room):
            return self._peers.forward(owner, call, request)
        return self.find_and_route(call, request)

    async def find_and_route(self, call: Call, request: RoomRequest) -> None:
        found = await self._registry.find(request.room)
        if isinstance(found, str):
            await self._peers.forward(found, call, request)
        else:
            await call.session.in_turn(partial(self._perform, found, call, request))

    def _perform(self, live: LiveRoom, call: Call, request: RoomRequest) -> None:
        if not (live.room.result or self._registry.rooms.get(request.room) is live):
            raise Unavailable("the room has moved to another node")
        live.perform(call, request)

    async def check_room_count(self, call: Call, room: str | None = None) -> None:
        if room is None and not within(len(self._registry.rooms), self._limits.rooms):
            raise too_many(Reason.SERVER_FULL(n=self._limits.rooms))
        if self._limits.rooms_per_player:
            await self._store.journal.stored()
            await self._store.reader.read(check_room_count, call.player.name, room, self._limits)

    async def check_new_room(self, call: Call) -> None:
        await self.check_room_count(call)
        self._new_rooms.take(call.address, monotonic(), "new rooms from your address")

    def check_house(self, call: Call, seats: int) -> None:
        """Refuse a new room house bots that can't be had. One that runs counts for itself."""
        self.check_house_exists()
        self._house_seats.check(seats, (call.address, call.player.name))

    def check_house_exists(self) -> None:
        if not self._house.levels:
            raise Refused(Code.NOT_ALLOWED, Reason.NO_HOUSE_BOTS())

    def check_level(self, level: str) -> None:
        if level in HOUSE_LEVELS and level not in playable_levels():
            raise Refused(Code.BAD_SETTINGS, f"on this server, {NO_ENGINE}")
        if level not in self._house.levels:
            cause = f"there is no level {quoted(level)}; try {', '.join(self._house.levels)}"
            raise Refused(Code.BAD_SETTINGS, cause)
