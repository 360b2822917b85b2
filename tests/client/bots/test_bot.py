"""A bot in the rooms that it is given."""

import asyncio
import logging
import time

import pytest

from ketting import KettingError, replay
from ketting import protocol as wire
from ketting_client import Connection, run_bot
from ketting_client.ai.simple import Random
from tests.client.bots.helpers import SMALL, gated
from tests.client.players.helpers import FIRST_LEGAL, eventually, is_gone, pid_in, script, shell


@pytest.fixture
def server(shared_server):
    return shared_server


async def test_it_plays_all_the_rooms_named_and_tells_of_each(server, host, caplog):
    caplog.set_level(logging.INFO, "ketting_client")
    rooms = [await host.open(play=False) for _ in range(2)]
    links = [f"{server.url}/?room={room}" for room in rooms]
    first = asyncio.create_task(run_bot("easy", rooms=links))
    # With a rival that joins at the same moment, it would have no wait to tell of.
    await eventually(lambda: caplog.text.count("seated, waiting") == 2)
    await asyncio.gather(first, run_bot("random", server=server.url, rooms=rooms))
    for room in rooms:
        over = await host.until(room, lambda r: r.result)
        assert {player.name.split()[0] for player in over.players} == {"easy", "random"}
        assert set(await host.outcomes(room)) == {"placed"}
        news = [line.split()[2] for line in caplog.messages if line.startswith(f"room {room}")]
        assert sorted(news) == ["lost,", "playing", "playing", "seated,", "won,"]
        saved = replay.read(replay.write(replay.from_room(over, await host.history(room))))
        assert [game.owners for _, game in saved.positions()][-1] == over.state.owners


async def test_a_search_is_dropped_when_the_game_ends(server, host, spawn, tmp_path):
    room = await host.open(move_ms=10**7)
    bot = spawn(run_bot(gated(tmp_path), server=server.url, rooms=[room]))
    await host.move(room)
    pid = await pid_in(tmp_path / "pid")
    await host.request(wire.Resign(room))
    await bot
    await eventually(lambda: is_gone(pid))


async def test_a_player_that_hangs_passes_before_the_clock_runs_out(server, host, spawn, caplog):
    room = await host.open(move_ms=2000)
    bot = spawn(run_bot("exec:sleep 100", server=server.url, rooms=[room]))
    await host.move(room)
    await bot
    assert await host.outcomes(room, seat=2) == ["pass"]
    assert [move.fault for move in await host.moves(room, seat=2)] == ["timeout"]
    assert "turn 2: passing, as the player gave no answer within" in caplog.text


async def test_a_crash_costs_one_turn_and_its_traceback_is_shown(
    server, host, spawn, tmp_path, caplog
):
    source = "def choose(game):\n    return game.legal_moves()[0 // (game.turn - 4)]"
    room = await host.open(width=5, height=5)
    spawn(run_bot(script(tmp_path, source), server=server.url, rooms=[room]))
    for _ in range(3):
        await host.move(room)
    await host.my_turn(room)
    assert await host.outcomes(room, seat=2) == ["placed", "pass", "placed"]
    assert [move.fault for move in await host.moves(room, seat=2)] == [None, "crash", None]
    assert f"{room}, turn 4 | ZeroDivisionError" in caplog.text
    assert 'bot.py", line 2, in choose' in caplog.text


async def test_a_program_is_told_its_bank(server, host, spawn, tmp_path, caplog):
    source = "def choose(game, time_ms, bank_ms=0):\n    print(bank_ms, time_ms > 50_000)"
    room = await host.open(move_ms=1000, bank_ms=60_000)
    bot = spawn(run_bot(script(tmp_path, source), server=server.url, rooms=[room]))
    await host.move(room)
    await bot
    assert f"{room}, turn 2 | 60000 True" in caplog.messages


