"""Organising, entering and following tournaments."""

from contextlib import suppress

from msgspec.structs import replace

from ketting import protocol as wire
from ketting_server.fairness.thread import FairThread
from ketting_server.limits import Limits
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.rosters.rules import check_co_organisers, check_roster
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.damage import Damaged
from ketting_server.store.database import now_ms
from ketting_server.store.ids import request_key
from ketting_server.store.store import Store
from ketting_server.tournaments.live.tournament import LiveTournament
from ketting_server.tournaments.live.tournaments import LiveTournaments
from ketting_server.tournaments.rules import planning
from ketting_server.tournaments.transactions import organising
from ketting_server.tournaments.transactions.steps import schedule


class TournamentHandlers:
    def __init__(
        self,
        limits: Limits,
        store: Store,
        live: LiveTournaments,
        broadcast: Broadcast,
        compute: FairThread,
    ) -> None:
        self._limits = limits
        self._store = store
        self._write = store.journal.write
        self._live = live
        self._broadcast = broadcast
        self._compute = compute
        self.routes: Routes = {
            wire.CreateTournament: Route(self._create),
            wire.ChangeTournament: Route(self._change),
            wire.Enter: Route(self._enter),
            wire.Withdraw: Route(self._withdraw),
            wire.StartTournament: Route(self._start),
            wire.StopTournament: Route(self._stop),
            wire.Follow: Route(self._follow, Order.READ),
            wire.Unfollow: Route(self._unfollow, Order.READ),
            wire.Schedule: Route(self._schedule, Order.READ),
        }

    async def _create(self, call: Call, request: wire.CreateTournament) -> None:
        name, helpers, starts_at = call.player.name, request.co_organisers, request.starts_at
        self._live.check_place_for(call.session)
        check_co_organisers(helpers, "tournament")
        planning.check_start_time(starts_at, now_ms())
        plan = await self._compute.run(planning.make_plan, request)
        key = request_key("tournament", name, request.key, request.group)
        wish = replace(request, roster=await self._compute.run(check_roster, request.roster))
        code = await self._write(organising.create, key, name, plan, self._limits, wish)
        if request.group:
            self._broadcast.signal(Topic.GROUP, request.group)
        self._show(call, await self._live.current(code))

    async def _change(self, call: Call, request: wire.ChangeTournament) -> None:
        self._live.check_place_for(call.session, request.tournament)
        check_co_organisers(request.co_organisers, "tournament")
        planning.check_start_time(request.starts_at, now_ms())
        if request.roster:
            roster = await self._compute.run(check_roster, request.roster)
            request = replace(request, roster=roster)
        await self._write(organising.change, request, self._limits)
        self._show(call, await self._changed(request.tournament))

    async def _enter(self, call: Call, request: wire.Enter) -> None:
        code, player = request.tournament, call.player
        self._live.check_place_for(call.session, request.tournament)
        listed_as = await self._store.slow_reader.read(organising.roster_line, code, player.name)
        await self._write(organising.enter, code, player, listed_as)
        self._broadcast.signal(Topic.ENTRANT, player.name)
        self._show(call, await self._changed(code))

    async def _withdraw(self, call: Call, request: wire.Withdraw) -> wire.Ok:
        code, asker = request.tournament, call.player.name
        await self._write(organising.withdraw, code, asker, request.name or asker, request.for_good)
        self._broadcast.signal(Topic.AGENDA, code)  # any node may have a game of theirs
        return wire.Ok()

    async def _start(self, call: Call, request: wire.StartTournament) -> None:
        self._live.check_place_for(call.session, request.tournament)
        await self._write(organising.start, request.tournament, self._limits)
        self._show(call, await self._changed(request.tournament))

    async def _stop(self, call: Call, request: wire.StopTournament) -> wire.Ok:
        await self._write(organising.stop, request.tournament)
        with suppress(Damaged):
            await self._changed(request.tournament)
        return wire.Ok()

    async def _follow(self, call: Call, request: wire.Follow) -> None:
        self._live.check_place_for(call.session, request.tournament)
        live = await self._live.current(request.tournament)
        self._live.check_place_for_spectator(call.session, live)
        self._show(call, live, request.summon)

    def _unfollow(self, call: Call, request: wire.Unfollow) -> wire.Ok:
        self._live.unfollow(call.session, request.tournament)
        return wire.Ok()

    async def _schedule(self, call: Call, request: wire.Schedule) -> wire.Fixtures:
        return await self._store.slow_reader.read(schedule, request.tournament, request.after)

    async def _changed(self, code: str) -> LiveTournament:
        live = await self._live.current(code)
        self._broadcast.signal(Topic.TOURNAMENT, code)
        return live

    def _show(self, call: Call, live: LiveTournament, summon: bool | None = None) -> None:
        """Reply with the standings, and send later ones too."""
        call.reply(standings := live.standings())
        if call.session.is_open and standings.status != "over":
            self._live.follow(call.session, standings.tournament, summon)
