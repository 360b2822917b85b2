"""Tournaments: organising and entering one, and keeping its followers up to date."""

import asyncio
import secrets
from random import SystemRandom
from time import monotonic

from ketting import protocol as wire
from ketting.protocol import Refused
from ketting.protocol.codec import to_msgpack
from ketting.protocol.requests import TournamentRequest
from ketting_server.contest.planning import draw, make_plan
from ketting_server.contest.tournament import check_organiser
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.live.registry import Registry
from ketting_server.net.frames import Outgoing
from ketting_server.periodic import Periodic
from ketting_server.rate_limit import too_many
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Route, Routes
from ketting_server.sessions.session import Access, Session
from ketting_server.store import tournaments as stored
from ketting_server.store.ids import creation_key
from ketting_server.store.store import Store
from ketting_server.transactions import tournaments

_MAX_FOLLOWED = 20


class TournamentHandlers:
    def __init__(
        self, limits: Limits, store: Store, registry: Registry, broadcast: Broadcast
    ) -> None:
        self._limits = limits
        self._store = store
        self._registry = registry
        self._broadcast = broadcast
        # For each tournament, the version of its standings that each follower has.
        self._followers: dict[str, dict[Session, int]] = {}
        self.refreshing = Periodic(1.0, self._refresh)
        broadcast.listen(Topic.TOURNAMENT, self.refreshing.run_soon)
        self.routes: Routes = {
            wire.CreateTournament: Route(Access.PLAYER, self._create),
            wire.Enter: Route(Access.PLAYER, self._enter),
            wire.Withdraw: Route(Access.PLAYER, self._withdraw),
            wire.StartTournament: Route(Access.PLAYER, self._start),
            wire.StopTournament: Route(Access.PLAYER, self._stop),
            wire.Follow: Route(Access.VISITOR, self._follow),
            wire.Unfollow: Route(Access.VISITOR, self._unfollow),
            wire.Schedule: Route(Access.VISITOR, self._schedule),
        }

    async def _create(self, call: Call, request: wire.CreateTournament) -> None:
        name = call.player.name
        self._check_followed(call.session)
        plan = await asyncio.to_thread(make_plan, request)
        key = creation_key("tournament", name, request.key or secrets.token_hex())
        most = self._limits.tournaments_per_player
        await self._show(
            call, await self._store.journal.write(tournaments.create, key, name, plan, most)
        )

    async def _enter(self, call: Call, request: wire.Enter) -> None:
        await self._check_guess(call, request)
        self._check_followed(call.session, request.tournament)
        await self._store.journal.write(tournaments.enter, request.tournament, call.player)
        self._broadcast.signal(Topic.TOURNAMENT)
        await self._show(call, request.tournament)

    async def _withdraw(self, call: Call, request: wire.Withdraw) -> wire.Ok:
        await self._check_guess(call, request)
        asker = call.player.name
        await self._store.journal.write(
            tournaments.withdraw, request.tournament, asker, request.name or asker
        )
        self._broadcast.signal(Topic.TOURNAMENT)
        return wire.Ok()

    async def _start(self, call: Call, request: wire.StartTournament) -> None:
        await self._check_guess(call, request)
        self._check_followed(call.session, request.tournament)
        opened = None
        while opened is None:  # somebody entered or withdrew during the draw
            tournament = await self._store.reader.read(stored.get, request.tournament)
            check_organiser(tournament, call.player.name)
            fixtures = await asyncio.to_thread(draw, tournament, SystemRandom())
            opened = await self._store.journal.write(
                tournaments.start, self._store.journal.node, tournament, fixtures
            )
        await self._registry.adopt(opened)
        self._broadcast.signal(Topic.TOURNAMENT)
        await self._show(call, request.tournament)

    async def _stop(self, call: Call, request: wire.StopTournament) -> wire.Ok:
        await self._check_guess(call, request)
        await self._store.journal.write(tournaments.stop, request.tournament, call.player.name)
        self._broadcast.signal(Topic.TOURNAMENT)
        return wire.Ok()

    async def _follow(self, call: Call, request: wire.Follow) -> None:
        await self._check_guess(call, request)
        self._check_followed(call.session, request.tournament)
        await self._show(call, request.tournament)

    def _unfollow(self, call: Call, request: wire.Unfollow) -> wire.Ok:
        self._followers.get(request.tournament, {}).pop(call.session, None)
        return wire.Ok()

    async def _schedule(self, call: Call, request: wire.Schedule) -> wire.Fixtures:
        await self._check_guess(call, request)
        return await self._store.reader.read(stored.schedule, request.tournament, request.after)

    async def _check_guess(self, call: Call, request: TournamentRequest) -> None:
        """An address that keeps naming unknown ids can reach only its own for a while."""
        try:
            call.session.check_guesses()
        except Refused:
            if not await self._store.reader.read(
                stored.takes_part, request.tournament, call.player.name
            ):
                raise

    def _check_followed(self, session: Session, code: str | None = None) -> None:
        followed = sum(session in each for key, each in self._followers.items() if key != code)
        if followed >= _MAX_FOLLOWED:
            raise too_many(f"a connection can follow {_MAX_FOLLOWED} tournaments at once")

    async def _show(self, call: Call, code: str) -> None:
        """Reply with the standings, and send later ones too."""
        session = call.session
        version, standings = await self._store.reader.read(tournaments.standings, code)
        call.reply(standings)
        if session.is_open and standings.status != "over":
            if self._forget not in session.on_close:
                session.on_close.append(self._forget)
            self._followers.setdefault(code, {})[session] = version
            _summon(session, standings)
            self.refreshing.run_soon()

    async def _refresh(self) -> None:
        self._followers = {code: each for code, each in self._followers.items() if each}
        if not self._followers:
            return
        reader = self._store.reader
        since = monotonic()
        for code, latest in (await reader.read(stored.versions, [*self._followers])).items():
            if any(version < latest for version in self._followers[code].values()):
                self._push(*await reader.read(tournaments.standings, code))
        # Standings take long to work out for a large field, and must not take the whole server.
        await asyncio.sleep(min(0.02 + 3 * (monotonic() - since), 1))

    def _push(self, version: int, standings: wire.Standings) -> None:
        followers, message = self._followers[standings.tournament], Outgoing(to_msgpack(standings))
        for session in [session for session, seen in followers.items() if seen < version]:
            followers[session] = version
            session.send_encoded(message)
            _summon(session, standings)
        if standings.status == "over":
            followers.clear()

    def _forget(self, session: Session) -> None:
        for followers in self._followers.values():
            followers.pop(session, None)


def _summon(session: Session, standings: wire.Standings) -> None:
    for fixture in standings.playing:
        if session.player.name in fixture.names and fixture.room not in (None, *session.rooms):
            session.summon(str(fixture.room))
