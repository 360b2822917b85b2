"""PostgreSQL or NATS is away, for every node or for one."""

import asyncio

import pytest

from ketting.errors import KettingError
from ketting_server.store.opening import open_database
from tests.server.cluster.nodes import first_to_move, timeouts
from tests.support.servers import eventually
from tests.support.wire import first_moves

# Shorter than it takes to notice that a service has frozen.
MOVE_MS = 1500


@pytest.mark.parametrize("name", ["nats", "postgres"])
async def test_games_pause_while_a_service_is_frozen_or_down(cluster, arrive, request, name):
    service, nodes = request.getfixturevalue(name), cluster.start({}, {})
    ann, bob = await arrive(nodes[0], "ann"), await arrive(nodes[1], "bob")
    for away, back in ((service.freeze, service.thaw), (service.stop, service.start)):
        room = await first_to_move(bob, ann, move_ms=MOVE_MS)
        away()
        await eventually(lambda: not any(node.healthy for node in nodes))
        assert await bob.refused("move", room=room, turn=1, x=1, y=1) == "unavailable"
        assert await ann.refused("list") == "unavailable"
        back()
        assert (await bob.move(room))["turn"] == 1
        await ann.next("moved", room=room, turn=1)
        await ann.ok("resign", room=room)
        assert not timeouts(await ann.history(room))
    assert not any("lost its lease" in node.log for node in nodes)


async def test_a_server_on_postgres_alone_outlasts_its_restart(start_server, postgres, arrive):
    server = start_server(db=(url := postgres.new_database()))
    ann, bob = await arrive(server, "ann"), await arrive(server, "bob")
    room = await first_to_move(ann, bob)
    postgres.stop()
    assert await ann.refused("move", room=room, turn=1, x=5, y=5) == "unavailable"
    postgres.start()
    await ann.ok("resign", room=room)
    await bob.next("ended")
    assert bob.events(room)[1:] == (await bob.history(room, states=True))[3:]
    with pytest.raises(KettingError, match="already using it"):
        open_database(url)


async def test_a_node_that_is_cut_off_gives_its_rooms_up(
    cluster, arrive, nats_relay, postgres_relay
):
    deaf, blind, heir = cluster.start({"nats": nats_relay.url}, {"db": postgres_relay.url}, {})
    hosts, bob = [await arrive(node, "host") for node in (deaf, blind)], await arrive(heir, "bob")
    rooms = [await first_to_move(bob, host, move_ms=MOVE_MS) for host in hosts]
    nats_relay.cut()
    postgres_relay.cut()

    async def play_on(room):
        assert (await phones[room].move(room))["turn"] == 1
        await phones[room].ok("resign", room=room)

    phones = {room: await arrive(heir, bob) for room in rooms}
    await asyncio.gather(*map(play_on, rooms))
    assert not deaf.healthy and not blind.healthy
    nats_relay.mend()
    postgres_relay.mend()
    for host, room in zip(hosts, rooms, strict=True):
        await host.next("ended", room=room)
        assert [event["type"] for event in host.events(room)[-3:]] == ["moved", "resigned", "ended"]
        assert not timeouts(host.seen)
        await host.ok("create", game="chain")


async def test_a_commit_of_unknown_outcome_counts_once(cluster, arrive, postgres_relay):
    [node] = cluster.start({"db": postgres_relay.url})
    ann, bob = await arrive(node, "ann"), await arrive(node, "bob")
    for player in (ann, bob):
        await player.ok("queue", game="chain")
    room = (await ann.next("snapshot"))["room"]
    await bob.next("snapshot")
    await first_moves([ann, bob], room)
    postgres_relay.hides_commit_of = b"INSERT"
    await ann.send("resign", room=room)
    await bob.next("ended")
    assert postgres_relay.hidden == 1
    assert [event["type"] for event in (await bob.history(room))[5:]] == ["resigned", "ended"]
    assert cluster.rows("SELECT games FROM ratings") == [(1,), (1,)]
