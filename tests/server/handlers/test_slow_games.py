"""Games of days. Time passes by adding to the stored uptime, while the server is stopped."""

import asyncio
import signal
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ketting_server.store.opening import locate, open_database
from ketting_server.store.restore import restore
from tests.support.servers import eventually
from tests.support.wire import seated, unique

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000
SLACK = 30_000  # for a busy machine


def restart_after(server, served_ms, away_ms=0):
    server.kill()
    with closing(open_database(str(server.db), alone=True)) as db, db.transaction(write=True):
        change = "total_ms = total_ms + ?, counted_at = counted_at - ?"
        assert db.run(f"UPDATE uptime SET {change}", served_ms, away_ms)
    server.start()


@pytest.fixture
def slow(start_server, database):
    return start_server("--admin-token", "a" * 20, db=database)


async def back(connect, server, player):
    return await connect(server, player.name, token=player.token)


async def left_ms(connect, server, room):
    watcher = await connect(server, unique("watcher"))
    return (await watcher.ok("watch", room=room))["state"]["time_ms"]


async def test_a_move_can_take_fourteen_days(ann, bob):
    room = await seated([ann, bob], move_ms=14 * DAY)
    assert (await bob.ok("watch", room=room))["state"]["time_ms"] > 14 * DAY - SLACK
    too_long = {"move_ms": 14 * DAY + 1}
    assert await ann.refused("create", game="chain", settings=too_long) == "bad_settings"


async def test_a_listed_room_says_whose_turn_it_is_and_until_when(ann, bob):
    room = await seated([ann, bob], move_ms=3 * DAY)
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    for player in (ann, bob):
        page = await player.ok("list", mine=True)
        [listed] = page["rooms"]
        assert listed["mover"] == bob.name
        assert listed["deadline"] - page["now"] == pytest.approx(3 * DAY, abs=SLACK)
        assert listed["deadline"] == pytest.approx(1000 * time.time() + 3 * DAY, abs=SLACK)
    await bob.ok("resign", room=room)
    [listed] = (await ann.ok("list", mine=True, status="over"))["rooms"]
    assert (listed["mover"], listed["deadline"]) == (None, None)


async def test_a_listed_room_says_who_is_out(ann, bob, cas):
    position = {"owners": ["120", "003"], "points": ["110", "001"], "next": 1}
    resigned = await seated([ann, bob, cas], move_ms=DAY)
    beaten = await seated([ann, bob, cas], move_ms=DAY, position=position)
    await cas.ok("resign", room=resigned)
    await ann.ok("move", room=beaten, turn=1, x=1, y=1)
    listed = (await bob.ok("list", mine=True))["rooms"]
    assert {each["room"]: each["out"] for each in listed} == {resigned: [3], beaten: [2]}


@pytest.mark.parametrize("clock", [{"move_ms": DAY}, {"move_ms": 1000, "bank_ms": DAY - 1000}])
async def test_restarts_give_back_only_the_time_away(slow, connect, clock):
    ann, bob = await connect(slow, "ann"), await connect(slow, "bob")
    room = await seated([ann, bob], **clock)
    restart_after(slow, 5 * HOUR, away_ms=3 * DAY)
    assert await left_ms(connect, slow, room) == pytest.approx(19 * HOUR, abs=SLACK)
    restart_after(slow, 4 * HOUR)
    ann = await back(connect, slow, ann)
    await ann.ok("watch", room=room)
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    assert (await ann.next("moved"))["took_ms"] == pytest.approx(9 * HOUR, abs=SLACK)
    restart_after(slow, HOUR)
    assert await left_ms(connect, slow, room) == pytest.approx(23 * HOUR, abs=SLACK)


async def test_a_restored_game_gets_its_whole_turn_again(server, connect, tmp_path):
    """Its player may have moved since the backup, and not look again for a day."""
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob], move_ms=DAY)
    restart_after(server, DAY - 5 * MINUTE)
    server.kill()
    with closing(locate(str(target := tmp_path / "restored.db"))) as db:
        restore(Path(server.db), db, lambda _: (), datetime.now(UTC))
    with closing(sqlite3.connect(target)) as db:  # or a push would be due, without a deadline
        assert db.execute("SELECT due, news_at FROM rooms").fetchall() == [(None, None)]
    server.db = target
    server.start()
    assert await left_ms(connect, server, room) > DAY - SLACK


