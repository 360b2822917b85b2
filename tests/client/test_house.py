import sys
import time
from random import Random

import msgspec
import psutil
import pytest

from ketting import protocol as wire
from ketting import puzzles
from tests.client.bots.helpers import finished, host, process, spawn
from tests.client.players.helpers import eventually, is_gone

__all__ = ["host", "spawn"]


@pytest.fixture
def server(start_server):
    return start_server(house_bots=True)


async def seat(host, room, *levels):
    for level in levels:
        await host.request(wire.AddBot(room, level))


async def test_house_bots_play_several_rooms_and_leave_when_done(server, host):
    rooms = [await host.open(play=False) for _ in range(2)]
    rooms.append(await host.open("words", play=False, seats=2, kind="sorted"))
    for room in rooms:
        await seat(host, room, "easy", "easy")
    for room in rooms[:2]:
        assert (await host.until(room, lambda r: r.result)).result.reason == "last_standing"
        assert set(await host.outcomes(room)) == {"placed"}
    assert (await host.until(rooms[-1], lambda r: r.result)).state.misses == [0, 0]

    kicked_from = await host.open(seats=3)
    await seat(host, kicked_from, "random")
    await host.until(kicked_from, lambda r: "House random" in r.online)
    await host.request(wire.Kick(kicked_from, "House random"))
    await eventually(lambda: server.metric("ketting_connections") == 1)
    assert len((await host.request(wire.Watch(kicked_from))).players) == 1


async def test_a_house_bot_paces_itself_for_a_person_and_outlives_no_server(server, host):
    room = await host.open(width=5, height=5)
    await seat(host, room, "easy")
    began = time.monotonic()
    await host.move(room)
    await host.my_turn(room)
    assert time.monotonic() - began >= 0.5
    (house,) = psutil.Process(server.process.pid).children()
    assert house.nice() >= min(19, psutil.Process().nice() + 1)
    server.kill()
    await eventually(lambda: is_gone(house.pid))


async def test_a_person_who_solves_first_beats_a_low_level_and_does_not_wait(server, host):
    puzzle, solution = puzzles.generate("sums", "hard", Random(1))
    settings = {"rounds": None, "puzzles": [msgspec.to_builtins(puzzle)] * 2, "round_ms": 600_000}
    room = await host.open("sums", seats=2, **settings)
    await seat(host, room, "easy")
    for number in (1, 2):
        await host.until(room, lambda r, number=number: r.state and r.state.round == number)
        await host.request(wire.Answer(room, number, solution))
    state = (await host.until(room, lambda r: r.result)).state
    assert state.scores == [4, 0]
    assert state.misses[1] > 0


async def test_a_bad_line_is_skipped():
    env = {"KETTING_SERVER": "127.0.0.1:1", "KETTING_TOKEN": "t" * 32}
    with process(sys.executable, "-m", "ketting_client.house", env=env) as house:
        assert house.stdout.readline() == "ready random\n"
        house.stdin.write('nonsense\n{"name": "Ann", "room": "abc"}\n')
        house.stdin.close()
        status, _, complaints = await finished(house)
    assert status == 0
    assert "skipped a line" in complaints
    assert "'Ann' is no house bot's name" in complaints
