"""A database that takes no writes pauses every game, and costs nobody anything."""

import asyncio
import random
import resource
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from ketting import protocol as wire
from ketting_client import Connection
from tests.support.needs import program
from tests.support.servers import eventually, run, wait_until
from tests.support.wire import play, seated

MOVE_MS = 1_500


@contextmanager
def locked(server):
    with closing(sqlite3.connect(server.db, timeout=30)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def over_quota(server):
    """No file can grow past the size that the database's write-ahead log has."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process's files")
    size, unlimited = Path(f"{server.db}-wal").stat().st_size, resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, unlimited))
    yield
    if server.process.poll() is None:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))


@contextmanager
def disk_full(server):
    filler = Path(f"/proc/{server.process.pid}/root{server.db.parent}/filler")
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        for _ in range(2048):
            file.write(bytes(4096))
    yield
    filler.unlink()


def pytest_generate_tests(metafunc):
    if "outage" in metafunc.fixturenames:
        # Few containers allow the small disk to be mounted.
        rare = [disk_full] if metafunc.config.getoption("--full-size") else []
        metafunc.parametrize("outage", [locked, over_quota, *rare], indirect=True)


@pytest.fixture
def outage(request, start_server, tmp_path):
    """A server, and what takes its database away."""
    if request.param is not disk_full:
        return start_server(), request.param
    (disk := tmp_path / "disk").mkdir()
    mounting = ["sh", "-c", 'mount -t tmpfs -o size=4m small "$0" && exec "$@"', disk]
    under = [program("unshare"), "--map-root-user", "--mount", *mounting]
    return start_server(db=disk / "ketting.db", under=under), disk_full


def health(server):
    return server.get("/healthz").status


async def has_its_full_time(client, room, turn, since):
    snapshot = await client.ok("watch", room=room)
    state, used_ms = snapshot["state"], 1000 * (time.monotonic() - since)
    assert state["turn"] == turn
    assert state["time_ms"] + used_ms > snapshot["settings"]["move_ms"] - 5


async def test_games_pause_and_resume(outage, connect):
    server, fault = outage
    ann, bob, cas = [await connect(server, name) for name in ("ann", "bob", "cas")]
    room = await seated([ann, bob])
    await cas.ok("watch", room=room)
    await play([ann, bob], room, random.Random(1), turns=2)
    async with Connection(server.url, "dan") as dan:
        hurried = await seated([ann, bob], move_ms=MOVE_MS, max_timeouts=0)
        deadline = time.monotonic() + MOVE_MS / 1000
        with fault(server):
            assert await ann.refused("move", room=room, turn=3, x=5, y=5) == "unavailable"
            assert health(server) == 503
            assert server.metric("ketting_available") == 0
            patient = asyncio.create_task(dan.request(wire.Create("chain")))
            await asyncio.sleep(deadline + 0.2 - time.monotonic())
            assert await bob.refused("resign", room=room) == "unavailable"
            assert await cas.refused("watch", room=room) == "unavailable"
            assert await ann.refused("create", game="chain") == "unavailable"
            newcomer = await connect(server)
            assert await newcomer.refused("hello", protocol=1, name="eve") == "unavailable"
            for client in (ann, bob, cas):
                assert client.events(room)[-1]["turn"] == 2
            assert not patient.done()
            cleared = time.monotonic()
        await eventually(lambda: health(server) == 200)
        await has_its_full_time(bob, hurried, 1, since=cleared)
        assert (await patient).status == "waiting"

    # The move's outcome was unknown, so it is sent again. It counts once.
    await ann.ask("move", room=room, turn=3, x=5, y=5)
    assert (await play([ann, bob], room, random.Random(1), turns=1))["state"]["turn"] == 5
    await cas.settle()
    assert [event["turn"] for event in cas.events(room)] == [1, 2, 3, 4]
    await newcomer.hello("eve")
    assert server.log.count("all games are paused") == server.log.count("ready for moves") == 1


async def test_a_turn_does_not_run_out_on_a_full_disk_that_nobody_has_met(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob], move_ms=700, max_timeouts=0)
    with over_quota(server):
        await eventually(lambda: health(server) == 503)
        assert await ann.refused("list") == "unavailable"
        turn = ann.events(room)[-1]["state"]["turn"]
        cleared = time.monotonic()
    await eventually(lambda: health(server) == 200)
    await has_its_full_time(ann, room, turn, since=cleared)


@pytest.mark.timer
def test_an_idle_server_notices_a_full_disk_and_can_be_stopped(start_server):
    server = start_server()
    with over_quota(server):
        wait_until(lambda: health(server) == 503)
        assert server.stop() == 0


def test_a_start_on_a_full_disk_says_so(server):
    assert server.stop() == 0
    full = [program("prlimit"), "--fsize=1000"]
    done = run("ketting-server", "--port", 0, "--db", server.db, under=full)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"can't open {server.db}: disk" in done.stderr
    assert health(server.start()) == 200
