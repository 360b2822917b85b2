"""Challenges, games of days, blocks and reports, from the commands and the line client."""

import json
import re
import shlex

import pytest

from ketting import protocol as wire
from ketting.durations import DAY_MS, HOUR_MS
from ketting.protocol.challenges import Challenge
from ketting.protocol.moderation import Blocks, ListBlocks
from ketting_client import pages
from ketting_client.terminal.listings import deadline_in_words, rooms
from tests.client.cli.people import eventually, slow_game
from tests.client.cli.test_docs import examples

pytestmark = pytest.mark.bulk


async def test_the_examples_run(server, person, ketting, terminal, monkeypatch):
    monkeypatch.setenv("KETTING_NAME", "Ann")
    bob, told, room = await person("Bob"), [], ""
    for line in examples("club.md"):
        waiting = await pages.listed_rooms(bob, wire.List(mine=True))
        room = waiting[0].room if waiting else room
        _, *args = shlex.split(line.replace("ROOM", room))
        running = await terminal(*args, script=[])
        assert await running.status() == 0, running.output
        told.append(running.output)
    available, sent, mine, _, reported, _, blocks, _ = told
    assert "Nobody is available" in available
    assert "rated, chain reaction, 6×6, 3 d a move" in sent
    assert "Waiting for Bob to accept" in sent
    assert re.search(r"challenge .* Ann, Bob\?", mine)
    assert (await bob.request(wire.Watch(room))).result.reason == "withdrawn"
    assert "with the room's chat" in reported
    assert blocks.split() == ["Bob"]
    assert json.loads((await ketting("club", "blocks", "--json")).out) == []


async def test_your_games_come_by_urgency_and_a_move_leads_on(server, person, ketting, terminal):
    ann, bob = await person("Ann"), await person("Bob")
    soon, late = await slow_game(ann, bob, 5 * HOUR_MS), await slow_game(ann, bob, 3 * DAY_MS)
    theirs = await slow_game(bob, ann, HOUR_MS)
    asked = (await bob.request(Challenge(["Ann"], "sums"))).room
    _, *rows = (await ketting("rooms", "--mine", "--name", "Ann")).out.splitlines()
    assert [row.split()[0] for row in rows] == [soon, late, asked, theirs]
    assert re.search(r"your move, (3 d|2 d 23 h) left", rows[1])
    assert re.search(r"challenges you, (7 d|6 d 23 h) left", rows[2])
    assert re.search(r"their move, (1 h|59:\d\d) left", rows[3])
    assert soon in (await ketting("rooms", "--mine", "--name", "Ann", "--limit", 1)).out

    player = await terminal("play", soon, "--name", "Ann", script=["1 1", "next", "2 2", "next"])
    await player.expect("Waiting for you: 1 slow game and 1 challenge")
    await player.expect(r"Your move in 1 more game: against Bob, .* left\. Type next\.")
    await player.expect(rf"Room {late}: (?s:.*)Your turn \((3 d|2 d 23 h) left\)")
    await player.expect(r"No other game waits for your move\.\sYour games: ketting rooms --mine")
    assert await player.status() == 0
    await eventually(lambda: [bob.rooms[room].state.turn for room in (soon, late)] == [2, 2])


def test_any_rated_game_is_listed_as_rated():
    settings = {"width": 4, "height": 4, "move_ms": HOUR_MS}
    room = wire.RoomSummary("r", "chain", "playing", 2, (), "", settings, rated=True)
    assert "rated, 4×4, 1 h a move" in rooms([room])[1]


def test_time_left_is_right_on_a_machine_whose_clock_is_wrong():
    room = wire.RoomSummary("r", "chain", "playing", 2, (), "", {}, deadline=1 + 53 * HOUR_MS // 2)
    (shifted,) = pages._by_our_clock(wire.Rooms([room], None, now=1))
    assert deadline_in_words(shifted) == "1 d 2 h left"


async def test_somebody_available_answers_challenges_and_blocks(server, person, ketting, terminal):
    await person("Ann")
    bob, zoe = await person("Bob"), await person("Zoë")
    early = (await bob.request(Challenge(["Ann"], "chain"))).room
    ann = await terminal("play", "--available", "--plain", "--name", "Ann", live=True)
    await ann.expect("Bob challenges you: chain reaction, 10×10, 1 min a move")
    assert (await ketting("club", "available", "--name", "Bob")).out == "Ann\n"
    assert (await ketting("club", "available")).out == "Ann\n"
    room = (await zoe.request(Challenge(["Ann"], "chain", {"move_ms": DAY_MS}))).room
    await ann.expect(r"Zoë challenges you: .*\s+Type accept or decline")
    ann.type("accept")
    await ann.expect("Say which one")
    ann.type("decline bob", "accept")
    await ann.expect(f"Room {room}:")
    assert (await eventually(lambda: bob.rooms[early].result)).reason == "declined"
    await eventually(lambda: zoe.rooms[room].status == "playing")
    ann.type("report Zoë", "report Zoë: rude", "block Zoë")
    await ann.expect("a colon(?s:.*)The operator gets your report(?s:.*)Zoë is blocked")
    assert (await (await person("Ann")).request(ListBlocks(), Blocks)).names == ["Zoë"]


async def test_nobody_has_to_wait_in_a_slow_tournament(server, url, ketting, terminal):
    made = await ketting("tournament", "create", "--move-ms", "2d", "--name", "Ann", "--json")
    player = await terminal("play", "--tournament", json.loads(made.out)["tournament"], live=True)
    await player.expect("You are entered, and needn't stay")
    assert await player.status() == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--rated", "needs --challenge"),
        ("--challenge Bob --seats 3", "--seats: it doesn't go with --challenge"),
        ("--available --size 4", "--size: it doesn't go with --available"),
    ],
)
async def test_flags_that_do_not_fit_are_named(url, ketting, flags, cause):
    status, _, err = await ketting("play", *flags.split())
    assert (status, cause in err) == (2, True)


async def test_your_games_say_where_you_are_out(server, person, ketting):
    ann, *others = [await person(name) for name in ("Ann", "Bob", "Cas")]
    room = (await ann.request(Challenge(["Bob", "Cas"], "chain", {"move_ms": DAY_MS}))).room
    for each in others:
        await each.request(wire.Join(room))
    await ann.request(wire.Resign(room))
    assert "you are out" in (await ketting("rooms", "--mine", "--name", "Ann")).out
    assert " move, " in (await ketting("rooms", "--mine", "--name", "Bob")).out


async def test_a_challenge_that_you_leave_is_listed_as_withdrawn(server, person, ketting, terminal):
    bob = await person("Bob")
    ann = await terminal("play", "--challenge", "Bob", "--name", "Ann", script=["leave"])
    assert await ann.status() == 0, ann.output
    assert await pages.listed_rooms(bob, wire.List(mine=True)) == []
    closed = await ketting("rooms", "--mine", "--status", "over", "--name", "Ann")
    assert re.search(r"withdrawn .* Ann, Bob\?", closed.out)
