"""The abusers of leagues. In the large league, members are entrants, and the first organises it."""

import asyncio
import itertools
import json
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from bench.isolation.gang import Abuser, Frames, Gang, again
from bench.isolation.scenes import MARKS
from ketting.chain import Board, Game
from ketting.protocol.leagues import MAX_LOG_BYTES, MAX_REPLAY_BYTES, PIECE_BYTES
from ketting_server.coaching.rules import MAX_TURNS
from ketting_server.limits import Limits
from tests.support import leagues
from tests.support.raw import request
from tests.support.wire import Client

FramesOf = Callable[[int], Frames]

_ENTRANTS = 100  # the most whose final is a round robin
_ROSTER = [f"{number} {'é' * 40}" for number in range(400)]
_BOARDS = [["." * 32] * 32] * 20
_PIECE = leagues.encoded(Random(1).randbytes(PIECE_BYTES))
_LOG = "x" * (MAX_LOG_BYTES // 2)
_REPLAY = json.dumps(leagues.REPLAY | {"steps": [[1, 1]] * (MAX_REPLAY_BYTES // 8 - 100)}).encode()
_JOBS = 50


async def _large_league(gang: Gang) -> tuple[Client, str]:
    organiser, *_ = entrants = await gang.players(_ENTRANTS)
    code = await leagues.opened(organiser, boards=_BOARDS)
    await asyncio.gather(*(leagues.hand_in(each, code) for each in entrants))
    for _ in entrants:
        await leagues.build(organiser, code, log=_LOG)
    return organiser, code


async def _own_leagues(gang: Gang) -> list[str]:
    """A small league for each of the first members, who is one of its two entrants."""
    *organisers, other = await gang.players(min(len(gang.members), 20) + 1)
    return [await leagues.playing(each, [each, other]) for each in organisers]


def _reports(code: str, job: dict[str, Any]) -> Iterator[dict[str, Any]]:
    report = leagues.report_of(job) | {"league": code, "logs": [_LOG] * 2, "data": ""}
    about = {name: report[name] for name in ("league", "key", "number")}
    for offset in range(0, len(_REPLAY), PIECE_BYTES):
        data = leagues.encoded(_REPLAY[offset : offset + PIECE_BYTES])
        yield about | {"data": data, "offset": offset, "more": True}
    yield report | {"offset": len(_REPLAY)}


def _plain(type_: str, **fields: Any) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        return again((type_, fields))

    return abuser


def _in_large_league(type_: str, games: int = 0, **fields: Any) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        organiser, code = await _large_league(gang)
        for _ in range(games):
            await leagues.play(organiser, code)
        return again((type_, {"league": code} | fields))

    return abuser


def _in_own_leagues(type_: str, **fields: Any) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        codes = await _own_leagues(gang)
        return lambda number: itertools.repeat(
            request(type_, league=codes[number % len(codes)], **fields)
        )

    return abuser


async def _many_leagues(gang: Gang) -> FramesOf:
    for _ in range(Limits().leagues_per_player):
        await leagues.opened(gang.members[0], title="x" * 80, boards=_BOARDS)
    return again(("list_leagues", {}))


async def _changing_final(gang: Gang) -> FramesOf:
    """The organiser draws a final of 9,900 games, and keeps its standings out of date."""
    organiser, code = await _large_league(gang)
    await organiser.ok("start_final", league=code)
    claims = (
        request(type_, league=code, **fields)
        for key in itertools.count()
        for type_, fields in [("claim_job", {"key": str(key)}), ("change_league", {})]
    )
    looks = again(("league", {"league": code, "notify": True}))
    return lambda number: looks(number) if number else claims


async def _reopenings(gang: Gang) -> FramesOf:
    _, code = await _large_league(gang)
    steps = [("start_final", {}), ("claim_job", {"key": "k"}), ("change_league", {"reopen": True})]
    return again(*((type_, {"league": code} | fields) for type_, fields in steps))


async def _strangers(gang: Gang) -> FramesOf:
    """Each is looked for on a long roster, to tell them whether they may hand in."""
    return again(("league", {"league": await leagues.opened(gang.members[0], roster=_ROSTER)}))


async def _results(gang: Gang) -> FramesOf:
    organiser, code = await _large_league(gang)
    await organiser.ok("change_league", league=code, roster=_ROSTER)
    return again(("league_results", {"league": code}))


async def _largest_files(gang: Gang) -> FramesOf:
    code, pieces = await leagues.opened(gang.members[0]), Limits().entry_bytes // PIECE_BYTES
    common = {"league": code, "file": "bot.zip", "data": _PIECE}
    return lambda _: (
        request("submit", key=str(key), offset=at * PIECE_BYTES, more=at + 1 < pieces, **common)
        for key in itertools.count()
        for at in range(pieces)
    )


async def _small_files(gang: Gang) -> FramesOf:
    _, code = await _large_league(gang)
    return lambda member: (
        request("submit", league=code, key=f"{member}-{key}", file="bot.py", data="eA==")
        for key in itertools.count()
    )


async def _many_versions(gang: Gang) -> FramesOf:
    code = await leagues.opened(author := gang.members[0])
    for _ in range(100):
        await leagues.hand_in(author, code, file="x" * 200)
    names = (author.name, MARKS)
    return again(*(("versions", {"league": code, "name": name}) for name in names))


async def _downloads(gang: Gang) -> FramesOf:
    code = await leagues.opened(author := gang.members[0])
    await leagues.hand_in(author, code, bytes(PIECE_BYTES))
    [version] = (await author.ok("versions", league=code, name=author.name))["versions"]
    return again(("download", {"league": code, "entry": version["entry"]}))


async def _largest_game(gang: Gang) -> FramesOf:
    code = await leagues.playing(organiser := gang.members[0], await gang.players(2))
    for report in _reports(code, job := await leagues.claim(organiser, code)):
        await organiser.ok("report_game", **report)
    return again(("league_game", {"league": code, "number": job["number"]}))


def _about_longest_games(type_: str, **fields: Any) -> Abuser:
    async def abuser(gang: Gang) -> FramesOf:
        game, steps, rng = Game(Board(32, 32)), [], Random(1)
        while len(steps) < MAX_TURNS:
            steps.append(rng.choice(game.legal_moves()))
            game = game.play(*steps[-1])
        players, replay = await gang.players(2), {"board": game.board.rows, "steps": steps}
        games = [await leagues.one_game(players, **replay) for _ in range(3)]
        return again(*((type_, each | fields) for each in games))

    return abuser


async def _claims(gang: Gang) -> FramesOf:
    _, code = await _large_league(gang)
    common = {"league": code, "eager": True, "unable": ["x" * 26] * 1000}
    return lambda _: (request("claim_job", key=str(key), **common) for key in itertools.count())


async def _largest_reports(gang: Gang) -> FramesOf:
    async def claimed(worker: Client, code: str) -> list[dict[str, Any]]:
        return [await leagues.claim(worker, code, eager=True) for _ in range(_JOBS)]

    codes = await _own_leagues(gang)
    jobs = await asyncio.gather(*map(claimed, gang.members, codes))
    return lambda number: (
        request("report_game", **report)
        for job in itertools.cycle(jobs[number % len(codes)])
        for report in _reports(codes[number % len(codes)], job)
    )


async def _builds_that_stay(gang: Gang) -> FramesOf:
    code = await leagues.opened(organiser := gang.members[0])
    await leagues.hand_in(organiser, code)
    [seat] = (await leagues.claim(organiser, code, key="k"))["seats"]
    report = {"entry": seat["entry"], "problem": "x" * 300, "log": _LOG * 2, "unable": True}
    claim = {"league": code, "key": "k"}
    return again(("report_build", claim | report), ("claim_job", claim))


ABUSERS: dict[str, Abuser] = {
    "create_league": _plain("create_league", boards=_BOARDS, roster=_ROSTER),
    "list_leagues": _many_leagues,
    "change_league": _in_own_leagues("change_league", roster=_ROSTER),
    "start_final": _in_large_league("start_final"),
    "change_league: reopen": _reopenings,
    "league": _changing_final,
    "league: roster": _strangers,
    "league_results": _results,
    "submit: large": _largest_files,
    "submit: many": _small_files,
    "versions": _many_versions,
    "download": _downloads,
    "league_games": _in_large_league("league_games", games=60),
    "league_game": _largest_game,
    "league_review": _about_longest_games("league_review"),
    "league_play_on": _about_longest_games("league_play_on", turn=MAX_TURNS),
    "claim_job": _claims,
    "renew_job": _in_own_leagues("renew_job", key="x"),
    "report_build": _builds_that_stay,
    "report_game": _largest_reports,
}
