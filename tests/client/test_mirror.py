"""A room that a client keeps up to date by its events is the room that the server has."""

from random import Random

import msgspec

from ketting import protocol as wire
from ketting.chain import Game
from ketting_client import mirror
from tests.client.cli.people import eventually, open_room

VALUES = {"kind": "values", "alphabet": "AB", "values": [1, 2], "words": ["AB", "BB"]}
SUMS = {"kind": "sums", "table": [[1, 2, 3]] * 3}


def essence(room):
    """Without the clock, and what no event tells."""
    fields = msgspec.to_builtins(room) | {"id": None, "online": None, "best": None}
    return fields | {"state": fields.get("state") and fields["state"] | {"time_ms": None}}


async def check(mirrored, twin, room):
    """`twin` is another connection of the same player, which asks the server."""
    truth = await twin.request(wire.Watch(room))
    await eventually(lambda: mirrored.rooms[room].seq == truth.seq)
    assert essence(mirrored.rooms[room]) == essence(truth)
    return truth


async def test_through_a_game_of_chain_reaction(shared_server, player):
    host, ann, bob, eve = [await player(shared_server.url) for _ in range(4)]
    twin = await player(shared_server.url, ann.welcome.name)
    room = await open_room(host, auto_start=False, seats=4, width=3, height=3)
    for who, request in [
        (ann, wire.Join(room)),
        (bob, wire.Join(room)),
        (host, wire.Leave(room)),
        (eve, wire.Join(room)),
        (ann, wire.SetChat(room, False)),
        (ann, wire.Start(room)),
        (eve, wire.Resign(room)),
    ]:
        await who.request(request)
        truth = await check(ann, twin, room)
    rng = Random(1)
    while truth.status != "over":
        state = truth.state
        cell = rng.choice(Game.from_state(state, 3).legal_moves())
        await (ann, bob)[state.next - 1].request(wire.Move(room, state.turn, *cell))
        truth = await check(ann, twin, room)


async def test_through_a_race(shared_server, player):
    ann, bob = await player(shared_server.url), await player(shared_server.url)
    twin = await player(shared_server.url, ann.welcome.name)
    room = await open_room(ann, "sums", seats=2, puzzles=[SUMS])
    words = await open_room(ann, "words", seats=2, puzzles=[VALUES, VALUES])
    for who, request in [
        (bob, wire.Join(room)),
        (bob, wire.Answer(room, 1, [[1, 1]])),
        (bob, wire.Answer(room, 1, [])),
        (ann, wire.Answer(room, 1, [[1, 1], [2, 2]])),
        (bob, wire.Resign(room)),
        (bob, wire.Join(words)),
        (ann, wire.Answer(words, 1, [3, 5])),
        (bob, wire.Answer(words, 1, [3, 4])),
        (ann, wire.Answer(words, 1, [3, 4])),
        (ann, wire.Answer(words, 2, [0, 0])),
    ]:
        await who.request(request)
        await check(ann, twin, request.room)


async def test_a_late_join_needs_no_new_snapshot(shared_server, player):
    ann, bob = await player(shared_server.url), await player(shared_server.url)
    room = await open_room(ann, "sums", auto_start=False, seats=3, late_join=True, puzzles=[SUMS])
    await ann.request(wire.Start(room))
    before = await ann.request(wire.Watch(room))
    await bob.request(wire.Join(room))
    async for message in ann:
        if isinstance(message, wire.Joined) and message.name == bob.welcome.name:
            break
    mirrored = mirror.advance(before, message, ann.welcome.name)
    assert mirrored.state.scores == [0, 0]
    assert essence(mirrored) == essence(await ann.request(wire.Watch(room)))
