"""A game that is only in the two tables gets all that the others have."""

import sys

import pytest

from ketting import protocol as wire
from ketting.games import GAMES
from ketting_client import Connection
from tests.server.nim import NIM, NimState
from tests.support.needs import ROOT
from tests.support.wire import seated


@pytest.fixture
def server(start_server):
    return start_server(under=[sys.executable, "-m", "tests.server.nim"], cwd=ROOT)


@pytest.fixture
async def players(server, connect):
    return {name: await connect(server, name) for name in ("ann", "bob")}


async def test_seats_a_restart_and_a_clock(server, players, connect):
    ann, bob = players.values()
    room = await seated([ann, bob], "nim")
    assert (await bob.ok("watch", room=room))["seat"] == 2
    await ann.ok("move", room=room, turn=1, x=2, y=0)
    server.restart()
    bob = await connect(server, "bob", token=bob.token)
    assert (await bob.ok("join", room=room))["state"]["stones"] == 3
    await bob.ok("move", room=room, turn=2, x=3, y=0)
    await bob.next("ended", reason="last_stone", places=[2, 1])

    ann = await connect(server, "ann", token=ann.token)
    room = await seated([bob, ann], "nim", move_ms=50)
    await ann.next("ended", room=room, places=[2, 1])
    assert len((await ann.ok("list", game="nim", status="over"))["rooms"]) == 2


async def test_matchmaking_ratings_and_a_tournament(players):
    for player in players.values():
        await player.ok("queue", game="nim")
    room = await players["ann"].next("snapshot", status="playing", rated=True)
    winner, loser = (players[each["name"]] for each in room["players"])
    await winner.ok("move", room=room["room"], turn=1, x=3, y=0)
    ratings = (await loser.ok("leaderboard", game="nim"))["ratings"]
    assert [row["name"] for row in ratings] == [winner.name, loser.name]

    code = (await winner.ok("create_tournament", game="nim", rounds=1))["tournament"]
    for player in players.values():
        await player.ok("enter", tournament=code)
    await winner.ok("start_tournament", tournament=code)
    room = (await loser.next("snapshot", tournament=code))["room"]
    await loser.next("started", room=room)
    await loser.ok("resign", room=room)
    rows = (await winner.next("standings", status="over"))["rows"]
    assert [(row["name"], row["points"]) for row in rows] == [(winner.name, 1), (loser.name, 0)]


async def test_a_client_reads_its_states(server, players, monkeypatch):
    monkeypatch.setitem(GAMES, NIM.name, NIM)
    room = await seated(list(players.values()), "nim")
    async with Connection(server.url) as visitor:
        assert isinstance((await visitor.history(room, states=True))[-1].state, NimState)
        assert (await visitor.request(wire.Watch(room))).state.stones == 5
        await players["ann"].ok("move", room=room, turn=1, x=1, y=0)
        async for message in visitor:
            if isinstance(message, wire.Moved):
                assert message.state == NimState(2, 2, 4, 60_000)
                break
