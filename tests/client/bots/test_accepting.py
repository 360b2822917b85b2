"""A bot that takes challenges, and one that the queue has paused."""

import asyncio
import os

import pytest

from ketting import KettingError
from ketting import protocol as wire
from ketting.durations import DAY_MS
from ketting.protocol.challenges import Challenge
from ketting_client import Connection, pages, run_bot
from ketting_client.bots import accepting, bot_plans
from tests.client.bots.helpers import SMALL, Host, gated, restart
from tests.client.players.helpers import eventually, script

pytestmark = pytest.mark.bulk


def accept(server, player="random", name="Robo", **options):
    return run_bot(player, server=server.url, name=name, accept=True, **options)


async def until_available(host, names=("Robo",)):
    async with asyncio.timeout(40):
        while [each.name for each in await pages.available(host)] != [*names]:
            await asyncio.sleep(0.05)


async def challenge(host, *others, game="chain", **settings):
    settings = (SMALL if game == "chain" else {}) | settings
    return (await host.request(Challenge(["Robo", *others], game, settings))).room


async def answered(host, room):
    latest = await host.until(room, lambda it: it.status != "waiting")
    return latest.result.reason if latest.result else "accepted"


async def test_it_plays_what_came_while_it_was_away_and_outlasts_restarts(server, host, spawn):
    async with Connection(server.url, "Robo", bot=True):
        room = await challenge(host, width=5, height=5)
    bot = spawn(accept(server, concurrency=2))
    await host.move(room)
    await restart(server)
    await until_available(host)
    await host.move(room)
    bot.cancel()
    await until_available(host, [])
    spawn(accept(server, concurrency=2))
    await host.move(room)
    await host.my_turn(room)
    assert set(await host.outcomes(room)) == {"placed"}
    assert await answered(host, await challenge(host)) == "accepted"


async def test_it_declines_what_its_player_cannot_play(server, host, spawn, tmp_path, caplog):
    source = """
        def choose(game):
            assert game.board.width == 3
            return game.legal_moves()[0]
    """
    spawn(accept(server, script(tmp_path, source, "narrow.py")))
    await until_available(host)
    unfit = [{"game": "sums"}, {"width": 4}, {"move_ms": 50}, {"bank_ms": DAY_MS}]
    for wish in unfit:
        assert await answered(host, await challenge(host, **wish)) == "declined"
    assert await answered(host, await challenge(host)) == "accepted"
    for cause in "can't play sums", "AssertionError", "clock of 50 ms", "stand by for 24 h":
        assert cause in caplog.text


@pytest.mark.parametrize("move_ms", [60_000, DAY_MS])
async def test_it_accepts_one_rematch_after_another(server, host, spawn, monkeypatch, move_ms):
    monkeypatch.setattr(accepting, "_LOOK_AGAIN_SECONDS", 1000)
    spawn(accept(server))
    await until_available(host)
    room = await challenge(host, move_ms=move_ms)
    for _ in range(2):
        assert await answered(host, room) == "accepted"
        await host.request(wire.Resign(room))
        room = (await host.request(wire.Rematch(room))).room
    await host.move(room)
    await host.my_turn(room)


async def test_it_gives_up_a_rematch_that_somebody_never_joins(server, host, spawn, monkeypatch):
    monkeypatch.setattr(accepting, "_LOOK_AGAIN_SECONDS", 0.1)
    spawn(accept(server))
    await until_available(host)
    async with Host(server.url, "Friend") as friend:
        await friend.request(wire.Join(room := await challenge(host, "Friend")))
        assert await answered(host, room) == "accepted"
        for each in host, friend:
            await each.request(wire.Resign(room))
    again = (await host.request(wire.Rematch(room))).room
    await host.until(again, lambda it: len(it.players) == 2)
    monkeypatch.setattr(accepting, "_START_SECONDS", 0)
    assert await answered(host, await challenge(host)) == "accepted"
    assert [each.name for each in host.rooms[again].players] == [host.welcome.name]


