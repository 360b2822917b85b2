"""What one guest does costs the others nothing. `bench.isolation` has the timings."""

import asyncio
import socket
import sqlite3
from contextlib import closing

import pytest

from ketting.protocol.names import name_key
from tests.server.test_limits import limited, visitor
from tests.support.operating import BEHIND_PROXY, Household, limits, refusals
from tests.support.raw import request
from tests.support.wire import seated


@pytest.fixture(scope="module")
def tight(start_shared_server):
    few = limits(
        stored_rooms_per_player=3,
        queues_per_player=2,
        changes_per_room=4,
        answers_per_race=2,
        watchers_per_address=2,
        rooms_per_player=2,
    )
    return start_shared_server(*BEHIND_PROXY, *few)


async def long_game(server, home, moves):
    players = [await home.connect(server, name) for name in ("ann", "bob")]
    room = await seated(players, width=32, height=32)
    for turn in range(moves):
        x, y = 2 + turn // 2 % 30, 2 + turn // 60 + turn % 2 * 16
        await players[turn % 2].ok("move", room=room, turn=turn + 1, x=x, y=y)
    return players, room


def test_an_overlong_name_is_not_normalised():
    name = "A" + "\u0301" * 16_000 + "\u0316" * 16_000
    assert name_key(name) is name


async def test_a_slow_reader_gets_all_that_it_asked_for_and_its_move_goes_first(server, home):
    (ann, bob), room = await long_game(server, home, 120)
    small = socket.create_connection(("127.0.0.1", server.port))
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    slow = await (await home.connect(server, sock=small)).hello(ann.name, ann.token)
    slow.socket.transport.pause_reading()
    history = {"type": "history", "room": room, "states": True}
    move = {"type": "move", "room": room, "turn": 121, "x": 1, "y": 1}
    *histories, _ = slow.send_at_once(*[history] * 50, move)
    await bob.next("moved", turn=121)
    for _ in range(60):  # which share the thread with the histories
        await bob.ok("history", room=room, states=True)
    slow.socket.transport.resume_reading()
    assert {(await slow.next(id=id_))["type"] for id_ in histories} == {"events"}
    assert refusals(server, "stalled_reader") == 0


async def test_a_long_history_is_the_same_from_any_point(server, home):
    (ann, bob), room = await long_game(server, home, 300)
    whole = await ann.history(room, states=True)
    assert [event["seq"] for event in whole] == list(range(1, 304))
    for after in (-5, 255, 256, 302, 303, 10**9):
        page = await bob.ok("history", room=room, after=after, states=True)
        assert page["events"] == whole[max(after, 0) :][: len(page["events"])]
        assert page["more"] == (after < 0) and bool(page["events"]) == (after < 303)


async def test_waiting_for_a_house_bot_holds_up_no_other_room(start_server, connect, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif 'ketting_client.house' in sys.orig_argv: sys.stdin.read()"
    )
    server = start_server(house_bots=True, env={"PYTHONPATH": str(tmp_path)})
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    spare, other = [(await each.ok("create", game="chain"))["room"] for each in (ann, bob)]
    await ann.send("add_bot", id=0, room=spare, level="max")
    await ann.ok("join", room=other)
    await bob.ok("move", room=other, turn=1, x=1, y=1)
    await ann.ok("move", room=other, turn=2, x=2, y=2)
    assert all(message.get("id") != 0 for message in ann.seen)


async def test_nobody_can_hold_all_house_bots(start_server, home):
    few = limits(house_seats_per_player=2, house_seats_per_address=3, house_seats=4)
    server, elsewhere = start_server(*BEHIND_PROXY, *few, house_bots=True), Household()
    hosts = [await place.connect(server, "host") for place in (home, home, elsewhere)]
    rooms = [
        (await host.ok("create", game="chain", settings={"seats": 9}))["room"] for host in hosts
    ]
    causes = ["a player can have 2", "your address can have 3", "all house bots are busy"]
    for host, room, granted, cause in zip(hosts, rooms, (2, 1, 1), causes, strict=True):
        for _ in range(granted):
            await host.ok("add_bot", room=room, level="random")
        assert cause in await limited(host, "add_bot", room=room, level="random")
    await hosts[0].ok("kick", room=rooms[0], name="House random")
    await hosts[2].ok("add_bot", room=rooms[2], level="random")
    elsewhere.leave()


async def test_futile_answers_are_judged_but_not_recorded(shared_server, home):
    ann = await home.connect(shared_server, "ann")
    puzzle = {"kind": "sums", "table": [[1] + [0] * 99] * 2}
    room = await seated([ann], "sums", puzzles=[puzzle])
    for shift in range(1, 100):
        assert (await ann.ok("answer", room=room, round=1, answer=[[0, shift]]))["miss"] > 0
    assert [event["type"] for event in await ann.history(room)].count("progress") == 30


