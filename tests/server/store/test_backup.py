"""Backup, restore and retention."""

import asyncio
import random
import subprocess

import pytest

from tests.server.guide import examples
from tests.server.handlers.conftest import postgres
from tests.support.needs import BIN
from tests.support.servers import clean_environment, eventually, run
from tests.support.wire import first_moves, play, seated

__all__ = ["postgres"]


@pytest.mark.bulk
async def test_a_backup_during_games_is_restored(server, connect):
    def shell(example):
        environment = clean_environment(PATH=f"{BIN}:/usr/bin:/bin")
        options = {"cwd": server.db.parent, "env": environment, "text": True}
        return subprocess.run(example, shell=True, capture_output=True, **options)

    back_up, restore = examples("Backup and restore")
    ann, bob, rng = await connect(server, "ann"), await connect(server, "bob"), random.Random(1)
    rooms = [await seated([ann, bob], width=4, height=4)]
    before = await play([ann, bob], rooms[0], rng, turns=4)
    backing_up = asyncio.create_task(asyncio.to_thread(shell, back_up))
    while not backing_up.done():
        if (await play([ann, bob], rooms[-1], rng, turns=1))["result"]:
            rooms.append(await seated([ann, bob], width=4, height=4))
    assert (await backing_up).stdout == f"backed up {server.db} to monday.db\n"
    assert "exists already" in shell(back_up).stderr
    later = await seated([ann, bob])
    played = {room: await ann.history(room) for room in rooms}
    assert "another server is already using" in shell(restore).stderr
    server.kill()

    assert shell(restore).returncode == 0
    assert server.db.stat().st_mode & 0o077 == 0
    server.start()
    ann, bob = [await connect(server, each.name, token=each.token) for each in (ann, bob)]
    assert await ann.refused("watch", room=later) == "no_room"
    over = [each["room"] for each in (await ann.ok("list", status="over"))["rooms"]]
    kept = {room: await ann.history(room) for room in rooms if room in over + ann.welcome["rooms"]}
    assert len(kept[rooms[0]]) >= before["seq"]
    # One moment: all games but the last are whole, and that one is whole up to some event.
    *earlier, last = kept
    assert all(kept[room] == played[room] for room in earlier)
    assert kept[last] == played[last][: len(kept[last])]
    await bob.ok("join", room=last)
    assert (await play([ann, bob], last, rng))["status"] == "over"


async def test_a_backup_of_postgresql_is_a_file_to_run_on(
    start_server, postgres, connect, tmp_path
):
    server, copy = start_server(db=postgres.new_database()), tmp_path / "copy.db"
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob])
    await play([ann, bob], room, random.Random(1), turns=2)
    assert run("ketting-server", "backup", copy, "--db", server.db).returncode == 0
    back = await connect(start_server(db=copy), "ann", token=ann.token)
    assert await back.history(room, states=True) == await ann.history(room, states=True)
    await back.ok("move", room=room, turn=3, x=0, y=0)


def test_a_backup_of_nothing_makes_nothing(tmp_path):
    done = run("ketting-server", "backup", tmp_path / "copy.db", KETTING_DB=str(tmp_path / "no.db"))
    assert done.returncode == 1
    assert done.stderr == f"ketting-server: there is no database at {tmp_path / 'no.db'}\n"
    assert not list(tmp_path.iterdir())


async def test_retention_deletes_old_games_and_nothing_else(start_server, connect):
    server = start_server("--retention-days", 1)
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    running = await seated([ann, bob])
    for player in (ann, bob):
        await player.ok("queue", game="chain")
    rated = (await ann.next("snapshot", rated=True))["room"]
    await first_moves([ann, bob], rated)
    old = [rated, *[await seated([ann, bob]) for _ in range(25)]]
    for room in old:
        await bob.ok("resign", room=room)
    ratings = (await ann.ok("leaderboard", game="chain"))["ratings"]

    ann = await connect(server.restart(), "ann", token=ann.token)
    assert len((await ann.ok("recent", name="bob"))["rooms"]) == 26
    server.flags[1] = "0.0000001"
    ann = await connect(server.restart(), "ann", token=ann.token)
    await eventually(lambda: "deleted 26 games" in server.log)
    assert {await ann.refused("history", room=room) for room in old} == {"no_room"}
    assert (await ann.ok("recent", name="bob"))["rooms"] == []
    assert len(ratings) == 2
    assert (await ann.ok("leaderboard", game="chain"))["ratings"] == ratings
    await ann.ok("move", room=running, turn=1, x=1, y=1)
    fresh = await ann.ok("create", game="chain")  # which may get a deleted room's number
    assert len(await ann.history(fresh["room"])) == 1