async def test_a_quick_game_waits_for_a_slot_and_for_people(server, host, spawn):
    spawn(accept(server, games=3))
    await until_available(host)
    async with Host(server.url, "Friend") as friend:
        three = await challenge(host, "Friend")
        first, second = await challenge(host), await challenge(host)
        assert await answered(host, first) == "accepted"
        slow = await challenge(host, move_ms=DAY_MS)
        assert await answered(host, slow) == "accepted"
        assert [len(host.rooms[room].players) for room in (three, second)] == [1, 1]
        await friend.request(wire.Join(three))
        await host.request(wire.Resign(first))
        assert await answered(host, three) == "accepted"
        await until_available(host, [])


async def test_it_gives_up_a_quick_game_that_another_bot_never_joins(
    server, host, spawn, monkeypatch
):
    monkeypatch.setattr(accepting, "_START_SECONDS", 0)
    monkeypatch.setattr(accepting, "_LOOK_AGAIN_SECONDS", 0.1)
    spawn(accept(server))
    async with Connection(server.url, "Sleeper", bot=True) as sleeper:
        await sleeper.request(accepting.SetAvailable(on=True))
        await until_available(host, ["Robo", "Sleeper"])
        assert await answered(host, await challenge(host, "Sleeper")) == "declined"
    assert await answered(host, await challenge(host)) == "accepted"


@pytest.mark.skipif(os.name == "nt", reason="signal 0 would end the process")
async def test_a_slow_game_gets_a_minute_and_keeps_no_process(server, host, spawn, tmp_path):
    source = f"""
        import os

        def choose(game, time_ms):
            with open({str(tmp_path / "asked")!r}, "a") as asked:
                print(os.getpid(), time_ms, file=asked)
            return game.legal_moves()[0]
    """
    spawn(accept(server, script(tmp_path, source, "noting.py")))
    await until_available(host)
    room = await challenge(host, move_ms=3 * DAY_MS, width=5, height=5)
    await host.move(room)
    await host.my_turn(room)
    _, *turns = (line.split() for line in (tmp_path / "asked").read_text().splitlines())
    assert turns
    for pid, time_ms in turns:
        assert 50_000 < float(time_ms) <= 60_000
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


async def test_it_answers_no_challenge_to_a_person(server, host):
    async with Connection(server.url, "Robo"):
        room = await challenge(host)
    with pytest.raises(KettingError, match="'Robo' is a person's name"):
        await accept(server)
    assert (await host.request(wire.Watch(room))).status == "waiting"


async def test_a_stopped_bot_still_makes_its_first_move(server, host, spawn, tmp_path):
    bot = spawn(run_bot(gated(tmp_path), server=server.url))
    await host.request(wire.Queue("chain"))
    (room,) = await eventually(lambda: [*host.rooms])
    if (await host.until(room, lambda it: it.state)).seat == 1:
        await host.move(room)
    await eventually((tmp_path / "pid").exists)
    bot.cancel()
    (tmp_path / "go").touch()
    await asyncio.wait([bot])
    assert await host.outcomes(room, 3 - host.rooms[room].seat) == ["placed"]


async def test_a_paused_bot_waits_and_queues_again(start_server, spawn, caplog):
    server = start_server("--limit", "walkouts_per_day=1")
    async with Host(server.url, "Robo", bot=True) as robo, Host(server.url, "Ann") as ann:
        for _ in range(2):
            await robo.request(wire.Queue("chain"))
            await ann.request(wire.Queue("chain"))
            room = await eventually(
                lambda: next(
                    (it.room for it in robo.rooms.values() if not it.result and it.state), None
                )
            )
            await robo.request(wire.Resign(room))
            await robo.until(room, lambda it: it.result)
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bot_plans, "sleep", sleep)
        bot = spawn(run_bot("random", server=server.url, name="Robo"))
        await eventually(lambda: len(waits) > 1 or bot.done())
    assert 200 < waits[0] <= 300
    assert "queue again in 5 min; waiting" in caplog.text
