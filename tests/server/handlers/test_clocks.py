"""Time as a real server charges it. The bounds leave room for a busy machine."""

import asyncio
import signal
import subprocess

import pytest

from ketting_server.live import lag
from tests.support.needs import BIN, program
from tests.support.releases import FIRST_RELEASE, environment_of
from tests.support.slow_line import slow_line
from tests.support.wire import legal_cells, seated, unique


async def test_a_turn_within_its_time_is_charged_in_full(ann, bob):
    room = await seated([ann, bob], move_ms=60_000)
    await asyncio.sleep(0.2)
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    assert 190 <= (await bob.next("moved"))["took_ms"] < 10_000


async def test_a_long_turn_is_taken_from_the_bank(ann, bob):
    room = await seated([ann, bob], move_ms=50, bank_ms=60_000, increment_ms=7)
    await asyncio.sleep(0.2 + lag.MOST_MS / 1000)  # a busy machine passes for a slow line
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    moved = await bob.next("moved")
    assert 190 <= moved["took_ms"] < 10_000
    assert moved["state"]["banks"] == [60_057 - moved["took_ms"], 60_000]
    assert moved["state"]["time_ms"] == 60_050
    assert await bob.refused("move", room=room, turn=2, x=0, y=0, fault="lazy") == "bad_message"
    await bob.ok("move", room=room, turn=2, x=0, y=0, fault="crash")
    first, second, *_ = (each for each in await ann.history(room) if each["type"] == "moved")
    assert (first["took_ms"], second["fault"]) == (moved["took_ms"], "crash")


@pytest.mark.parametrize(("round_trip_ms", "outcome"), [(250, "placed"), (900, "timeout")])
async def test_a_slow_line_is_allowed_for_up_to_the_quota(
    nodes, ann, connect, round_trip_ms, outcome
):
    """Even an instant move needs more than the 100 ms that a turn has."""
    settings = {"move_ms": 100, "max_timeouts": 1}
    room = (await ann.ok("create", game="chain", play=False, settings=settings))["room"]
    async with slow_line(nodes[-1], round_trip_ms) as address:
        far = await connect(address, unique("far"))
        await far.ok("join", room=room)
        await ann.ok("join", room=room)
        await far.next("started")
        await far.send("move", room=room, turn=1, x=1, y=1)
        moved = await ann.next("moved")
    assert (moved["outcome"], moved["took_ms"]) == (outcome, 100)


async def test_neither_a_restart_nor_a_standstill_costs_bank(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob], move_ms=700, bank_ms=60_000)
    server.process.send_signal(signal.SIGSTOP)
    await ann.send("move", room=room, turn=1, x=1, y=1)
    await asyncio.sleep(1.5)
    server.process.send_signal(signal.SIGCONT)
    assert (await bob.next("moved"))["state"]["banks"] == [60_000, 60_000]
    server.restart()
    await asyncio.sleep(1)
    bob = await connect(server, "bob", token=bob.token)
    await bob.ok("join", room=room)
    await bob.ok("move", room=room, turn=2, x=9, y=9)
    assert (await bob.next("moved"))["state"]["banks"] == [60_000, 60_000]


async def test_a_short_turn_outlasts_the_reconnecting_after_a_restart(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob], move_ms=700)
    server.restart()
    await asyncio.sleep(1)
    ann = await connect(server, "ann", token=ann.token)
    await ann.ok("move", room=room, turn=1, x=1, y=1)


async def test_a_released_bot_plays_in_a_room_with_a_bank(shared_server, connect, tmp_path):
    program("git")
    ann = await connect(shared_server, unique("ann"))
    settings = {"width": 3, "height": 2, "move_ms": 50, "bank_ms": 60_000, "increment_ms": 10}
    room = (await ann.ok("create", game="chain", settings=settings))["room"]
    released = environment_of(FIRST_RELEASE, tmp_path / "release") | {"KETTING_HOME": tmp_path}
    command = [BIN / "ketting", "bot", "random", "--server", shared_server.url, "--room", room]
    with subprocess.Popen(command, env=released, stdout=subprocess.DEVNULL) as bot:
        try:
            state = (await ann.next("started"))["state"]
            while state["next"]:
                if state["next"] == 1:
                    x, y = legal_cells(state)[0]
                    await ann.ok("move", room=room, turn=state["turn"], x=x, y=y)
                state = (await ann.next("moved"))["state"]
            assert await asyncio.to_thread(bot.wait, 30) == 0
        finally:
            bot.kill()
    assert {each["outcome"] for each in ann.events(room) if "outcome" in each} == {"placed"}
