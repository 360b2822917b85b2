"""Matchmaking, for the connections of this node."""

import asyncio
import math
import secrets
from collections import Counter
from random import SystemRandom
from time import monotonic

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting.games import MAX_RACERS, is_hall
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.availability import Availability
from ketting_server.fairness.share import on_behalf_of
from ketting_server.fairness.thread import FairThread
from ketting_server.handlers.routing import RoomRouter
from ketting_server.limits import Limits, within
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.matchmaking import queries, transactions
from ketting_server.matchmaking.queries import Pool
from ketting_server.matchmaking.rules import Ticket, pair, pause_ms
from ketting_server.periodic import Periodic
from ketting_server.rate_limit import too_many
from ketting_server.rooms.games import check_settings
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store.database import now_ms
from ketting_server.store.store import Store

_SHARE = "", "matchmaking"


class MatchmakingHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        availability: Availability,
        registry: Registry,
        router: RoomRouter,
        broadcast: Broadcast,
        compute: FairThread,
    ) -> None:
        self._limits = limits
        self._store = store
        self._availability = availability
        self._registry = registry
        self._router = router
        self._broadcast = broadcast
        self._compute = compute
        self._tickets: dict[Session, dict[Pool, str]] = {}
        self._holders: dict[str, tuple[Session, Pool]] = {}
        self._counts: Counter[str] = Counter()  # of tickets, by player
        # When this node first saw each ticket. The stored time is by a clock that can be set.
        self._first_seen: dict[str, int] = {}
        self.matching = Periodic(0.5, self._match)
        broadcast.listen(Topic.QUEUE, self.matching.run_soon)
        store.journal.on_fenced.append(self._disconnect_all)
        self.routes: Routes = {
            wire.Queue: Route(self._queue),
            wire.Unqueue: Route(self._unqueue),
        }

    async def _queue(self, call: Call, request: wire.Queue) -> wire.Ok:
        check_settings(request.game, {"seats": request.seats})
        if is_hall(request.seats):
            raise Refused(Code.BAD_SETTINGS, f"a matched game has at most {MAX_RACERS} seats")
        await self._check_pause(call.player.name)
        # With one seat there is nobody to wait for, and this is just a way to open a room.
        await (self._router.check_room_count if request.seats > 1 else self._router.check_new_room)(
            call
        )
        if call.session.is_open:
            id_, journal = (
                self._ticket(call.session, (request.game, request.seats)),
                self._store.journal,
            )
            await journal.write(queries.add, journal.node, id_, call.player, request)
            if id_ not in self._holders:  # the connection ended while that waited for its turn
                await journal.write(queries.remove, [id_])
            self.matching.run_soon()
        return wire.Ok()

    async def _check_pause(self, name: str) -> None:
        if allowed := self._limits.walkouts_per_day:
            await self._store.journal.stored()
            walkouts = await self._store.reader.read(queries.walkouts, name)
            if wait_ms := pause_ms(walkouts, allowed, now_ms()):
                cause = Reason.QUEUE_PAUSED(n=math.ceil(wait_ms / 60_000))
                raise Refused(Code.RATE_LIMITED, cause, wait_ms)

    async def _unqueue(self, call: Call, request: wire.Unqueue) -> wire.Ok:
        id_ = self._tickets.get(call.session, {}).get((request.game, request.seats))
        if id_ is not None:
            removed = await self._store.journal.write(queries.remove, [id_], unless_matched=True)
            if removed:
                self._take_ticket(id_)
        return wire.Ok()

    async def _match(self) -> None:
        if not (self._holders and self._availability.holds()):
            return
        journal, since = self._store.journal, monotonic()
        with on_behalf_of(_SHARE):
            tables = await self._pair()
            seated = [journal.write(transactions.seat, journal.node, *each) for each in tables]
        if opened := list(filter(None, await asyncio.gather(*seated))):
            await self._registry.adopt(opened)
            self._broadcast.signal(Topic.QUEUE)
        if matched := await self._store.reader.read(queries.matched, journal.node):
            journal.write(queries.remove, list(matched))
            for id_, room in matched.items():
                if session := self._take_ticket(id_):
                    session.summon(room)
        # However many are waiting, matching takes at most half of the time.
        await asyncio.sleep(min(monotonic() - since, 0.5))

    async def _pair(self) -> list[tuple[str, list[Ticket]]]:
        """Form tables from the tickets. This is outside the commit, which every move waits for."""
        pools = {pool for _, pool in self._holders.values()}
        waiting = await self._store.slow_reader.read(transactions.waiting, pools)
        now, before = round(1000 * monotonic()), self._first_seen
        seen = self._first_seen = {
            ticket.id: before.get(ticket.id, now) for each in waiting.values() for ticket in each
        }
        tables = []
        for (game, seats), tickets in waiting.items():
            if len(tickets) >= seats:
                timed = [ticket._replace(since=seen[ticket.id]) for ticket in tickets]
                found = await self._compute.run(pair, timed, seats, now, SystemRandom())
                tables += [(game, table) for table in found]
        return tables

    def _ticket(self, session: Session, pool: Pool) -> str:
        """The id of the connection's ticket for this pool, which may be a new one."""
        if id_ := self._tickets.get(session, {}).get(pool):
            return id_
        if not within(self._counts[session.player.name], most := self._limits.queues_per_player):
            raise too_many(f"you are waiting in {most} queues; leave one first")
        if session not in self._tickets:
            session.on_close.append(self._forget)
        id_ = self._tickets.setdefault(session, {})[pool] = secrets.token_hex(8)
        self._holders[id_] = session, pool
        self._counts[session.player.name] += 1
        return id_

    def _take_ticket(self, id_: str) -> Session | None:
        if id_ not in self._holders:
            return None
        session, pool = self._holders.pop(id_)
        del self._tickets[session][pool]
        self._counts[name := session.player.name] -= 1
        if not self._counts[name]:
            del self._counts[name]
        return session

    def _forget(self, session: Session) -> None:
        if ids := list(self._tickets[session].values()):
            for id_ in ids:
                self._take_ticket(id_)
            self._store.journal.write(queries.remove, ids)
        del self._tickets[session]

    def _disconnect_all(self) -> None:
        """Drop those whose tickets went with the lease. A client that reconnects queues again."""
        for session in {session for session, _ in self._holders.values()}:
            session.close(CloseCode.SERVICE_RESTART, "the queue was lost")
