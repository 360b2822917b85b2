"""Carrying out a tournament's agenda, in commits so short that no move waits for them."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from random import SystemRandom
from time import monotonic
from typing import TypeVar

from ketting_server.fairness.thread import FairThread
from ketting_server.limits import Limits, within
from ketting_server.live.registry import Registry
from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.rate_limit import RateLimit
from ketting_server.store import rooms
from ketting_server.store.store import Store
from ketting_server.tournaments.queries import entrants, fixtures
from ketting_server.tournaments.queries import tournaments as stored
from ketting_server.tournaments.rules.draw import draw
from ketting_server.tournaments.rules.records import Slot, Tournament
from ketting_server.tournaments.transactions import organising, steps
from ketting_server.tournaments.transactions.steps import Overtaken, Survey

T = TypeVar("T")

# In one commit: a few milliseconds each, also on PostgreSQL.
_SEATS_ADDED = 400
_SEATS_OPENED = 4
_GAMES_DROPPED = 150
_GAMES_FORFEITED = 10
# Of the organiser's rooms. With all of them, their other tournaments would wait for weeks.
_SHARE_SIDE_BY_SIDE = 0.5


class Director:
    def __init__(
        self, limits: Limits, store: Store, registry: Registry, compute: FairThread
    ) -> None:
        self._limits = limits
        self._store = store
        self._registry = registry
        self._compute = compute
        self._new_rooms = RateLimit(limits.new_rooms_per_minute, 60)
        self._committing = asyncio.Lock()  # or the steps of many tournaments would add up

    async def act(self, survey: Survey, present: Collection[str], give_up: bool) -> bool:
        """Do what is due, and return whether the survey is then out of date.

        Paused entrants who are `present` play on. With `give_up`, the others wait no longer.
        """
        self._unseat_those_who_are_out(survey)
        run = _Steps(self._store, self._committing, survey.tournament)
        try:
            await self._act(run, survey, present, give_up)
        except Overtaken:
            return True
        return run.latest != survey.tournament.step

    async def _act(
        self, step: "_Steps", survey: Survey, present: Collection[str], give_up: bool
    ) -> None:
        tournament, due = survey.tournament, survey.agenda
        if back := returning(tournament, present):
            await step.take(entrants.set_status, back, Status.IN, Status.PAUSED, Status.ABSENT)
        elif give_up and due.awaited:
            await step.take(entrants.set_status, due.awaited, Status.ABSENT, Status.PAUSED)
        elif survey.uncounted:
            await step.take(organising.record, survey.uncounted[0])
        elif due.draw:
            await self._draw(step, tournament)
        else:
            await self._open(step, tournament, due.open)
            await self._open(step, tournament, due.beside, _SHARE_SIDE_BY_SIDE)
            for numbers in _parts(due.drop, _GAMES_DROPPED):
                await step.take(fixtures.delete, numbers)
            for slots in _parts(due.forfeit, _GAMES_FORFEITED):
                await step.take(steps.forfeit_games, slots)
            if due.finish:
                await step.take(stored.finish)

    async def _draw(self, step: "_Steps", seen: Tournament) -> None:
        tournament, slots = await self._store.slow_reader.read(steps.load, seen.code)
        if tournament.version != seen.version:
            raise Overtaken
        drawn, byes = await self._compute.run(draw, tournament, slots, SystemRandom())
        # A Swiss round, or a late entrant's games, fit in one part.
        for part in _parts(drawn, _SEATS_ADDED // len(drawn[0].fixture.names)):
            await step.take(steps.add_games, part, byes, part[-1] is drawn[-1])

    async def _open(
        self, step: "_Steps", tournament: Tournament, due: Sequence[Slot], share: float = 1
    ) -> None:
        """Open the games that are due, within the organiser's limits on rooms. The rest wait."""
        limits, organiser = self._limits, tournament.organiser
        if due and limits.rooms_per_player:
            hosted = await self._store.reader.read(rooms.count_hosted, organiser)
            due = due[: max(int(share * limits.rooms_per_player) - hosted, 0)]
        for part in _parts(due, max(_SEATS_OPENED // tournament.plan.seats, 1)):
            if not within(len(self._registry.rooms), limits.rooms):
                break
            if admitted := [it for it in part if self._new_rooms.admits(organiser, monotonic())]:
                node = self._store.journal.node
                opened = await step.take(steps.open_games, node, tournament, admitted)
                await self._registry.adopt(opened)

    def _unseat_those_who_are_out(self, survey: Survey) -> None:
        for room, entrant in _seats_to_clear(survey):
            if live := self._registry.rooms.get(room):
                live.unseat(entrant.name, by_choice=entrant.status is Status.WITHDRAWN)


class _Steps:
    """A run of steps, each of which raises `Overtaken` unless it follows the last."""

    def __init__(self, store: Store, committing: asyncio.Lock, tournament: Tournament) -> None:
        self.latest = tournament.step
        self._code = tournament.code
        self._journal = store.journal
        self._committing = committing

    async def take(self, step: Callable[..., T], *args: object) -> T:
        async with self._committing:
            outcome = await self._journal.write(steps.take, self._code, self.latest, step, *args)
        self.latest += 1
        return outcome


def is_at_rest(survey: Survey) -> bool:
    """Whether no node has anything to do for a slow tournament until its version changes."""
    due = survey.agenda
    has_work = due.has_work or due.awaited or survey.uncounted
    return not (has_work or returning(survey.tournament, ()) or _seats_to_clear(survey))


def returning(tournament: Tournament, present: Collection[str]) -> list[str]:
    """Those who were away and play on. In a slow tournament, everybody counts as present."""
    if tournament.status != "playing":
        return []
    away, is_slow = (Status.PAUSED, Status.ABSENT), tournament.plan.is_slow
    return [
        each.name
        for each in tournament.entrants
        if each.status in away and (is_slow or each.name in present) and not each.expelled
    ]


def _seats_to_clear(survey: Survey) -> list[tuple[str, Entrant]]:
    """Each game under way of an entrant who is out."""
    out = {each.name: each for each in survey.tournament.entrants if each.is_out or each.expelled}
    games = survey.standings.playing if out else ()
    return [(str(game.room), out[name]) for game in games for name in out.keys() & game.names]


def _parts(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
