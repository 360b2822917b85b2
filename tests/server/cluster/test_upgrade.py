"""A rolling upgrade: a node of the latest release, and one of today beside it."""

from tests.server.cluster.nodes import first_to_move, timeouts
from tests.support.needs import program
from tests.support.releases import LATEST_RELEASE, environment_of


async def test_a_released_node_and_a_new_one_are_one_server(cluster, arrive, tmp_path):
    program("git")
    [old] = cluster.start({"env": environment_of(LATEST_RELEASE, tmp_path / "release")})
    [new] = cluster.start({})
    ann, bob = await arrive(old, "ann"), await arrive(new, "bob")

    rooms = [await first_to_move(ann, bob), await first_to_move(bob, ann)]
    assert [cluster.owner_of(room) for room in rooms] == [new.id, old.id]
    for room, (first, second) in zip(rooms, [(ann, bob), (bob, ann)], strict=True):
        assert await first.move(room) == await second.next("moved", room=room, turn=1)
        await second.move(room)
        # A clock runs out only once the other node has confirmed that the turn was fair.
        hurried = await first_to_move(first, second, move_ms=100, max_timeouts=1)
        assert timeouts([await first.next("moved", room=hurried)])
    # Only the new code says which game a history is of, so the nodes really differ.
    assert ["game" in await each.ok("history", room=rooms[0]) for each in (ann, bob)] == [0, 1]

    for player in (ann, bob):
        await player.ok("queue", game="chain")
    matched = [await player.next("snapshot", id=None, rated=True) for player in (ann, bob)]
    assert matched[0]["room"] == matched[1]["room"]
    await ann.ok("resign", room=matched[0]["room"])

    code = (await ann.ok("create_tournament", game="chain", rounds=1))["tournament"]
    for player in (ann, bob):
        await player.ok("enter", tournament=code)
    await ann.ok("start_tournament", tournament=code)
    room = (await bob.next("snapshot", tournament=code))["room"]
    await ann.next("snapshot", tournament=code)
    while (await bob.ok("watch", room=room))["status"] == "waiting":
        pass
    await bob.ok("resign", room=room)
    for player in (ann, bob):
        assert (await player.next("standings", status="over"))["rows"][0]["name"] == ann.name

    # The old node reads the new one's records, and is spared what it could not read.
    await ann.ok("move", room=rooms[0], turn=3, x=0, y=0)
    await bob.ok("move", room=rooms[0], turn=4, x=0, y=0, fault="crash")
    assert len(await ann.history(rooms[0])) == len(await bob.history(rooms[0]))
    banked = {"game": "chain", "settings": {"bank_ms": 1_000}}
    for request in ("create", "create_tournament"):
        assert await bob.refused(request, **banked) == "bad_settings"

    assert old.stop() == 0
    await cluster.moved(rooms[1], away_from=old)
    assert (await bob.move(rooms[1]))["turn"] == 3
    await bob.ok("create", **banked)
