import random

import msgpack

from ketting.chain import MAPS, Game
from tests.support.needs import vectors
from tests.support.wire import play, seated


async def test_nine_seats_play_a_map_to_its_end_and_all_see_the_same(arrive):
    players = [await arrive(f"p{seat}") for seat in range(1, 10)]
    room = await seated(players, map="diamond")
    spectator = await arrive("fan")
    first = await spectator.ok("watch", room=room)
    last = await play(players, room, random.Random(1))
    await spectator.next("ended", places=last["result"]["places"])

    game, seen = Game(MAPS["diamond"], 9), spectator.events(room)
    assert [event["seq"] for event in seen] == list(range(first["seq"] + 1, last["seq"] + 1))
    for event in seen[:-1]:
        game = game.play(event["x"], event["y"])
        assert Game.from_state(event["state"], 9) == game
    assert list(game.result.places) == last["result"]["places"]
    assert (await spectator.history(room, states=True))[first["seq"] :] == seen
    assert not any("state" in event for event in await spectator.history(room))


async def test_the_rules_own_cases_hold_over_the_wire(ann, bob, cas):
    for case in vectors("chain")["games"][:12]:
        players = [ann, bob, cas][: case["seats"]]
        rows = [
            "".join("X" if [x, y] in case["walls"] else "." for x in range(1, case["width"] + 1))
            for y in range(1, case["height"] + 1)
        ]
        room, state = await seated(players, board=rows), {"turn": 1, "next": 1}
        for step in case["steps"]:
            if "resign" in step:
                await players[step["resign"] - 1].ok("resign", room=room)
                event = await ann.next("resigned", room=room)
            else:
                x, y = step["move"]
                await players[state["next"] - 1].ok("move", room=room, turn=state["turn"], x=x, y=y)
                event = await ann.next("moved", room=room, outcome=step["outcome"])
            state = event["state"]
            assert (event["out"], state["next"]) == (step["out"], step["next"])
        assert (await cas.ok("watch", room=room))["result"] == case["end"]


async def test_a_move_counts_once_and_only_in_its_turn(ann, bob, cas):
    room = await seated([ann, bob])
    move = {"room": room, "x": 1, "y": 1}
    assert await cas.refused("move", turn=1, **move) == "not_seated"
    assert await bob.refused("move", turn=1, **move) == "not_your_turn"
    assert await bob.refused("move", turn=2, **move) == "stale_turn"
    assert await ann.refused("answer", room=room, round=1, answer=[]) == "bad_message"
    assert await ann.ok("move", turn=1, **move) == {"type": "ok", "id": 4, "room": room}
    assert await ann.refused("move", turn=1, **move) == "stale_turn"
    assert await ann.refused("move", turn=1, room="nowhere\x00", x=1, y=1) == "no_room"
    await ann.ok("resign", room=room)
    assert await bob.refused("move", turn=2, **move) == "not_playing"
    assert [event["type"] for event in (await cas.history(room))[3:]] == [
        "moved", "resigned", "ended",
    ]  # fmt: skip


async def test_requests_take_effect_in_order_and_a_bare_ok_is_left_out(ann, bob):
    room = (await ann.ok("create", game="chain", play=False))["room"]
    await bob.ok("join", room=room)
    await ann.ok("join", room=room)
    await bob.send("move", room=room, turn=1, x=1, y=1)
    await bob.send("history", room=room)
    await bob.send("resign", room=room)
    await bob.send("watch", room=room)
    assert (await bob.next("events"))["events"][-1]["type"] == "moved"
    await bob.next("snapshot", status="over")
    assert not any(message["type"] == "ok" for message in bob.seen)


async def test_the_clock_ends_a_turn_and_repeated_timeouts_resign(ann, bob):
    room = await seated([ann, bob], move_ms=50)
    timeout = await bob.next("moved")
    assert (timeout["outcome"], timeout["x"], timeout["y"]) == ("timeout", 0, 0)
    await bob.next("ended", reason="nobody_left", places=[1, 1])
    room = await seated([ann, bob], move_ms=50, max_timeouts=1)
    await bob.next("resigned", room=room, seat=1)
    await bob.next("ended", room=room, places=[2, 1])


async def test_another_seats_resignation_leaves_the_clock_running(ann, bob, cas):
    room = await seated([ann, bob, cas])
    while (await cas.ok("watch", room=room))["state"]["time_ms"] == 60_000:
        pass
    await cas.ok("resign", room=room)
    state = (await ann.next("resigned"))["state"]
    assert (state["turn"], state["alive"]) == (1, [1, 2])
    assert state["time_ms"] < 60_000
    assert await cas.refused("resign", room=room) == "not_playing"


async def test_one_player_on_two_connections(ann, bob, arrive):
    room = await seated([ann, bob])
    phone = await arrive(ann.name, exactly=True, token=ann.token)
    await phone.ok("move", room=room, turn=1, x=2, y=2)
    await ann.next("moved", seat=1)


async def test_who_is_online_and_unwatching(ann, bob, cas):
    room = await seated([ann, bob])
    await ann.next("online", names=[ann.name, bob.name])
    await cas.ok("watch", room=room)
    await cas.ok("unwatch", room=room)
    await ann.socket.close()
    await bob.next("online", names=[bob.name])
    await bob.ok("resign", room=room)
    await cas.settle()
    assert cas.events(room) == []


async def test_a_long_history_comes_in_pages(ann, bob):
    room = await seated([ann, bob], width=32, height=32)
    await play([ann, bob], room, random.Random(1), turns=130)
    assert (await ann.ok("history", room=room, states=True))["more"]
    assert [event["seq"] for event in await ann.history(room, states=True)] == [*range(1, 134)]
    assert (await ann.ok("history", room=room, after=10**9))["events"] == []


async def test_bad_frames_get_an_error_and_change_nothing(ann, bob):
    room = await seated([ann, bob])
    move = {"type": "move", "room": room, "turn": 1, "x": 1, "y": 1}
    wrong = [True, 1.0, "1", None, 2**53, 2**64 - 1, float("nan"), b"1", msgpack.ExtType(1, b"")]
    frames = [
        *(msgpack.packb(move | {"x": value}) for value in wrong),
        *map(msgpack.packb, [[], 7, {}, {1: 2}, {"type": 3}, {"type": "dance"}, {"type": "ok"}]),
        msgpack.packb(move | {"id": "one"}),
        msgpack.packb(move | {"extra": msgpack.Timestamp(0)}),
        msgpack.packb(move) + b"\x00",
        *(b"", b"\xc1", b"\xa1\xff", b"\x91" * 5000, b"\xdc\xff\xff" * 1400),
        *("", "{", "[" * 5000, '{"type": "list", "x": NaN}', '{"type": "join", "room": "\\ud800"}'),
    ]
    for frame in frames:
        await ann.socket.send(frame)
        await ann.next("error", code="bad_message")
    await ann.send("move", id=77, room=room, turn="1")
    await ann.next("error", id=77, room=room, code="bad_message")
    await ann.ok("move", room=room, turn=1, x=1, y=1, unset=None)


async def test_a_message_may_come_in_fragments(ann):
    frame = msgpack.packb({"type": "list", "id": 99})
    await ann.socket.send([frame[:3], b"", frame[3:]])
    await ann.next("rooms", id=99)
