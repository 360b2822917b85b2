"""What NATS carries, and what happens when it doesn't."""

import asyncio
import random
from collections import Counter
from contextlib import closing

import msgpack
import pytest

from ketting_server.cluster.bus import Bus
from ketting_server.cluster.messages import Forwarded, Message, Notify
from ketting_server.rooms.decisions import _DECIDERS
from tests.server.cluster.nodes import Cluster, timeouts
from tests.server.cluster.relays import NatsRelay
from tests.support.puzzles import SUMS
from tests.support.servers import eventually
from tests.support.services import Nats
from tests.support.wire import play, seated


@pytest.fixture(scope="module")
def trio(tmp_path_factory, own_postgres):
    """Three nodes, each behind a relay of its own."""
    folder = tmp_path_factory.mktemp("trio")
    (folder / "nats.conf").write_text('max_pending: 2MB, write_deadline: "200ms"')
    nats = Nats("-c", folder / "nats.conf", "-l", folder / "nats.log").start()
    relays = [NatsRelay(nats.port) for _ in range(3)]
    with closing(Cluster(folder, own_postgres.new_database(), nats)) as cluster:
        nodes = cluster.start(*({"nats": relay.url} for relay in relays))
        for node, relay in zip(nodes, relays, strict=True):
            node.relay, node.nats_port, node.nats_log = relay, nats.port, folder / "nats.log"
        yield nodes
    for relay in relays:
        relay.close()
    nats.stop()


@pytest.fixture
def owner(trio):
    yield trio[0]
    for node in trio:
        node.relay.loses = lambda message: False


@pytest.fixture
def gateway(trio):
    return trio[1]


def published(messages, room):
    return [message[2] for message in messages if message[:2] == ["Publish", room]]


async def test_an_event_goes_once_to_a_node_with_an_audience_and_to_no_other(trio, arrive):
    owner, gateway, bystander = trio
    ann, bob = await arrive(owner, "ann"), await arrive(owner, "bob")
    room = await seated([ann, bob], width=32, height=32)
    fans = [await arrive(gateway, "fan") for _ in range(3)]
    for fan in fans:
        await fan.ok("watch", room=room)
    await play([ann, bob], room, random.Random(1), turns=10)
    for fan in fans:
        await fan.next("moved", turn=10)
        assert fan.events(room) == (await fan.history(room, states=True))[3:]
    await eventually(lambda: len(published(gateway.relay.messages, room)) >= 10)
    assert published(gateway.relay.messages, room) == list(range(4, 14))
    assert published(bystander.relay.messages + owner.relay.messages, room) == []


async def test_lost_events_and_a_lost_last_one_come_from_the_log(owner, gateway, arrive):
    ann, bob, fan = [await arrive(node, "p") for node in (owner, owner, gateway)]
    room = await seated([ann, bob])
    await fan.ok("watch", room=room)
    gateway.relay.loses = lambda message: published([message], room) in ([5], [6], [11])
    await play([ann, bob], room, random.Random(1), turns=6)
    await fan.next("moved", turn=6)
    await ann.ok("resign", room=room)
    await fan.next("ended")
    assert fan.events(room) == (await fan.history(room, states=True))[3:]
    await eventually(lambda: {5, 6, 11} <= set(published(gateway.relay.lost, room)))


async def test_a_lost_move_costs_no_turn(owner, gateway, arrive):
    ann, bob = await arrive(owner, "ann"), await arrive(gateway, "bob")
    room = await seated([ann, bob], move_ms=1500)
    await ann.move(room)
    owner.relay.loses = lambda message: message[0] == "Ask"
    assert await bob.refused("move", room=room, turn=2, x=5, y=5) == "unavailable"
    owner.relay.loses = lambda message: False
    assert (await bob.move(room))["turn"] == 2
    assert not timeouts(await bob.history(room))


async def test_a_node_comes_back_from_an_error_that_ends_its_connection(owner, gateway, arrive):
    ann, bob = await arrive(owner, "ann"), await arrive(gateway, "bob")
    room = await seated([ann, bob])
    gateway.relay.say_next = b"-ERR 'Slow Consumer'\r\n"
    await eventually(lambda: not gateway.relay.say_next)
    await ann.move(room)
    await bob.next("moved", turn=1)
    await bob.move(room)


