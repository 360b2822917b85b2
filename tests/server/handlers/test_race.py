import asyncio
import json
import signal
import sys

import pytest

from ketting import replay
from ketting.protocol.codec import convert_message
from tests.support.puzzles import EXERCISES, LETTERS, SORT, SUMS, VALUES
from tests.support.wire import seated

WITH_ENDLESS_WORD_PUZZLES = """
import itertools, runpy, sys
from ketting_server.rooms.race_settings import WordsSettings

deal = WordsSettings.deal
WordsSettings.deal = lambda *args: (next(deal(*args)) for _ in itertools.count())
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


async def answer(player, room, given, round_=1):
    judged = await player.ok("answer", room=room, round=round_, answer=given)
    return judged["miss"], judged["attempts_left"]


async def all_that_is_shown(client, room):
    """Everything that a client has got or can ask for about a room, as one text."""
    await client.ok("watch", room=room)
    await client.history(room, states=True)
    await client.ok("list", game="words")
    return json.dumps([message for message in client.seen if room in json.dumps(message)])


def values_of(puzzle):
    worth = dict(zip(puzzle["alphabet"], puzzle["values"], strict=True))
    return [sum(worth[letter] for letter in word) for word in puzzle["words"]]


async def test_a_round_of_each_kind(ann, bob):
    for game, puzzle, right, wrong, misses, attempts in EXERCISES.values():
        room = await seated([ann, bob], game, puzzles=[puzzle])
        assert (await ann.next("started", room=room))["state"]["puzzle"] == puzzle
        assert await bob.refused("answer", room=room, round=1, answer="?") == "bad_answer"
        assert await bob.refused("answer", room=room, round=2, answer=right) == "stale_round"
        left = attempts and attempts - 1
        assert await answer(bob, room, wrong[0]) == (misses[0], left)
        await ann.next("progress", room=room, seat=2, miss=None if attempts else misses[0])
        await bob.ok("resign", room=room)
        assert await answer(ann, room, right) == (0, left)
        scored = await bob.next("scored", room=room, misses=[0, misses[0]], points=[2, 0])
        assert scored["solution"] == right
        await bob.next("ended", room=room, reason="finished", places=[1, 2])


async def test_a_room_for_one_starts_at_once_and_the_clock_ends_its_rounds(ann):
    created = await ann.ok("create", game="sums", settings={"round_ms": 50})
    assert created["settings"] == {"seats": 1, "rounds": 3, "round_ms": 50, "level": "easy"}
    assert (created["status"], created["rated"]) == ("playing", False)
    await ann.next("ended", places=[1])
    events = await ann.history(created["room"])
    assert [(event["type"], event.get("round")) for event in events[2:-1]] == [
        ("scored", 1), ("round", 2), ("scored", 2), ("round", 3), ("scored", 3),
    ]  # fmt: skip


async def test_sixty_four_race_and_score_in_the_order_of_their_answers(shared_server, connect):
    players = await asyncio.gather(*(connect(shared_server, f"racer {n}") for n in range(64)))
    room = await seated(players, "words", kind="values", level="hard", rounds=1)
    solution = values_of((await players[0].next("started"))["state"]["puzzle"])
    for player in reversed(players):
        assert await answer(player, room, solution) == (0, 2)
    await players[0].next("scored", points=list(range(1, 65)), solution=solution)
    await players[63].next("ended", places=list(range(64, 0, -1)))


async def test_nobody_sees_an_answer_a_miss_or_a_later_puzzle_too_early(ann, bob, cas):
    settings = {"seats": 2, "puzzles": [VALUES.puzzle, SORT.puzzle]}
    room = (await ann.ok("create", game="words", settings=settings))["room"]
    assert '"CAB"' not in await all_that_is_shown(cas, room)
    await bob.ok("join", room=room)
    await answer(ann, room, [7, 7])
    await answer(ann, room, VALUES.right)
    assert "[21, 321]" in await all_that_is_shown(ann, room)
    for other in (bob, cas):
        shown = await all_that_is_shown(other, room)
        assert '"CAB"' in shown and '"misses": [null, null]' in shown
        for secret in ("[7, 7]", "[21, 321]", '"CC"', '"miss": 0', '"miss": 2', '"misses": [0'):
            assert secret not in shown

    await ann.ok("resign", room=room)
    await bob.ok("resign", room=room)
    shown = await all_that_is_shown(cas, room)
    last = convert_message(await cas.ok("watch", room=room))
    history = [
        convert_message(e, lambda _: last.game) for e in await cas.history(room, states=True)
    ]
    saved = replay.write(replay.from_room(last, history))
    assert replay.read(saved).rounds[0].solution == VALUES.right
    assert b'"CC"' not in saved and b"[7,7]" not in saved
    assert '"CC"' not in shown and "[7, 7]" not in shown


async def test_fresh_puzzles_differ_and_come_with_nothing_but_their_own_fields(ann):
    settings = {"kind": "letters", "level": "bot"}
    rooms = [await ann.ok("create", game="words", settings=settings) for _ in range(2)]
    assert rooms[0]["state"]["puzzle"] != rooms[1]["state"]["puzzle"]
    started = (await ann.history(rooms[0]["room"], states=True))[-1]
    assert started.keys() == {"type", "room", "seq", "players", "state"}
    assert started["state"].keys() == {"round", "puzzle", "misses", "scores", "time_ms", "resigned"}
    assert started["state"]["puzzle"].keys() == LETTERS.puzzle.keys()
    assert rooms[0]["settings"].keys() == {"seats", "rounds", "round_ms", "language", *settings}


@pytest.mark.parametrize(
    ("game", "puzzles", "cause"),
    [
        ("sums", [], "`puzzles`"),
        ("sums", [SUMS.puzzle] * 51, "`puzzles`"),
        ("sums", [SUMS.puzzle, SORT.puzzle], "puzzle 2: the kind must be one of sums"),
        ("words", [VALUES.puzzle | {"words": ["AZ"]}], "'Z'"),
        ("words", [LETTERS.puzzle | {"totals": [3]}], "3 words, but 1 totals"),
        ("words", [LETTERS.puzzle | {"solution": [1, 4, 3]}], "not 'solution'"),
    ],
)
async def test_a_flaw_in_the_hosts_puzzles_is_named(shared_server, connect, game, puzzles, cause):
    host = await connect(shared_server, "own puzzles", token="p" * 32)
    reply = await host.ask("create", game=game, settings={"puzzles": puzzles})
    assert reply["code"] == "bad_settings"
    assert cause in reply["message"]


async def test_a_crash_loses_no_puzzle_answer_or_attempt(start_server, database, connect):
    server = start_server(db=database)
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    waiting = (await ann.ok("create", game="sums", settings={"seats": 2}))["room"]
    room = await seated([ann, bob], "words", kind="values", rounds=2, round_ms=600_000)
    first = values_of((await ann.next("started"))["state"]["puzzle"])
    for player in (bob, ann):
        await answer(player, room, first)
    right = values_of((await ann.next("round"))["state"]["puzzle"])
    close, far = [0, *right[1:]], [0] * len(right)
    for player, given in [(ann, close), (ann, far), (bob, right)]:
        await answer(player, room, given, 2)
    before = [await player.ok("join", room=room) for player in (ann, bob)]

    server.restart()
    ann, bob = [await connect(server, each.name, token=each.token) for each in (ann, bob)]
    after = [await player.ok("join", room=room) for player in (ann, bob)]
    assert [(each["best"], each["attempts_left"]) for each in after] == [(close, 1), (right, 2)]
    assert after[0]["state"] | {"time_ms": 0} == before[0]["state"] | {"time_ms": 0}
    assert await answer(ann, room, far, 2) == (len(right), 1)
    await answer(ann, room, right, 2)
    await ann.next("scored", points=[1, 2], state={"scores": [2, 4]})
    assert (await bob.ok("join", room=waiting))["state"]["puzzle"]["kind"] == "sums"


async def test_a_burst_of_answers_takes_turns_with_other_connections(server, connect):
    players = [await connect(server, name) for name in ("ann", "bob")]
    unsolvable = {"kind": "sums", "table": [list(range(100)), [1] + [0] * 99]}
    room = await seated(players, "sums", puzzles=[unsolvable])
    request = {"type": "answer", "room": room, "round": 1}
    server.process.send_signal(signal.SIGSTOP)  # so that it finds both bursts waiting
    for player in players:
        player.send_at_once(*({**request, "answer": [[0, shift]]} for shift in range(30)))
    server.process.send_signal(signal.SIGCONT)
    assert {(await players[0].next("progress"))["seat"] for _ in range(30)} == {1, 2}


async def test_other_rooms_go_on_while_puzzles_are_made(start_server, connect):
    server = start_server(under=[sys.executable, "-c", WITH_ENDLESS_WORD_PUZZLES])
    ann, bob, cas = [await connect(server, name) for name in ("ann", "bob", "cas")]
    room = await seated([ann, bob])
    await cas.send("create", game="words")
    while not (await ann.ok("list", game="words"))["rooms"]:
        pass
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    assert (await bob.ok("create", game="sums"))["status"] == "playing"
    assert (await ann.ok("list", game="words", status="waiting"))["rooms"]
