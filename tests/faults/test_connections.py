"""Connections that stall, vanish, or all come back at once."""

import asyncio
import random
import resource
import time

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.needs import program
from tests.support.operating import BEHIND_PROXY, Household, limits, others_play_on, refusals
from tests.support.raw import PING, frame, request
from tests.support.servers import eventually
from tests.support.wire import play, seated


@pytest.mark.bulk
async def test_a_stalled_reader_is_dropped_and_delays_nobody(start_server, home):
    server = start_server()
    ann, bob = await home.connect(server, "ann"), await home.connect(server, "bob")
    room = await seated([ann, bob], width=32, height=32)
    await play([ann, bob], room, random.Random(1), turns=100)
    stalled = await home.websocket(server, "stalled")
    stalled.stop_reading()
    stalled.write(request("watch", room=room))
    async with others_play_on(server):
        stalled.write(request("history", room=room, states=True) * 200)  # 45 MB of answers
        while not refusals(server, "stalled_reader"):
            await play([ann, bob], room, random.Random(1), turns=1)
    await eventually(lambda: server.metric("ketting_connections") == 2)
    assert "that did not read its messages" in server.log
    await play([ann, bob], room, random.Random(1), turns=2)


async def test_a_cut_or_silent_connection_keeps_its_seat(start_server, home, connect):
    server = start_server(*limits(hello_ms=1_000, ping_ms=500))
    ann = await connect(server, "ann")
    room = (await ann.ok("create", game="chain", settings={"seats": 4}))["room"]
    cut, halved, silent = guests = [await home.websocket(server, "guest") for _ in range(3)]
    for guest in guests:
        guest.write(request("join", room=room))
        await guest.next("snapshot")
    await ann.next("online", names=["ann", *(guest.welcome["name"] for guest in guests)])
    cut.write(request("resign", room=room)[:-3])
    cut.cut()
    halved.write(frame(b"", length=1_000))
    halved.finish()
    while (await silent.frame())[0] != PING:
        pass
    await eventually(lambda: server.metric("ketting_connections") == 1)
    await ann.ok("move", room=room, turn=1, x=1, y=1)  # she has answered her pings
    assert [each for each in ann.seen if each["type"] == "online"][-1]["names"] == ["ann"]
    assert refusals(server, "missed_ping") == 1
    for seat, guest in enumerate(guests, 2):
        back = await connect(server, guest.welcome["name"], token=guest.welcome["token"])
        assert back.welcome["rooms"] == [room]
        await back.ok("move", room=room, turn=seat, x=seat, y=seat)


async def test_too_few_file_descriptors_are_explained(start_server, home):
    server = start_server(under=[program("prlimit"), "--nofile=100"])
    assert "the open-file limit (`ulimit -n`) allows only 36 connections" in server.log
    async with others_play_on(server):
        await eventually(lambda: server.metric("ketting_connections") == 2)
        crowd = [await home.connect(server, "guest") for _ in range(34)]
        assert crowd[0].welcome["limits"]["connections"] == 36
        with pytest.raises(InvalidStatus, match="503") as refusal:
            await home.connect(server)
        assert b"the server is full" in refusal.value.response.body
        assert server.get("/healthz").status == 200
        silent = [await home.socket(server) for _ in range(150)]
        assert await silent[-1].rest() == b""
        await crowd[0].ok("create", game="words")
    assert server.log.count("raise `--limit connections` and the open-file limit") == 1
    await eventually(lambda: psutil.Process(server.process.pid).num_fds() < 100)
    home.leave()
    await eventually(lambda: len(psutil.Process(server.process.pid).net_connections()) == 1)
    await home.connect(server, "later")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process, as Linux can")
async def test_running_out_of_file_descriptors_all_the_same_is_survived(server, home):
    process = psutil.Process(server.process.pid)
    usual = process.rlimit(resource.RLIMIT_NOFILE)
    async with others_play_on(server):
        process.rlimit(resource.RLIMIT_NOFILE, (process.num_fds() + 5, usual[1]))
        for _ in range(30):
            await home.socket(server)
        await eventually(lambda: "can't take new connections: Too many open files" in server.log)
    home.leave()
    await eventually(lambda: len(process.net_connections()) == 1)
    await home.connect(server, "later")


@pytest.mark.timeout(900)
@pytest.mark.bulk
async def test_everybody_reconnects_at_once_and_at_the_first_try(start_server, full_size):
    count = 5_000 if full_size else 200
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard % 2**63, 10_240), hard))
    server, door = start_server(*BEHIND_PROXY, rate_limits=True), asyncio.Semaphore(50)
    homes = [Household() for _ in range(count // 2)]

    async def sign_in(home, name):
        raw = await home.websocket(server)
        raw.write(request("hello", protocol=1, name=f"{name} {home.address}", token="t" * 32))
        return raw, (await raw.next("welcome"))["rooms"]

    async def sit_down(home):
        async with door:
            (ann, _), (bob, _) = await sign_in(home, "ann"), await sign_in(home, "bob")
            ann.write(request("create", game="chain", settings={"move_ms": 600_000}))
            room = (await ann.next("snapshot"))["room"]
            bob.write(request("join", room=room))
            await ann.next("started")

    async def come_back(home, name, seat):
        raw, [room] = await sign_in(home, name)
        raw.write(request("join", room=room))
        turn = (await raw.next("snapshot"))["state"]["turn"]
        while turn <= 2:
            if turn == seat:
                raw.write(request("move", room=room, turn=turn, x=seat, y=seat))
            turn = (await raw.next("moved"))["state"]["turn"]

    await asyncio.gather(*map(sit_down, homes))
    server.restart()
    for home in homes:
        home.leave()
    back, process = time.monotonic(), psutil.Process(server.process.pid)
    started = sum(process.cpu_times()[:2])
    seats = ("ann", 1), ("bob", 2)
    await asyncio.gather(*(come_back(home, *seat) for home in homes for seat in seats))
    seconds, work = time.monotonic() - back, sum(process.cpu_times()[:2]) - started
    assert server.metric("ketting_moves_total") == count
    print(f"\n{count} clients had all moved after {seconds:.1f} s; the server worked {work:.1f} s")
    for home in homes:
        home.leave()
