"""A league through restarts, backups, limits, retention and damage."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.server.handlers.conftest import database, postgres
from tests.support.leagues import build, claim, hand_in, opened, play, playing, report, rows
from tests.support.servers import run

__all__ = ["database", "postgres"]


@pytest.fixture
def people(connect):
    async def arrive(server):
        names = ("teacher", "ann", "bob")
        return [await connect(server, name, token=name.ljust(32, "x")) for name in names]

    return arrive


async def until(condition):
    async with asyncio.timeout(30):
        while not (found := await condition()):
            await asyncio.sleep(0.02)
    return found


async def test_a_silent_workers_game_is_played_again_after_a_crash(start_server, people, database):
    server = start_server("--limit", "job_lease_ms=200", db=database)
    teacher, *students = await people(server)
    code = await playing(teacher, students)
    await teacher.ok("start_final", league=code, rounds=1)
    lost = await claim(teacher, code)
    teacher, *_ = await people(server.restart())
    again = await until(lambda: play(teacher, code))
    assert (again["number"], again["seats"]) == (lost["number"], lost["seats"])
    assert not await report(teacher, code, lost)
    league = await teacher.ok("league", league=code)
    assert (league["status"], league["games"]) == ("over", 1)


async def test_a_backup_has_all_of_a_league(start_server, people, database, tmp_path):
    teacher, ann, bob = await people(start_server(db=database))
    code = await playing(teacher, [ann, bob], roster=["Ann", "Bob"], co_organisers=["bob"])
    await play(teacher, code)
    await hand_in(ann, code, b"\0\xff")
    [newest, _] = (await ann.ok("versions", league=code, name="ann"))["versions"]

    async def everything(client):
        return [
            await client.ok(type_, league=code, **fields) | {"id": 0, "working": None}
            for type_, fields in [
                ("league", {}),
                ("league_game", {"number": 1}),
                ("league_games", {"name": "bob"}),
                ("download", {"entry": newest["entry"]}),
            ]
        ]

    assert run("ketting-server", "backup", tmp_path / "copy.db", "--db", database).returncode == 0
    restored, *_ = await people(start_server(db=tmp_path / "copy.db"))
    assert await everything(restored) == await everything(teacher)
    assert await build(restored, code) == ("ann", 2)


async def test_the_limits_drop_what_is_old_before_they_refuse(start_server, people):
    limits = ("leagues_per_player=1", "games_per_league=2", "entry_bytes_per_player=100")
    teacher, ann, bob = await people(start_server(*(f"--limit={each}" for each in limits)))
    code = await playing(teacher, [ann, bob])
    assert await teacher.refused("create_league") == "rate_limited"
    for _ in range(4):
        await play(teacher, code)
    assert [game["number"] for game in (await ann.ok("league_games", league=code))["games"]] == [
        4,
        3,
    ]
    assert (await rows(ann, code))["ann"]["games"] == 4

    for _ in range(3):
        await hand_in(ann, code, bytes(45))
        await build(teacher, code, problem="no")
    found = (await ann.ok("versions", league=code, name="ann"))["versions"]
    assert [version["version"] for version in found if version["entry"]] == [4, 3, 1]
    large = {"league": code, "key": "k", "file": "a", "data": "A" * 80}
    assert await ann.refused("submit", **large) == "rate_limited"


async def test_an_entrant_keeps_the_newest_versions_and_the_one_that_plays(server, people):
    teacher, ann, _ = await people(server)
    code = await playing(teacher, [ann])
    for _ in range(102):
        await hand_in(ann, code)
    found = (await ann.ok("versions", league=code, name="ann"))["versions"]
    assert [version["version"] for version in found] == [*range(103, 3, -1), 1]


async def test_an_address_can_store_only_so_much_an_hour(start_server, people):
    teacher, ann, _ = await people(start_server("--limit=league_bytes_per_hour=40000"))
    await hand_in(ann, code := await opened(teacher), bytes(45_000))
    assert (
        await ann.refused("submit", league=code, key="k", file="a", data="eA==") == "rate_limited"
    )


async def test_retention_takes_old_games_and_closed_leagues(start_server, people):
    server = start_server("--retention-days", 1 / 86_400)
    teacher, *students = await people(server)
    closed, still_open = [await playing(teacher, students) for _ in range(2)]
    await play(teacher, still_open)
    await teacher.ok("start_final", league=closed, rounds=1)
    await play(teacher, closed)

    async def is_gone():
        return len((await teacher.ok("list_leagues"))["leagues"]) == 1

    await until(is_gone)
    assert (await teacher.ok("league_games", league=still_open))["games"] == []
    assert [row["games"] for row in (await rows(teacher, still_open)).values()] == [1, 1]
    with closing(sqlite3.connect(server.db)) as db:
        tables = ("entrants", "versions", "files", "games", "seats", "replays")
        left = [db.execute(f"SELECT count(*) FROM league_{each}").fetchone()[0] for each in tables]
    assert left == [2, 2, 2, 0, 0, 0]


async def test_damaged_rows_are_listed_and_the_rest_goes_on(server, people):
    teacher, ann, bob = await people(server)
    code, other = await playing(teacher, [teacher, ann, bob]), await opened(teacher)
    for _ in range(2):
        await play(teacher, code)
    with closing(sqlite3.connect(server.db)) as db, db:
        of_ann = "entrant = (SELECT id FROM league_entrants WHERE name = 'ann')"
        db.execute(f"UPDATE league_versions SET tally = '[1,' WHERE {of_ann}")
        db.execute("UPDATE league_games SET seats = '[]' WHERE number = 1")
        db.execute("UPDATE league_replays SET replay = '{' WHERE number = 2")
        db.execute("UPDATE leagues SET plan = '' WHERE code = ?", [other])
        db.execute("DELETE FROM league_files WHERE rowid = 1")
    assert "ann" not in repr((await play(teacher, code))["seats"])
    assert set(await rows(bob, code)) == {"teacher", "bob"}
    assert [game["number"] for game in (await bob.ok("league_games", league=code))["games"]] == [
        3,
        2,
    ]
    assert await bob.refused("league_game", league=code, number=2) == "not_allowed"
    assert await bob.refused("league", league=other) == "not_allowed"
    assert len((await teacher.ok("list_leagues"))["leagues"]) == 1
    checked = run("ketting-server", "check", "--db", server.db)
    assert (checked.returncode, checked.stdout.count("is damaged")) == (1, 5)
