"""A node dies, stops or freezes, and its rooms go on elsewhere."""

import asyncio

from tests.server.cluster.nodes import first_to_move, timeouts
from tests.support.puzzles import VALUES
from tests.support.servers import eventually
from tests.support.wire import first_moves, legal_cells, seated


async def test_rooms_queue_and_tournament_outlive_a_killed_node(cluster, arrive):
    doomed, heir = cluster.start({}, {})
    ann = await arrive(doomed, "ann")
    bob, cas = await arrive(heir, "bob"), await arrive(heir, "cas")
    room = await seated([ann, bob])
    shown = [await ann.move(room), await bob.move(room)]
    race = await seated([ann, bob], "words", puzzles=[VALUES.puzzle])
    await bob.ok("answer", room=race, round=1, answer=VALUES.wrong[0])
    code = (await ann.ok("create_tournament", game="chain", rounds=2))["tournament"]
    for entrant in (ann, bob):
        await entrant.ok("enter", tournament=code)
    await ann.ok("start_tournament", tournament=code)
    fixture = (await bob.next("snapshot", tournament=code))["room"]
    await ann.ok("queue", game="chain")
    # In the second, the room stays where it is and the mover's connection dies.
    blitzes = [await seated([ann, bob], move_ms=2000), await first_to_move(ann, bob, move_ms=2000)]

    with cluster.transaction() as no_eviction_yet:
        no_eviction_yet.execute("SELECT 1 FROM nodes FOR KEY SHARE")
        doomed.kill()
        ann = await arrive(heir, ann)
        assert set(ann.welcome["rooms"]) == {room, race, fixture, *blitzes}
        await cas.ok("queue", game="chain")  # and meets the ticket that Ann left on the dead node
        matched = (await cas.next("snapshot"))["room"]
    await cluster.moved(room, away_from=doomed)

    for blitz in blitzes:
        assert (await ann.move(blitz))["turn"] == 1
    resumed = await ann.ok("join", room=room)
    assert (resumed["seq"], resumed["state"]["turn"]) == (shown[-1]["seq"], 3)
    assert resumed["state"]["time_ms"] > 57_500  # the lease alone took more than the difference
    assert (await ann.history(room, states=True))[-2:] == shown
    await ann.move(room)
    await bob.next("moved", room=room, turn=3)
    raced = await bob.ok("watch", room=race)
    assert (raced["attempts_left"], raced["best"]) == (2, VALUES.wrong[0])
    await ann.next("snapshot", room=matched)

    await ann.ok("enter", tournament=code)
    for played in (1, 2):
        fixture = (await ann.next("snapshot", tournament=code))["room"]
        while (await bob.ok("watch", room=fixture))["status"] == "waiting":
            pass
        await first_moves([ann, bob], fixture)
        await ann.ok("resign", room=fixture)
        rows = (await bob.next("standings", played=played))["rows"]
    assert [(row["name"], row["wins"]) for row in rows] == [(bob.name, 2), (ann.name, 0)]
    assert cluster.rows("SELECT games FROM ratings") == [(2,), (2,)]


async def test_a_rolling_restart_hands_rooms_and_house_bots_over_at_once(cluster, arrive):
    nodes = cluster.start({"house_bots": True}, {"house_bots": True})
    ann = await arrive(nodes[0], "ann")
    room = (await ann.ok("create", game="chain"))["room"]
    await ann.ok("add_bot", room=room, level="random")
    for turn, (leaving, heir) in ((1, nodes), (3, nodes[::-1])):
        if turn > 1:
            heir.start()
        # Nothing explodes in the middle, so the game goes on wherever the bot places.
        middle = legal_cells((await ann.ok("watch", room=room))["state"])[44]
        await ann.ok("move", room=room, turn=turn, x=middle[0], y=middle[1])
        assert leaving.stop() == 0
        # No lease is left to wait for.
        assert cluster.rows("SELECT id FROM nodes") == [(heir.id,)]
        assert await ann.closed() == 1012
        ann = await arrive(heir, ann)
        if (await ann.ok("join", room=room))["state"]["turn"] == turn + 1:
            await ann.next("moved", seat=2)
    moves = [event for event in await ann.history(room) if event["type"] == "moved"]
    assert [(move["seat"], move["outcome"]) for move in moves] == [(1, "placed"), (2, "placed")] * 2


