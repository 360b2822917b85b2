"""Matchmaking, for the connections of this node."""

import secrets

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting_server.availability import Availability
from ketting_server.handlers.routing import RoomRouter
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.periodic import Periodic
from ketting_server.rooms.games import check_settings
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Route, Routes
from ketting_server.sessions.session import Access, Session
from ketting_server.store import queue
from ketting_server.store.queue import Pool
from ketting_server.store.store import Store
from ketting_server.transactions.matchmaking import match


class MatchmakingHandlers:
    def __init__(
        self,
        store: Store,
        availability: Availability,
        registry: Registry,
        router: RoomRouter,
        broadcast: Broadcast,
    ) -> None:
        self._store = store
        self._availability = availability
        self._registry = registry
        self._router = router
        self._broadcast = broadcast
        self._tickets: dict[Session, dict[Pool, str]] = {}
        self._holders: dict[str, tuple[Session, Pool]] = {}
        self.matching = Periodic(0.5, self._match)
        broadcast.listen(Topic.QUEUE, self.matching.run_soon)
        store.journal.on_fenced.append(self._disconnect_all)
        self.routes: Routes = {
            wire.Queue: Route(Access.PLAYER, self._queue),
            wire.Unqueue: Route(Access.PLAYER, self._unqueue),
        }

    async def _queue(self, call: Call, request: wire.Queue) -> wire.Ok:
        check_settings(request.game, {"seats": request.seats})
        await self._router.check_room_count(call)
        session, pool = call.session, (request.game, request.seats)
        if session.is_open:
            if session not in self._tickets:
                session.on_close.append(self._forget)
            id_ = self._tickets.setdefault(session, {}).setdefault(pool, secrets.token_hex(8))
            self._holders[id_] = session, pool
            await self._store.journal.write(
                queue.add, self._store.journal.node, id_, call.player, request
            )
            self.matching.run_soon()
        return wire.Ok()

    async def _unqueue(self, call: Call, request: wire.Unqueue) -> wire.Ok:
        id_ = self._tickets.get(call.session, {}).get((request.game, request.seats))
        if id_ is not None:
            removed = await self._store.journal.write(queue.remove, [id_], unless_matched=True)
            if removed:
                self._take_ticket(id_)
        return wire.Ok()

    async def _match(self) -> None:
        if not (self._holders and self._availability.holds()):
            return
        pools = {pool for _, pool in self._holders.values()}
        if opened := await self._store.journal.write(match, self._store.journal.node, pools):
            await self._registry.adopt(opened)
            self._broadcast.signal(Topic.QUEUE)
        if matched := await self._store.reader.read(queue.matched, self._store.journal.node):
            self._store.journal.write(queue.remove, list(matched))
            for id_, room in matched.items():
                if session := self._take_ticket(id_):
                    session.summon(room)

    def _take_ticket(self, id_: str) -> Session | None:
        if id_ not in self._holders:
            return None
        session, pool = self._holders.pop(id_)
        del self._tickets[session][pool]
        return session

    def _forget(self, session: Session) -> None:
        if ids := list(self._tickets.pop(session).values()):
            for id_ in ids:
                del self._holders[id_]
            self._store.journal.write(queue.remove, ids)

    def _disconnect_all(self) -> None:
        """The tickets went with the lease. A client that reconnects queues again."""
        for session in {session for session, _ in self._holders.values()}:
            session.close(CloseCode.SERVICE_RESTART, "the queue was lost")