async def test_a_node_that_nats_drops_as_too_slow_catches_up(owner, gateway, arrive):
    ann, bob = await arrive(owner, "ann"), await arrive(gateway, "bob")
    room = await seated([ann, bob])
    gateway.relay.cut()
    bundle = msgpack.packb(["busy", 1, [["Tell", "nowhere", bytes(10**6)]]])
    message = f"PUB ketting.{gateway.id} {len(bundle)}\r\n".encode() + bundle + b"\r\n"
    reader, writer = await asyncio.open_connection("127.0.0.1", gateway.nats_port)
    writer.writelines([b'CONNECT {"verbose": false}\r\n', *[message] * 40, b"PING\r\n"])
    await reader.readuntil(b"PONG\r\n")
    writer.close()
    await eventually(lambda: "Slow Consumer" in gateway.nats_log.read_text())
    await ann.move(room)
    gateway.relay.mend()
    await bob.next("moved", turn=1)
    await bob.move(room)


async def test_a_race_of_64_over_three_nodes(trio, arrive):
    players = await asyncio.gather(*(arrive(trio[seat % 3], "名" * 15) for seat in range(64)))
    room = await seated(players, "sums", puzzles=[SUMS.puzzle])
    await players[1].next("online", names=[player.name for player in players])
    answer = {"room": room, "round": 1, "answer": SUMS.right}
    await asyncio.gather(*(player.ok("answer", **answer) for player in players))
    log = [event["type"] for event in await players[1].history(room)]
    assert Counter(log)["progress"] == 64
    for player in players:
        await player.next("ended")
        seen = [event["type"] for event in player.events(room)]
        assert seen == log[-len(seen) :] and len(seen) >= 66


async def test_one_player_on_two_nodes_is_online_until_both_are_gone(trio, arrive):
    ann, bob = await arrive(trio[0], "ann"), await arrive(trio[1], "bob")
    room = await seated([ann, bob])
    phone = await arrive(trio[2], bob)
    await phone.ok("watch", room=room)
    await ann.next("online", names=[ann.name, bob.name])
    await bob.socket.close()
    assert (await ann.ok("watch", room=room))["online"] == [ann.name, bob.name]
    await ann.socket.close()
    await phone.next("online", names=[bob.name])


async def test_whoever_leaves_from_another_node_sees_it(owner, gateway, arrive):
    ann, bob = await arrive(owner, "ann"), await arrive(gateway, "bob")
    room = await seated([ann, bob], seats=3)
    await bob.ok("leave", room=room)
    await bob.next("left", name=bob.name)


def test_the_tags_that_released_nodes_send_stay():
    released = "Ask Answer Publish Reached Tell Presence Roll Aye Hindered Summon Nudge Beat"
    assert {kind.__struct_config__.tag for kind in Message.__args__} >= set(released.split())


def test_every_request_that_a_room_takes_can_be_forwarded():
    assert set(Forwarded.__args__) == set(_DECIDERS)


@pytest.fixture
async def bus(nats):
    """A node that writes to itself, with lists of what came and what didn't."""
    came, losses = [], []
    bus = Bus("one", nats.url)
    bus.on_message, bus.on_loss = lambda _, message: came.append(message), losses.append
    await bus.connect()
    running = asyncio.create_task(bus.run())
    yield bus, came, losses
    running.cancel()
    await bus.close()


async def test_more_than_a_payload_is_split_and_a_message_too_large_counts_as_lost(bus):
    bus, came, losses = bus
    messages = [Notify(str(number), bytes(100_000)) for number in range(30)]
    for message in [*messages, Notify("too large", bytes(2**20)), messages[0]]:
        bus.send("one", message)
    await eventually(lambda: len(came) == 31)
    assert (came, losses) == ([*messages, messages[0]], ["one"])


async def test_a_message_from_a_newer_node_is_skipped(bus):
    bus, came, losses = bus
    for message in (["Novelty", 1], ["Tell", "room", b"", None, "a later field"]):
        bus.send("one", message)
    await eventually(lambda: came)
    assert (came, losses) == ([Notify("room", b"")], [])
