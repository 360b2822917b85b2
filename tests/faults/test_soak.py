"""After any amount of coming and going, a server is as it was."""

import asyncio
import random

import psutil
import pytest

from tests.support.operating import BEHIND_PROXY, Household, limits
from tests.support.raw import frame, request
from tests.support.servers import eventually
from tests.support.wire import play, seated

GAUGES = ("connections", "rooms", "watched_rooms", "clocks", "tasks")
TABLE = {"kind": "sums", "table": [[1, 2], [1, 2]]}


async def whole_game_and_rematch(ann, bob, rng):
    room = await seated([ann, bob], width=3, height=2)
    await ann.ok("say", room=room, text="good luck")
    await play([ann, bob], room, rng)
    await bob.history(room, states=True)
    await ann.ok("rematch", room=room)  # which nobody else comes to


async def walk_away(ann, bob, rng):
    await seated([ann, bob], move_ms=50)
    await seated([ann, bob], "words", rounds=1, round_ms=50)
    await bob.ok("create", game="chain", private=True)


async def race(ann, bob, rng):
    room = await seated([ann, bob], "sums", puzzles=[TABLE])
    await ann.ok("answer", room=room, round=1, answer=[[1, 1]])
    await bob.ok("resign", room=room)


async def wait_in_vain(ann, bob, rng):
    await ann.ok("queue", game="chain", seats=9)
    await ann.ok("unqueue", game="chain", seats=9)
    await bob.refused("join", room="nowhere")


async def tournament(ann, bob, rng):
    plan = {"game": "chain", "settings": {"move_ms": 50}, "show_up_ms": 50}
    code = (await ann.ok("create_tournament", **plan))["tournament"]
    for player in (ann, bob):
        await player.ok("enter", tournament=code)
    await ann.ok("start_tournament", tournament=code)


async def visit(server, doing, rng):
    """Two players do something, beside two sockets that misbehave, and then all leave."""
    home = Household()
    ann, bob = await home.connect(server, "ann"), await home.connect(server, "bob", text=True)
    (await home.websocket(server)).write(request("visit", protocol=1) + frame(b"", opcode=3))
    (await home.socket(server)).write(b"GET / HT")
    await doing(ann, bob, rng)
    await ann.socket.close()
    home.leave()


@pytest.mark.timeout(1800)
@pytest.mark.bulk
async def test_churn_leaves_nothing_behind(start_server, full_size):
    waves, visits = (12, 1_000) if full_size else (2, 30)
    brief = limits(abandon_ms=1_000, abandon_private_ms=1_000)
    server, rng = start_server(*BEHIND_PROXY, *brief), random.Random(1)
    process, door = psutil.Process(server.process.pid), asyncio.Semaphore(8)
    doings = (whole_game_and_rematch, walk_away, race, wait_in_vain, tournament)

    def gauges():
        return {name: server.metric(f"ketting_{name}") for name in GAUGES}

    async def one_visit(number):
        async with door:
            await visit(server, doings[number % len(doings)], rng)

    await eventually(lambda: server.metric("ketting_loop_lag_seconds_count"))
    baseline, files, megabytes = gauges(), [], []
    assert baseline == dict.fromkeys(GAUGES, 0) | {"tasks": baseline["tasks"]}
    for _ in range(waves):
        await asyncio.gather(*map(one_visit, range(visits)))
        await eventually(lambda: gauges() == baseline and len(process.net_connections()) == 1)
        files.append(process.num_fds())
        megabytes.append(process.memory_info().rss / 2**20)
    print(f"\n{4 * waves * visits} connections; MB after each wave:", *map(round, megabytes))
    # The first waves open the database's connections and fill their caches.
    assert files[-1] <= files[0] + 1  # the server tries a file every second
    assert megabytes[-1] - megabytes[waves // 3] < 3
