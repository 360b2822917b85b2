"""Sending and declining a challenge. `join` accepts one."""

from random import SystemRandom

from ketting import protocol as wire
from ketting.protocol.challenges import Challenge, Challenged, Decline
from ketting_server.challenges import transactions
from ketting_server.challenges.rules import challenge_room
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.routing import RoomRouter
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.new_rooms import check_stored_rooms
from ketting_server.live.peers import Topic
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store import listings, players, rooms
from ketting_server.store.database import Database
from ketting_server.store.ids import request_key
from ketting_server.store.store import Store
from ketting_server.tasks import spawn


class ChallengeHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        router: RoomRouter,
        broadcast: Broadcast,
        compute: FairThread,
        sessions: set[Session],
    ) -> None:
        self._limits = limits
        self._store = store
        self._router = router
        self._broadcast = broadcast
        self._compute = compute
        self._sessions = sessions
        broadcast.listen(Topic.CHALLENGE, lambda room: spawn(self._tell_the_invited(room)))
        self.routes: Routes = {Challenge: Route(self._challenge), Decline: Route(router.route)}

    async def _challenge(self, call: Call, request: Challenge) -> None:
        key = request_key("challenge", call.player.name, request.key)
        room = request.key and await self._store.reader.read(rooms.find_own, key, call.player.name)
        if not room:
            room = await self._open(call, request, key)
            self._broadcast.signal(Topic.CHALLENGE, room)
        await self._router.find_and_route(call, wire.Watch(room))

    async def _open(self, call: Call, request: Challenge, key: str) -> str:
        limits, journal, sender = self._limits, self._store.journal, call.player

        def look_up(db: Database) -> list[str]:
            check_stored_rooms(db, sender.name, limits)
            return [players.get(db, name).name for name in (sender.name, *request.names)]

        await self._router.check_new_room(call)
        names, lot = await self._store.reader.read(look_up), SystemRandom()
        opened = await self._compute.run(challenge_room, request, names, limits.challenge_ms, lot)
        return await journal.write(transactions.send, journal.node, key, opened, sender, limits)

    async def _tell_the_invited(self, id_: str) -> None:
        if (room := await self._store.reader.read(listings.summary, id_)) and not room.result:
            notice = Challenged(id_, room.host, room.game, room.settings, room.rated)
            for session in [each for each in self._sessions if each.player.name in room.invited]:
                session.send(notice)
