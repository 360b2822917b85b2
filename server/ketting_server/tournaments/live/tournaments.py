"""The tournaments that this node keeps going: those with followers here, or with news.

One that nobody is connected to stands still once the games under way have ended, unless it is
slow. Every node keeps a slow one going until it *rests*, with nothing to do before its next change.
"""

from contextlib import suppress
from time import monotonic

from ketting_server.limits import Limits, within
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.periodic import Periodic
from ketting_server.rate_limit import too_many
from ketting_server.sessions.session import Session
from ketting_server.store.damage import Damaged, report
from ketting_server.store.database import now_ms
from ketting_server.store.store import Store
from ketting_server.tasks import spawn
from ketting_server.tournaments.live.director import Director
from ketting_server.tournaments.live.tournament import LiveTournament
from ketting_server.tournaments.queries import tournaments as stored
from ketting_server.tournaments.transactions import organising

_MAX_FOLLOWED = 20
_KEPT_SECONDS = 10  # the standings of a tournament without followers


class LiveTournaments:
    def __init__(
        self, limits: Limits, store: Store, director: Director, broadcast: Broadcast
    ) -> None:
        self.checking = Periodic(1.0, self._check)
        self._limits = limits
        self._store = store
        self._director = director
        self._broadcast = broadcast
        self._live: dict[str, LiveTournament] = {}
        self._followed: dict[Session, set[str]] = {}
        broadcast.listen(Topic.TOURNAMENT, self._tell_followers)
        broadcast.listen(Topic.AGENDA, self._go_on)
        broadcast.listen(Topic.OUSTED, self._oust)

    async def current(self, code: str) -> LiveTournament:
        """The tournament, once it has done what is due and its standings are up to date."""
        organiser, version = await self._store.reader.read(stored.organiser_and_version, code)
        live = self._get(code, organiser)
        await live.reach(version)
        return live

    def check_place_for(self, session: Session, code: str | None = None) -> None:
        followed = {
            each for each in self._followed.get(session, ()) if self._follows(session, each)
        }
        if len(followed - {code}) >= _MAX_FOLLOWED:
            raise too_many(f"a connection can follow {_MAX_FOLLOWED} tournaments at once")
        if session in self._followed:
            self._followed[session] = followed

    def check_place_for_spectator(self, session: Session, live: LiveTournament) -> None:
        standings, most = live.standings(), self._limits.spectators
        own = [standings.organiser, *standings.co_organisers, *(it.name for it in standings.rows)]
        is_new = session not in live.followers and session.player.name not in own
        if is_new and not within(len(live.followers) - len(own), most):
            raise too_many(f"the tournament already has {most} spectators")

    def follow(self, session: Session, code: str, summon: bool | None) -> None:
        if session not in self._followed:
            self._followed[session] = set()
            session.on_close.append(self._forget)
        self._followed[session].add(code)
        self._live[code].add_follower(session, summon)

    def unfollow(self, session: Session, code: str) -> None:
        if live := self._live.get(code):
            live.followers.pop(session, None)

    def _get(self, code: str, organiser: str) -> LiveTournament:
        if code not in self._live:
            parts = self._store, self._director, self._broadcast
            self._live[code] = LiveTournament(code, organiser, *parts)
        return self._live[code]

    def _follows(self, session: Session, code: str) -> bool:
        return code in self._live and session in self._live[code].followers

    def _forget(self, session: Session) -> None:
        for code in self._followed.pop(session):
            self.unfollow(session, code)

    def _oust(self, key: str) -> None:
        group, _, name = key.partition(" ")
        for live in self._live.values():
            if live.followers and live.standings().group == group:
                for session in [each for each in live.followers if name in ("", each.player.name)]:
                    del live.followers[session]

    def _tell_followers(self, code: str) -> None:
        if (live := self._live.get(code)) and live.followers:
            live.update_soon()

    def _go_on(self, code: str) -> None:
        async def go_on() -> None:
            with suppress(Damaged):  # which is in the log by then
                await self.current(code)
            self._broadcast.signal(Topic.TOURNAMENT, code)

        spawn(go_on())

    async def _check(self) -> None:
        stale = monotonic() - _KEPT_SECONDS
        for code, live in list(self._live.items()):
            if live.is_idle and live.used_at < stale:
                del self._live[code]
        read = self._store.slow_reader.read
        if followed := [code for code, live in self._live.items() if live.followers]:
            for code, version in (await read(stored.versions, followed)).items():
                self._live[code].check(version)
        # A stop has to get done without followers too, also if its node died halfway.
        for code in await read(stored.being_stopped):
            if code not in self._live:
                self._go_on(code)
        for code, organiser, version in await read(stored.restless):
            if (live := self._get(code, organiser)).rests_at(version):
                await self._store.journal.write(stored.let_rest, code, version)
            else:
                live.keep_going(version)
        for code in await read(stored.due_to_start, now_ms()):
            try:
                await self._store.journal.write(organising.start_on_time, code, now_ms())
            except Damaged as damage:
                report(damage)
            else:
                self._go_on(code)
