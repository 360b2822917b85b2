"""A tournament that somebody on this node takes an interest in: its progress and its followers."""

import asyncio
import logging
from collections import defaultdict
from dataclasses import dataclass
from time import monotonic

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.protocol import Refused
from ketting.protocol.codec import to_msgpack
from ketting_server import tasks
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.net.frames import Outgoing
from ketting_server.sessions.session import Session
from ketting_server.store.damage import Damaged, report
from ketting_server.store.database import Unavailable
from ketting_server.store.store import Store
from ketting_server.tournaments.live.director import Director, is_at_rest, returning
from ketting_server.tournaments.queries import tournaments as stored
from ketting_server.tournaments.rules.agenda import patience_ms
from ketting_server.tournaments.transactions.steps import Survey, survey

log = logging.getLogger(__name__)

_ACTS_BEFORE_SHOWING = 4  # enough for any one cause, but a busy tournament never runs out of them
_REST_PER_SECOND_OF_WORK = 2
_LONGEST_REST_SECONDS = 1.0
_DAMAGE_RETRY_SECONDS = 5
_LONGEST_RETRY_SECONDS = 60


@dataclass(slots=True)
class _Follower:
    version: int = 0  # of the standings that they have
    summon: bool = True
    is_back: bool = False  # has followed again since missing a game