async def test_a_game_sleeps_until_it_is_asked_for_or_its_time_is_nearly_up(slow, connect):
    ann, bob = await connect(slow, "ann"), await connect(slow, "bob")
    nearly, asked, renamed = [await seated([ann, bob], move_ms=n * DAY) for n in (1, 2, 3)]
    restart_after(slow, DAY - 1000)
    ann = await back(connect, slow, ann)
    listed = {each["room"]: each for each in (await ann.ok("list", mine=True))["rooms"]}
    assert listed[renamed]["mover"] == "ann"
    assert listed[renamed]["deadline"] == pytest.approx(1000 * time.time() + 2 * DAY, abs=SLACK)
    assert slow.metric("ketting_rooms") == 1
    assert MINUTE - SLACK < await left_ms(connect, slow, nearly) <= MINUTE
    await ann.ok("move", room=asked, turn=1, x=1, y=1)
    assert slow.metric("ketting_rooms") == 2

    operator = await connect(slow, "operator")
    await operator.ok("operate", token="a" * 20)
    await operator.ok("rename", name="bob", to="Robert")
    assert (await ann.ok("watch", room=renamed))["players"][1]["name"] == "Robert"


async def test_a_ban_resigns_a_sleeping_game_and_leaves_a_quick_one_to_its_clock(slow, connect):
    ann, bob, cas = [await connect(slow, name) for name in ("ann", "bob", "cas")]
    asleep, quick = await seated([bob, ann, cas], move_ms=DAY), await seated([bob, ann])
    restart_after(slow, HOUR)
    ann, operator = await back(connect, slow, ann), await connect(slow, "operator")
    await ann.ok("list", mine=True, notify=True)
    await operator.ok("operate", token="a" * 20)
    await operator.ok("ban", name="bob")
    await ann.next("list_changed")
    last = (await ann.ok("history", room=asleep, states=True))["events"][-1]
    assert (last["seat"], last["cause"], last["state"]["next"]) == (1, "removed", 2)
    assert (await ann.ok("watch", room=quick))["state"]["alive"] == [1, 2]


async def test_no_slow_game_starts_with_a_player_who_was_banned_while_it_waited(slow, connect):
    ann, bob, cas = [await connect(slow, name) for name in ("ann", "bob", "cas")]
    wish = {"game": "chain", "settings": {"move_ms": DAY}}
    challenge = (await ann.ok("challenge", names=["bob", "cas"], rated=True, **wish))["room"]
    await bob.ok("join", room=challenge)
    public = (await bob.ok("create", **wish))["room"]
    await ann.ok("watch", room=public)
    await ann.ok("operate", token="a" * 20)
    await ann.ok("ban", name="bob")
    assert (await ann.next("ended", room=challenge))["reason"] == "declined"
    await ann.next("left", room=public, name="bob")
    assert await cas.refused("join", room=challenge) == "room_started"


async def test_a_long_round_and_a_forgotten_room_run_out_through_restarts_too(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    race = await seated([ann, bob], "sums", round_ms=DAY)
    forgotten = (await ann.ok("create", game="chain", private=True))["room"]
    await ann.ok("unwatch", room=forgotten)
    await ann.settle()
    restart_after(server, 10 * HOUR)
    assert await left_ms(connect, server, race) == pytest.approx(14 * HOUR, abs=SLACK)
    assert server.metric("ketting_rooms") == 1
    restart_after(server, 7 * DAY)
    assert server.metric("ketting_rooms") == 2


async def test_the_players_hear_that_their_list_has_changed(ann, bob):
    room = await seated([ann, bob], move_ms=DAY)
    await bob.ok("list", mine=True, notify=True)
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    await bob.next("list_changed")


def stored_movers(server):
    with closing(sqlite3.connect(server.db)) as db:
        return [mover for (mover,) in db.execute("SELECT mover FROM rooms")]


@pytest.mark.timer
async def test_a_game_at_a_quick_pace_stores_its_clock_once_it_pauses(server, connect):
    players = await connect(server, "ann"), await connect(server, "bob")
    room = await seated(players, move_ms=DAY)
    for turn in range(1, 12):
        await players[1 - turn % 2].ok(
            "move", room=room, turn=turn, x=1 + turn // 2, y=1 + turn % 2
        )
    assert stored_movers(server) == [0]
    await eventually(lambda: stored_movers(server) == [2])


@pytest.mark.timer
async def test_a_server_that_stood_still_gives_that_time_back(server, connect):
    room = await seated([await connect(server, "ann"), await connect(server, "bob")], move_ms=DAY)
    restart_after(server, HOUR)
    before = await left_ms(connect, server, room)
    server.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(12)
    server.process.send_signal(signal.SIGCONT)
    async with asyncio.timeout(5):
        while await left_ms(connect, server, room) < before - 8000:
            await asyncio.sleep(0.1)
    assert await left_ms(connect, server, room) < before + 8000


async def test_a_short_turn_gets_all_its_time_again(server, connect):
    room = await seated([await connect(server, "ann"), await connect(server, "bob")])
    restart_after(server, HOUR)
    assert server.metric("ketting_rooms") == 1
    assert await left_ms(connect, server, room) > MINUTE - SLACK