async def test_a_level_and_its_pace_spare_the_bank(server, host, spawn, monkeypatch):
    told = []
    monkeypatch.setattr(Random, "choose", lambda _, game, ms: told.append(ms) or (1, 1))
    room = await host.open(move_ms=200, bank_ms=20_000)
    spawn(run_bot("random", server=server.url, rooms=[room], think_ms=10**6, pace_ms=10**6))
    await host.move(room)
    assert (await host.my_turn(room)).state.banks[1] > 15_000
    assert told[0] <= 200 + 20_000 / 20


async def test_pace_holds_a_move_back(server, host, spawn):
    room = await host.open()
    spawn(run_bot("random", server=server.url, rooms=[room], pace_ms=300))
    await host.my_turn(room)
    began = time.monotonic()
    await host.move(room)
    await host.my_turn(room)
    assert time.monotonic() - began >= 0.3


async def test_an_unfit_or_broken_player_takes_no_seat(server, host, tmp_path, caplog):
    rooms = [await host.open(), await host.open("sums", seats=2)]
    for player, cause in [
        (script(tmp_path, FIRST_LEGAL), r"can't play sums: it has no function solve"),
        (shell("pipe", "echo no luck >&2; exit 4"), "exited with status 4"),
    ]:
        with pytest.raises(KettingError, match=cause):
            await run_bot(player, server=server.url, rooms=rooms)
    assert [len((await host.request(wire.Watch(room))).players) for room in rooms] == [1, 1]
    assert "sh | no luck" in caplog.messages


async def test_a_kicked_bot_stops(server, host, spawn):
    room = await host.open(seats=3)
    bot = spawn(run_bot("random", server=server.url, rooms=[room]))
    seated = await host.until(room, lambda r: len(r.players) == 2)
    await host.request(wire.Kick(room, seated.players[1].name))
    await bot
    assert len((await host.request(wire.Watch(room))).players) == 1


@pytest.mark.parametrize("game", ["sums", "words"])
async def test_a_level_solves_puzzles_and_the_replay_has_them(server, host, game, caplog):
    caplog.set_level(logging.INFO, "ketting_client")
    room = await host.open(game, play=False, rounds=4)
    await run_bot("max", server=server.url, rooms=[room])
    over = await host.until(room, lambda r: r.result)
    history = await host.history(room, states=True)
    saved = replay.read(replay.write(replay.from_room(over, history)))
    assert saved.scores == over.state.scores == [4]
    assert [each.misses for each in saved.rounds] == [[0]] * 4
    assert f"room {room}, round 1: solved" in caplog.messages


async def test_it_plays_a_whole_tournament(server, host, spawn, caplog):
    caplog.set_level(logging.INFO, "ketting_client")
    code = (await host.request(wire.CreateTournament("chain", settings=SMALL))).tournament
    link = f"{server.url}/?tournament={code}"
    bots = [spawn(run_bot(level, tournament=link)) for level in ("easy", "random", "random")]
    await eventually(lambda: caplog.text.count("entered in tournament") == 3)
    await host.request(wire.StartTournament(code))
    await asyncio.gather(*bots)
    standings = await host.request(wire.Follow(code))
    assert [(row.games, row.forfeits) for row in standings.rows] == [(4, 0)] * 3
    assert caplog.text.count(f"tournament {code} is over: place") == 3


async def test_it_is_told_of_a_missed_game_and_stops_when_it_is_removed(
    server, host, spawn, caplog
):
    caplog.set_level(logging.INFO, "ketting_client")
    plan = wire.CreateTournament("chain", rounds=9, show_up_ms=600_000)
    code = (await host.request(plan)).tournament
    async with Connection(server.url, name="Away", bot=True) as away:
        await away.request(wire.Enter(code))
        await away.request(wire.Unfollow(code))
        await host.request(wire.Enter(code))
        [first] = (await host.request(wire.StartTournament(code))).playing
        await away.request(wire.Leave(first.room))
    await eventually(lambda: host.standings[code].played)
    bot = spawn(run_bot("random", server=server.url, name="Away", tournament=code))
    await eventually(lambda: "your others were put off; you are back in" in caplog.text)
    await host.request(wire.Withdraw(code, "Away"))
    await bot
    assert "you have been removed" in caplog.text