class LiveTournament:
    """Keeps a tournament up to date. One update runs at a time; all who ask then share the next."""

    def __init__(
        self, code: str, organiser: str, store: Store, director: Director, broadcast: Broadcast
    ) -> None:
        self.followers: dict[Session, _Follower] = {}
        self.used_at = monotonic()
        self._code = code
        self._share = "tournaments", organiser  # together, they get what one address does
        self._store = store
        self._director = director
        self._broadcast = broadcast
        self._shown: Survey | None = None
        self._updating: asyncio.Task[None] | None = None
        self._again = False
        self._rest_until = 0.0
        self._damage: Damaged | None = None
        self._awaited: list[str] = []
        self._awaited_since = 0.0
        self._stuck_at = 0  # a version
        self._stuck_since = self._retry_at = 0.0

    @property
    def is_idle(self) -> bool:
        return not (self.followers or self._updating)

    async def reach(self, version: int) -> None:
        """Wait until the standings are of this version at least."""
        self.used_at = monotonic()
        while self._shown is None or self._shown.tournament.version < version:
            update = self._updating or self._begin_update()
            # Unlike a plain `await`, this also lets `_end_update` run if the task is just done.
            await asyncio.wait([update])
            update.result()

    def standings(self) -> wire.Standings:
        """A copy of the standings, since a reply gets an `id`."""
        assert self._shown
        return replace(self._shown.standings)

    def add_follower(self, session: Session, summon: bool | None) -> None:
        """Add a connection that has just been sent `standings()`. None keeps its earlier wish."""
        assert self._shown
        tournament = self._shown.tournament
        follower = self.followers.setdefault(session, _Follower())
        follower.version = tournament.version
        if summon is not None:
            follower.summon = summon
        self._summon([session])
        if returning(tournament, [session.player.name]):
            follower.is_back = True
            self.update_soon()

    def update_soon(self) -> None:
        if self._updating:
            self._again = True
        else:
            self._begin_update()

    def check(self, version: int) -> None:
        """Update if a signal was lost, a limit has passed or patience has run out."""
        shown = self._shown
        self._note_awaited()
        is_quick = shown and not shown.tournament.plan.is_slow  # a slow one has `keep_going`
        is_due = shown and is_quick and (shown.agenda.has_work or self._is_out_of_patience(shown))
        if not self._updating and (is_due or not shown or shown.tournament.version < version):
            self._begin_update()

    def rests_at(self, version: int) -> bool:
        shown = self._shown
        return shown is not None and shown.tournament.version == version and is_at_rest(shown)

    def keep_going(self, version: int) -> None:
        """Update a slow tournament, ever less often while it is stuck: a limit may last weeks."""
        self.used_at = now = monotonic()
        if version != self._stuck_at:
            self._stuck_at, self._stuck_since, self._retry_at = version, now, now
        if now >= self._retry_at and not self._updating:
            self._retry_at = now + min(now - self._stuck_since, _LONGEST_RETRY_SECONDS)
            self._begin_update()

    def _begin_update(self) -> asyncio.Task[None]:
        self._again = False
        self._updating = tasks.start(self._update(), self._share)
        self._updating.add_done_callback(self._end_update)
        return self._updating

    def _end_update(self, done: asyncio.Task[None]) -> None:
        self._updating, self.used_at = None, monotonic()
        if done.cancelled():
            return
        if isinstance(error := done.exception(), Damaged):
            report(error)
        elif error and not isinstance(error, Unavailable | Refused):  # it may have been deleted
            log.error("a tournament could not go on", exc_info=error)
        elif self._again:
            self._begin_update()

    async def _update(self) -> None:
        latest, changed = await self._survey(self._shown), False
        for _ in range(_ACTS_BEFORE_SHOWING):
            present = self._present(latest)
            if not await self._director.act(latest, present, self._is_out_of_patience(latest)):
                break
            latest, changed = await self._survey(None), True
        else:
            self._again = True
        self._show(latest)
        if changed:
            self._broadcast.signal(Topic.TOURNAMENT, self._code)

    def _present(self, latest: Survey) -> set[str]:
        """The players who are there. One not summoned may merely follow, as a frozen tab does."""
        away = returning(latest.tournament, {session.player.name for session in self.followers})
        for session, follower in self.followers.items():
            follower.is_back &= session.player.name in away
        return {each.player.name for each, it in self.followers.items() if it.summon or it.is_back}

    async def _survey(self, known: Survey | None) -> Survey:
        if known:
            _, version = await self._store.reader.read(stored.organiser_and_version, self._code)
            if version == known.tournament.version:
                return known
        if self._damage and monotonic() < self._rest_until:
            raise self._damage.with_traceback(None)
        await asyncio.sleep(self._rest_until - monotonic())
        try:
            latest = await self._store.slow_reader.read(survey, self._code)
        except Damaged as damage:
            self._damage, self._rest_until = damage, monotonic() + _DAMAGE_RETRY_SECONDS
            await self._store.journal.write(stored.finish_if_stopped, self._code)
            raise
        self._damage = None
        self._rest_after(latest.seconds)
        return latest

    def _show(self, latest: Survey) -> None:
        before = self._shown.tournament.status if self._shown else "waiting"
        if (group := latest.tournament.group) and latest.tournament.status != before:
            self._broadcast.signal(Topic.GROUP, group)
        self._shown, version, started = latest, latest.tournament.version, monotonic()
        self._note_awaited()
        if behind := [session for session, it in self.followers.items() if it.version < version]:
            message = Outgoing(to_msgpack(latest.standings))
            for session in behind:
                self.followers[session].version = version
                session.send_encoded(message)
            self._summon(behind)
            self._rest_after(monotonic() - started)
        if latest.tournament.status == "over":
            self.followers.clear()

    def _rest_after(self, seconds: float) -> None:
        """Put off the next update, so that a large field doesn't take the whole server."""
        rest = min(_REST_PER_SECOND_OF_WORK * seconds, _LONGEST_REST_SECONDS)
        self._rest_until = max(self._rest_until, monotonic()) + rest

    def _summon(self, sessions: list[Session]) -> None:
        assert self._shown
        standings = self._shown.standings
        taking_part = {row.name for row in standings.rows if row.status == "in"}
        rooms = defaultdict[str, list[str]](list)
        for fixture in standings.playing:
            for name in taking_part.intersection(fixture.names):
                rooms[name].append(str(fixture.room))
        for session in [
            it for it in sessions if it in self.followers and self.followers[it].summon
        ]:
            for room in rooms[session.player.name]:
                if room not in session.rooms:
                    session.summon(room)

    def _note_awaited(self) -> None:
        """Note who is awaited, while somebody follows: an outage or a night costs no patience."""
        awaited = self._shown.agenda.awaited if self._shown and self.followers else []
        if awaited != self._awaited:
            self._awaited, self._awaited_since = awaited, monotonic()

    def _is_out_of_patience(self, latest: Survey) -> bool:
        if latest.tournament.plan.is_slow:
            return True  # nobody is awaited there for being offline
        waited_ms = 1000 * (monotonic() - self._awaited_since)
        is_same_wait = bool(self._awaited) and latest.agenda.awaited == self._awaited
        return is_same_wait and waited_ms >= patience_ms(latest.tournament)