async def test_a_node_frozen_past_its_lease_neither_stores_nor_shows_anything(cluster, arrive):
    sleeper, heir = cluster.start({}, {})
    ann, fan = await arrive(sleeper, "ann"), await arrive(sleeper, "fan")
    bob, cas = await arrive(heir, "bob"), await arrive(heir, "cas")
    room = await seated([ann, bob])
    await fan.ok("watch", room=room)
    blitz = await seated([ann, bob], move_ms=2000)
    elsewhere = await first_to_move(bob, cas, move_ms=1500)

    sleeper.freeze()
    # Requests take effect in order, so the frozen node holds up a move that is not for it.
    await bob.send("watch", room=room)
    await bob.ok("move", room=elsewhere, turn=1, x=1, y=1)
    await cas.ok("resign", room=elsewhere)
    await ann.send("move", id=-1, room=room, turn=1, x=9, y=9)
    await ann.send("watch", id=-2, room=room)
    await cluster.moved(room, away_from=sleeper)
    phone = await arrive(heir, ann)
    await phone.ok("resign", room=blitz)
    true_move = await phone.move(room)
    sleeper.thaw()

    assert (await ann.next(id=-1))["code"] in ("unavailable", "stale_turn")
    late = await ann.next(id=-2)
    assert late.get("code") == "unavailable" or late["seq"] == true_move["seq"]
    await fan.next("moved", room=room, x=true_move["x"], y=true_move["y"])
    await ann.next("ended", room=blitz)
    assert not timeouts(ann.seen + bob.seen + await bob.history(blitz))

    # It takes part again, as a gateway for the rooms that it had.
    await bob.move(room)
    await ann.move(room)
    await fan.next("moved", turn=3)
    assert [event["seq"] for event in fan.events(room)] == [4, 5, 6]
    assert cluster.owner_of(room) == heir.id


async def test_the_database_stops_an_owner_that_still_believes_in_its_lease(cluster, arrive):
    [node] = cluster.start({})
    ann, bob = await arrive(node, "ann"), await arrive(node, "bob")
    room = await seated([ann, bob])
    with cluster.transaction() as eviction:
        eviction.execute("DELETE FROM nodes")
        moving = asyncio.create_task(ann.ask("move", room=room, turn=1, x=9, y=9))
        await eventually(lambda: node.metric("ketting_moves_total") or moving.done())
    assert (await moving)["code"] == "unavailable"
    assert (await ann.move(room))["turn"] == 1
    assert (await bob.next("moved"))["x"] == 1


async def test_a_failover_costs_no_bank(cluster, arrive):
    doomed, survivor = cluster.start({}, {})
    ann, bob = await arrive(survivor, "ann"), await arrive(doomed, "bob")
    room = await first_to_move(ann, bob, move_ms=1_000, bank_ms=60_000)
    await ann.move(room)
    doomed.kill()
    await cluster.moved(room, away_from=doomed)
    bob = await arrive(survivor, bob)
    assert (await bob.move(room))["state"]["banks"][1] == 60_000


async def test_a_player_who_is_back_before_the_failover_loses_no_bank(cluster, arrive):
    doomed, survivor = cluster.start({}, {})
    ann, bob = await arrive(survivor, "ann"), await arrive(doomed, "bob")
    room = await seated([ann, bob], move_ms=300, bank_ms=60_000)
    await ann.move(room)
    logged = len(survivor.log)
    doomed.kill()
    await eventually(lambda: "is silent" in survivor.log[logged:])
    bob = await arrive(survivor, bob)
    assert (await bob.move(room))["state"]["banks"][1] == 60_000


async def test_a_slow_tournament_goes_on_from_a_node_that_never_saw_it(cluster, arrive):
    [doomed] = cluster.start({})
    ann, bob = await arrive(doomed, "ann"), await arrive(doomed, "bob")
    wish = {"game": "chain", "settings": {"move_ms": 86_400_000}}
    code = (await ann.ok("create_tournament", **wish))["tournament"]
    for entrant in (ann, bob):
        await entrant.ok("enter", tournament=code)
    [first] = (await ann.ok("start_tournament", tournament=code))["playing"]
    await bob.next("snapshot", status="playing")
    [heir] = cluster.start({})
    doomed.kill()
    await cluster.moved(first["room"], away_from=doomed)
    await (await arrive(heir, ann)).ok("resign", room=first["room"])
    await eventually(lambda: heir.log.count("started: chain between") == 1)
    await eventually(lambda: cluster.rows("SELECT 1 FROM tournaments WHERE rests_at = version"))
    assert len((await arrive(heir, bob)).welcome["rooms"]) == 1


async def test_a_ban_resigns_slow_games_that_sleep_or_run_on_another_node(cluster, arrive):
    [doomed] = cluster.start({})
    ann, bob, cas = [await arrive(doomed, name) for name in ("ann", "bob", "cas")]
    rooms = asleep, awake = [await seated([bob, ann, cas], move_ms=86_400_000) for _ in range(2)]
    doomed.kill()
    owner, other = [cluster.launch("--admin-token", "a" * 20).await_ready() for _ in range(2)]
    await eventually(lambda: [cluster.owner_of(room) for room in rooms] == [None, None])
    ann, operator = await arrive(owner, ann), await arrive(other, "operator")
    await ann.ok("watch", room=awake)
    assert (cluster.owner_of(asleep), cluster.owner_of(awake)) == (None, owner.id)
    await operator.ok("operate", token="a" * 20)
    await operator.ok("ban", name=bob.name)
    await eventually(lambda: cluster.rows("SELECT mover FROM rooms") == [(2,), (2,)])
    for room in rooms:
        events = (await ann.ok("history", room=room))["events"]
        resigned = [(it["seat"], it["cause"]) for it in events if it["type"] == "resigned"]
        assert resigned == [(1, "removed")]
