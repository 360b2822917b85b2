"""Tournaments: organising and entering one, and keeping its followers up to date."""

import asyncio
import secrets
from random import SystemRandom
from typing import Any

from ketting import protocol as wire
from ketting.protocol import Code, Fixture, Refused
from ketting.protocol.codec import to_msgpack, without_nil
from ketting.protocol.requests import TournamentRequest
from ketting.text import printable
from ketting_server.allowance import too_many
from ketting_server.contest.schedule import board_turn, make_schedule, usual_rounds
from ketting_server.net.frames import Outgoing
from ketting_server.node import Node
from ketting_server.peers import Topic
from ketting_server.rhythm import Rhythm
from ketting_server.rooms.games import check_settings
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Access, Route, Routes
from ketting_server.sessions.session import Session
from ketting_server.store import tournaments
from ketting_server.store.ids import creation_key
from ketting_server.store.tournaments import Plan, Tournament

_MAX_TITLE = 80
_MAX_BOARDS = 20
_MAX_FOLLOWED = 20
_SHAPE = ("width", "height", "board", "map")


class TournamentDesk:
    def __init__(self, node: Node) -> None:
        self._node = node
        # For each tournament, the version of its standings that each follower has.
        self._followers: dict[str, dict[Session, int]] = {}
        self.rhythm = Rhythm(1.0, self._refresh)
        node.on_nudge[Topic.TOURNAMENT] = self.rhythm.hurry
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
        node, name = self._node, call.player.name
        self._check_followed(call.session)
        plan = await asyncio.to_thread(_plan, request)
        key = creation_key("tournament", name, request.key or secrets.token_hex())
        most = node.limits.tournaments_per_player
        await self._show(call, await node.journal.write(tournaments.create, key, name, plan, most))

    async def _enter(self, call: Call, request: wire.Enter) -> None:
        await self._check_guess(call, request)
        self._check_followed(call.session, request.tournament)
        await self._node.journal.write(tournaments.enter, request.tournament, call.player)
        self._node.nudge(Topic.TOURNAMENT)
        await self._show(call, request.tournament)

    async def _withdraw(self, call: Call, request: wire.Withdraw) -> wire.Ok:
        await self._check_guess(call, request)
        asker = call.player.name
        await self._node.journal.write(
            tournaments.withdraw, request.tournament, asker, request.name or asker
        )
        self._node.nudge(Topic.TOURNAMENT)
        return wire.Ok()

    async def _start(self, call: Call, request: wire.StartTournament) -> None:
        await self._check_guess(call, request)
        self._check_followed(call.session, request.tournament)
        node, opened = self._node, None
        while opened is None:  # somebody entered or withdrew during the draw
            tournament = await node.reader.read(tournaments.get, request.tournament)
            tournaments.check_organiser(tournament, call.player.name)
            fixtures = await asyncio.to_thread(_draw, tournament)
            opened = await node.journal.write(tournaments.start, node.id, tournament, fixtures)
        await node.owner.adopt(opened)
        node.nudge(Topic.TOURNAMENT)
        await self._show(call, request.tournament)

    async def _stop(self, call: Call, request: wire.StopTournament) -> wire.Ok:
        await self._check_guess(call, request)
        await self._node.journal.write(tournaments.stop, request.tournament, call.player.name)
        self._node.nudge(Topic.TOURNAMENT)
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
        return await self._node.reader.read(tournaments.schedule, request.tournament, request.after)

    async def _check_guess(self, call: Call, request: TournamentRequest) -> None:
        """An address that keeps naming unknown ids can reach only its own for a while."""
        try:
            call.session.check_guesses()
        except Refused:
            if not await self._node.reader.read(
                tournaments.takes_part, request.tournament, call.player.name
            ):
                raise

    def _check_followed(self, session: Session, code: str | None = None) -> None:
        followed = sum(session in each for key, each in self._followers.items() if key != code)
        if followed >= _MAX_FOLLOWED:
            raise too_many(f"a connection can follow {_MAX_FOLLOWED} tournaments at once")

    async def _show(self, call: Call, code: str) -> None:
        """Reply with the standings, and send later ones too."""
        session = call.session
        version, standings = await self._node.reader.read(tournaments.standings, code)
        call.reply(standings)
        if session.is_open and standings.status != "over":
            if self._forget not in session.on_close:
                session.on_close.append(self._forget)
            self._followers.setdefault(code, {})[session] = version
            _summon(session, standings)
            self.rhythm.hurry()

    async def _refresh(self) -> None:
        self._followers = {code: each for code, each in self._followers.items() if each}
        if not self._followers:
            return
        loop, reader = self._node.loop, self._node.reader
        since = loop.time()
        for code, latest in (await reader.read(tournaments.versions, [*self._followers])).items():
            if any(version < latest for version in self._followers[code].values()):
                self._push(*await reader.read(tournaments.standings, code))
        # Standings take long to work out for a large field, and must not take the whole server.
        await asyncio.sleep(min(0.02 + 3 * (loop.time() - since), 1))

    def _push(self, version: int, standings: wire.Standings) -> None:
        followers, message = self._followers[standings.tournament], Outgoing(to_msgpack(standings))
        for session in [session for session, seen in followers.items() if seen < version]:
            followers[session] = version
            session.pass_on(message)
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


def _plan(request: wire.CreateTournament) -> Plan:
    def refuse_unless(condition: bool, cause: str) -> None:
        if not condition:
            raise Refused(Code.BAD_SETTINGS, cause)

    refuse_unless(len(request.title) <= _MAX_TITLE, f"a title has at most {_MAX_TITLE} characters")
    refuse_unless(len(request.boards) <= _MAX_BOARDS, f"give at most {_MAX_BOARDS} boards")
    refuse_unless(50 <= request.show_up_ms <= 86_400_000, "show_up_ms is from 50 to 86400000")
    common = {"seats": 2} | without_nil(request.settings)
    boards = [
        check_settings(request.game, _overlay(common, each)) for each in request.boards or [{}]
    ]
    seats = boards[0]["seats"]
    refuse_unless(seats > 1, "a tournament needs two seats or more at a table")
    refuse_unless(
        all(each["seats"] == seats for each in boards), "every board needs the same seats"
    )
    most = 200 if seats == 2 else 50
    refuse_unless(request.rounds is None or 1 <= request.rounds <= most, f"rounds is 1 to {most}")
    title = printable(request.title.strip())
    return Plan(request.game, title, boards, request.rounds, request.show_up_ms)


def _overlay(common: dict[str, Any], board: dict[str, Any]) -> dict[str, Any]:
    """A board's own shape replaces the common one, rather than clashing with it."""
    if board.keys() & _SHAPE:
        common = {key: value for key, value in common.items() if key not in _SHAPE}
    return common | board


def _draw(tournament: Tournament) -> list[tuple[int, Fixture]]:
    """Every game, with the number of its board."""
    plan, rng = tournament.plan, SystemRandom()
    names = [entrant.name for entrant in tournament.entrants]
    if len(names) < 2:
        raise Refused(Code.TOO_FEW_PLAYERS, "a tournament needs at least two entrants")
    rng.shuffle(names)
    seats = plan.boards[0]["seats"]
    rounds = plan.rounds or usual_rounds(len(names), seats)
    fixtures = []
    for number, tables in enumerate(make_schedule(len(names), seats, rounds, rng)):
        board = board_turn(number, len(names), seats) % len(plan.boards)
        fixtures += [
            (board, Fixture(number + 1, tuple(names[each] for each in table))) for table in tables
        ]
    return fixtures
