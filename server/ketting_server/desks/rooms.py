"""Requests about one room: finding it, wherever it runs."""

import asyncio

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.requests import RoomRequest
from ketting.text import quoted
from ketting_server.allowance import Allowance, too_many
from ketting_server.limits import within
from ketting_server.live.owner import no_room
from ketting_server.node import Node
from ketting_server.sessions.call import Call, Summons, unavailable
from ketting_server.sessions.routes import Access, Outcome, Route, Routes
from ketting_server.store import ids, rooms

_HOUSE_START_SECONDS = 180  # the first start compiles the engine


class RoomDesk:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._chat = Allowance(node.limits.chat_per_minute, 60, node.limits.chat_per_minute // 3)
        self.routes: Routes = {
            **dict.fromkeys(
                (wire.Move, wire.Answer, wire.Resign), Route(Access.PLAYER, self.route)
            ),
            **dict.fromkeys(
                (wire.Start, wire.Kick, wire.SetChat), Route(Access.PLAYER, self._route_if_known)
            ),
            wire.Join: Route(Access.PLAYER, self._join),
            wire.Leave: Route(Access.PLAYER, self._leave),
            wire.Say: Route(Access.PLAYER, self._say),
            wire.AddBot: Route(Access.PLAYER, self._add_bot),
            wire.Watch: Route(Access.VISITOR, self._route_if_known),
            wire.Unwatch: Route(Access.VISITOR, self._unwatch),
            wire.History: Route(Access.VISITOR, self._history),
            wire.EndRoom: Route(Access.OPERATOR, self.route),
        }

    def route(self, call: Call, request: RoomRequest) -> Outcome:
        """Hand a request to its room, which replies."""
        node = self._node
        if live := node.owner.rooms.get(request.room):
            live.perform(call, request)
            return None
        if owner := node.peers.owner_of(request.room):
            return node.peers.forward(owner, call, request)
        return self.find_and_route(call, request)

    async def find_and_route(self, call: Call, request: RoomRequest) -> None:
        found = await self._node.owner.find(request.room)
        if isinstance(found, str):
            await self._node.peers.forward(found, call, request)
        else:
            found.perform(call, request)

    async def check_room_count(self, call: Call, room: str | None = None) -> None:
        if room is None and not within(len(self._node.owner.rooms), self._node.limits.rooms):
            raise too_many(f"the server is full, at {self._node.limits.rooms} unfinished rooms")
        if most := self._node.limits.rooms_per_player:
            await self._node.journal.stored()
            held = await self._node.reader.read(rooms.held_by, call.player.name)
            if room not in held and len(held) >= most:
                raise too_many(f"you are in {most} unfinished rooms; finish or leave one first")

    def check_guess(self, call: Call, room: str) -> None:
        """An address that keeps naming unknown rooms can reach no new private one for a while."""
        session = call.session
        if len(room) == ids.PUBLIC_LENGTH:  # no secret, and the address may be a whole class
            return
        if not (room in session.rooms or room in session.seats or isinstance(call, Summons)):
            session.check_guesses()

    def check_house(self, seats: int) -> None:
        house = self._node.house
        if not house.levels:
            raise Refused(Code.NOT_ALLOWED, "this server has no house bots")
        if not within(house.seats_taken + seats - 1, self._node.limits.house_seats):
            raise too_many("all house bots are busy")

    def _route_if_known(self, call: Call, request: RoomRequest) -> Outcome:
        self.check_guess(call, request.room)
        return self.route(call, request)

    async def _join(self, call: Call, request: wire.Join) -> None:
        self.check_guess(call, request.room)
        if request.room not in call.session.seats:
            await self.check_room_count(call, request.room)
        await self.find_and_route(call, request)

    def _leave(self, call: Call, request: wire.Leave) -> Outcome:
        call.leaves = True
        return self._route_if_known(call, request)

    def _say(self, call: Call, request: wire.Say) -> Outcome:
        self._chat.take(call.player.name, self._node.loop.time(), "chat lines")
        return self._route_if_known(call, request)

    async def _add_bot(self, call: Call, request: wire.AddBot) -> None:
        self.check_guess(call, request.room)
        self.check_house(1)
        house = self._node.house
        if request.level not in house.levels:
            cause = f"there is no level {quoted(request.level)}; try {', '.join(house.levels)}"
            raise Refused(Code.BAD_SETTINGS, cause)
        try:
            await asyncio.wait_for(house.wait_for(request.level), _HOUSE_START_SECONDS)
        except TimeoutError:
            raise unavailable("the house bots have not started") from None
        await self.find_and_route(call, request)

    async def _unwatch(self, call: Call, request: wire.Unwatch) -> wire.Ok:
        await self._node.journal.stored()  # a snapshot that is still on its way would undo this
        if request.room not in call.session.rooms:
            self.check_guess(call, request.room)
            await self._node.owner.find(request.room)
        self._node.audiences.dismiss(call.session, request.room)
        return wire.Ok(request.room)

    async def _history(self, call: Call, request: wire.History) -> wire.Events:
        self.check_guess(call, request.room)
        await self._node.journal.stored()
        page = await self._node.archive.read(
            rooms.history, request.room, request.after, request.states
        )
        if page is None:
            raise no_room(request.room)
        return page
