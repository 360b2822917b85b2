import asyncio
import itertools

import pytest

from ketting import InvalidInput
from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Refused
from ketting_client import Connection, Disconnected, connection
from tests.client.cli.people import eventually, open_room
from tests.client.relay import next_of

ADMIN_TOKEN = "a" * 32


async def running_room(first, second):
    room = await open_room(first)
    await second.request(wire.Join(room))
    await next_of(first, wire.Started)
    return room


async def test_a_restart_is_only_a_pause(server, player):
    ann, bob = await player(server.url), await player(server.url)
    room, left = await running_room(ann, bob), await open_room(ann)
    await ann.request(wire.Unwatch(left))
    code = (await ann.request(wire.CreateTournament("chain"))).tournament
    await ann.request(wire.Move(room, 1, 2, 3))

    server.kill()
    await next_of(ann, Disconnected)
    meanwhile = asyncio.create_task(bob.request(wire.Move(room, 2, 5, 5)))
    await asyncio.to_thread(server.start)
    await meanwhile
    await eventually(lambda: ann.rooms[room].state.turn == 3)

    assert room in (await next_of(ann, wire.Welcome)).rooms
    assert (await next_of(ann, wire.Snapshot)).state.owners[2][1] == "1"
    assert list(ann.rooms) == [room]
    await ann.request(wire.Move(room, 3, 2, 3))
    assert (await next_of(ann, wire.Moved)).turn in (2, 3)
    await bob.request(wire.Enter(code))
    while not (await next_of(ann, wire.Standings)).rows:
        pass


async def test_a_gap_is_filled_by_a_snapshot(relay, shared_server, player):
    ann, bob = await player(relay.url), await player(shared_server.url)
    room = await running_room(ann, bob)
    relay.swaps["said"] = lambda _: []
    for text in ("lost", "after the gap"):
        await bob.request(wire.Say(room, text))
    snapshot = await next_of(ann, wire.Snapshot | wire.Event)
    assert isinstance(snapshot, wire.Snapshot)
    await bob.request(wire.Say(room, "in step again"))
    said = await next_of(ann, wire.Event)
    assert (said.seq, said.text) == (snapshot.seq + 1, "in step again")
    assert len(relay.sent("watch")) == 1


async def test_repeated_and_unknown_messages_are_passed_over(relay, shared_server, player):
    ann, bob = await player(relay.url), await player(shared_server.url)
    room = await running_room(ann, bob)
    relay.swaps["said"] = lambda said: [{"type": "fanfare"}, said | {"volume": 11}, said]
    for text in ("one", "two"):
        await bob.request(wire.Say(room, text))
    assert [(await next_of(ann, wire.Event)).text for _ in range(2)] == ["one", "two"]
    assert not relay.sent("watch")


async def test_an_event_of_an_unknown_type_leaves_no_hole(relay, shared_server, player):
    ann, bob = await player(relay.url), await player(shared_server.url)
    room = await running_room(ann, bob)
    relay.swaps["said"] = lambda said: [said | {"type": "sang"}]
    await bob.request(wire.Say(room, "la"))
    await ann.request(wire.Move(room, 1, 1, 1))
    await eventually(lambda: ann.rooms[room].state.turn == 2)


async def test_a_room_whose_reply_is_lost_is_created_once(relay, player):
    ann = await player(relay.url)
    relay.swaps["snapshot"] = None
    room = await open_room(ann)
    assert len(relay.sent("create")) == 2
    assert list(ann.welcome.rooms) == [room]
    assert list((await player(relay.url, ann.welcome.name)).welcome.rooms) == [room]


async def test_chat_whose_reply_is_lost_is_not_said_twice(relay, player):
    ann = await player(relay.url)
    room = await open_room(ann)
    relay.swaps["ok"] = None
    with pytest.raises(Refused, match="lost before the server answered"):
        await ann.request(wire.Say(room, "once"))
    assert sum(isinstance(event, wire.Said) for event in await ann.history(room)) == 1


@pytest.mark.parametrize(
    ("code", "retry_ms", "tries"),
    [("unavailable", None, 2), ("rate_limited", 5, 2), ("rate_limited", 60_000, 1)],
)
async def test_only_a_short_refusal_is_waited_out(relay, player, code, retry_ms, tries):
    ann = await player(relay.url)
    error = {"type": "error", "code": code, "message": "not\x1b[2J now", "retry_ms": retry_ms}
    relay.swaps["rooms"] = lambda reply: [error | {"id": reply["id"]}]
    if tries == 1:
        with pytest.raises(Refused, match=r"not�\[2J now"):
            await ann.request(wire.List())
    else:
        assert isinstance(await ann.request(wire.List()), wire.Rooms)
    assert len(relay.sent("list")) == tries


async def test_the_pauses_go_on_growing_while_a_server_keeps_hanging_up(relay, player, monkeypatch):
    taken = []

    def back_off():
        for step in itertools.count():
            taken.append(step)
            if step < 3:
                relay.swaps["welcome"] = None
            yield 0

    monkeypatch.setattr(connection, "back_off", back_off)
    ann = await player(relay.url)
    await next_of(ann, wire.Welcome)
    await relay.hang_up()
    await next_of(ann, wire.Welcome)
    assert taken == [0, 1, 2, 3]


async def test_a_ban_ends_the_stream_and_every_request(start_server, player):
    server = start_server("--admin-token", ADMIN_TOKEN)
    ann = await player(server.url, "Ann")
    async with Connection(server.url) as operator:
        await operator.request(wire.Operate(ADMIN_TOKEN))
        await operator.request(wire.Ban("Ann"))
    for doomed in (next_of(ann, wire.Snapshot), ann.request(wire.List())):
        with pytest.raises(Refused) as refusal:
            await doomed
        assert refusal.value.code == "banned"


async def test_closing_ends_a_request_that_still_waits(relay, player):
    async with Connection(relay.url) as visitor:
        relay.swaps["rooms"] = lambda _: []
        waiting = asyncio.create_task(visitor.request(wire.List()))
        await eventually(lambda: not relay.swaps)
    with pytest.raises(KettingError, match="closed"):
        await waiting


async def test_a_request_too_large_is_not_sent(relay, player):
    ann = await player(relay.url)
    with pytest.raises(InvalidInput, match="64 KiB"):
        await ann.request(wire.Create("chain", {"board": ["." * 70_000]}))
    assert not relay.sent("create")


async def test_a_history_is_read_across_its_pages(relay, player):
    ann = await player(relay.url)
    room = await open_room(ann)
    for text in "abc":
        await ann.request(wire.Say(room, text))
    relay.swaps["events"] = lambda page: [page | {"events": page["events"][:2], "more": True}]
    assert [event.seq for event in await ann.history(room)] == [1, 2, 3, 4]
    assert len(relay.sent("history")) == 2