async def test_a_seats_answers_have_a_cap_that_a_solution_passes(tight, home):
    ann, bob = [await home.connect(tight, name) for name in ("ann", "bob")]
    puzzle = {"kind": "sums", "table": [[1, 2, 3, 4], [2, 1, 4, 3]]}
    answer = {"room": await seated([ann, bob], "sums", puzzles=[puzzle]), "round": 1}
    for shift in (0, 1):
        await ann.ok("answer", **answer, answer=[[1, shift]])
    assert "after 2 answers" in await limited(ann, "answer", **answer, answer=[[1, 3]])
    await bob.ok("answer", **answer, answer=[[1, 3]])
    assert (await ann.ok("answer", **answer, answer=[[1, 2]]))["miss"] == 0


async def test_coming_and_going_has_a_cap_for_each_player(tight, home):
    ann, bob, cas = [await home.connect(tight, name) for name in ("ann", "bob", "cas")]
    room = (await ann.ok("create", game="chain", settings={"seats": 3}))["room"]
    for type_ in ("join", "leave") * 2:
        await bob.ok(type_, room=room)
    assert "4 changes in this room" in await limited(bob, "join", room=room)
    for on in (False, True) * 2:
        await ann.ok("set_chat", room=room, on=on)
    await limited(ann, "set_chat", room=room, on=False)
    await cas.ok("join", room=room)
    await ann.ok("start", room=room)


async def test_requests_that_race_each_other_pass_no_limit(tight, home):
    ann = await home.connect(tight, "ann")
    twins = [await (await home.connect(tight)).hello(ann.name, ann.token) for _ in range(12)]
    replies = await asyncio.gather(*(twin.ask("create", game="chain") for twin in twins))
    assert [reply["type"] for reply in replies].count("snapshot") == 2


async def test_stored_rooms_and_queues_have_a_cap(tight, home):
    ann = await home.connect(tight, "ann")
    for _ in range(3):
        await ann.ok("resign", room=await seated([ann], "sums"))
    assert "keeps 3 rooms" in await limited(ann, "create", game="chain")
    for seats in (7, 8, 8):
        await ann.ok("queue", game="chain", seats=seats)
    assert "waiting in 2 queues" in await limited(ann, "queue", game="chain", seats=9)
    await ann.ok("unqueue", game="chain", seats=7)
    await ann.ok("queue", game="chain", seats=9)


async def test_an_address_watches_only_so_much(tight, home):
    ann, bob = [await home.connect(tight, name) for name in ("ann", "bob")]
    room, other = await seated([ann, bob]), (await ann.ok("create", game="chain"))["room"]
    first, second, third = [await visitor(home, tight) for _ in range(3)]
    for watcher in (first, second):
        await watcher.ok("watch", room=room)
    assert "already watches 2" in await limited(third, "watch", room=other)
    await (await (await home.connect(tight)).hello(bob.name, bob.token)).ok("join", room=room)
    await bob.ok("resign", room=room)
    await third.ok("watch", room=other)


async def test_a_list_is_told_of_the_next_public_change_once(server, home):
    ann, lobby = await home.connect(server, "ann"), await visitor(home, server)
    await lobby.ok("list", notify=True)
    await ann.ok("create", game="chain", private=True)
    await lobby.ok("list")
    assert [message["type"] for message in lobby.seen] == ["welcome", "rooms", "rooms"]
    room = (await ann.ok("create", game="chain"))["room"]
    await lobby.next("list_changed")
    await lobby.ok("list", notify=True)
    await ann.ok("leave", room=room)
    await lobby.next("list_changed")
    await ann.ok("create", game="chain")
    await lobby.ok("list")
    assert [message["type"] for message in lobby.seen].count("list_changed") == 2


async def test_waiting_in_the_queue_is_not_measured_by_the_wall_clock(server, connect):
    """Two who are far apart meet after a second, although the clock was set back a year."""
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    with closing(sqlite3.connect(server.db, timeout=30, isolation_level=None)) as db:
        db.execute("INSERT INTO ratings VALUES ('chain', 'ann', 45.0, 1.0, 2680, 50)")
        for player in (ann, bob):
            await player.ok("queue", game="chain")
        db.execute("UPDATE tickets SET since = since + 365 * 86400000")
    await ann.next("snapshot", status="playing")


async def test_what_arrived_before_a_hang_up_takes_effect(server, home):
    bob, raw = await home.connect(server, "bob"), await home.websocket(server, "ann")
    room = (await bob.ok("create", game="chain"))["room"]
    says = (request("say", room=room, text=f"{number} " + "x" * 200) for number in range(20))
    raw.write(b"".join([request("join", room=room), *says]))
    raw.finish()
    await bob.next("said", text="19 " + "x" * 200)
