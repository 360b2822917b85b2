import asyncio
import random

import psutil

from tests.support.wire import legal_cells

BOT = {"name": "House random", "bot": True}


async def against_the_house(host, game, **settings):
    room = (await host.ok("create", game=game, settings={"seats": 2, **settings}))["room"]
    await host.ok("add_bot", room=room, level="random")
    await host.next("started", room=room, players=[{"name": host.name, "bot": False}, BOT])
    return room


async def move_and_get_an_answer(host, room):
    state = (await host.ok("join", room=room))["state"]
    x, y = random.Random(1).choice(legal_cells(state))
    await host.ok("move", room=room, turn=state["turn"], x=x, y=y)
    await host.next("moved", room=room, turn=state["turn"] + 1, outcome="placed")


async def test_they_play_all_three_games_and_come_back_after_any_crash(start_server, connect):
    server = start_server(house_bots=True)
    ann = await connect(server, "ann")
    assert ann.welcome["house_bots"] == ["random", "easy", "medium", "hard", "max"]
    for game in ("sums", "words"):
        race = await against_the_house(ann, game, rounds=2)
        await ann.ok("resign", room=race)  # or it would leave her time to think
        await ann.next("progress", room=race, round=2, seat=2)
        await ann.next("ended", room=race, places=[2, 1])
    room = await against_the_house(ann, "chain")
    await move_and_get_an_answer(ann, room)

    (house,) = psutil.Process(server.process.pid).children()
    house.kill()
    await move_and_get_an_answer(ann, room)
    assert "starting them again" in server.log

    server.restart()
    ann = await connect(server, "ann", token=ann.token)
    await move_and_get_an_answer(ann, room)

    await ann.ok("resign", room=room)
    rematch = await ann.ok("rematch", room=room)
    assert (rematch["status"], rematch["players"][0]) == ("playing", BOT)
    await ann.next("moved", room=rematch["room"], seat=1, outcome="placed")


async def test_their_seats_are_counted_and_a_forgotten_room_frees_them(start_server, connect):
    limits = "house_seats=2,abandon_ms=200"
    server = start_server("--limit", limits, house_bots=True)
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    played = await against_the_house(bob, "chain")
    await bob.ok("resign", room=played)
    room = (await ann.ok("create", game="chain", settings={"seats": 9}))["room"]
    assert await bob.refused("add_bot", room=room, level="random") == "not_host"
    assert await ann.refused("add_bot", room=room, level="perfect") == "bad_settings"
    for _ in range(2):
        await ann.ok("add_bot", room=room, level="random")
    await ann.next("online", names=["ann", "House random", "House random 2"])
    assert await ann.refused("add_bot", room=room, level="random") == "rate_limited"
    assert await bob.refused("rematch", room=played) == "rate_limited"

    await ann.socket.close()
    async with asyncio.timeout(30):
        while (await bob.history(room))[-1].get("reason") != "abandoned":
            await asyncio.sleep(0.02)
    await bob.ok("rematch", room=played)
    assert (await bob.ok("recent", name="ann"))["rooms"] == []


async def test_a_server_without_them_says_so(shared_server, connect):
    host = await connect(shared_server, "no house")
    assert "house_bots" not in host.welcome
    room = (await host.ok("create", game="chain"))["room"]
    assert await host.refused("add_bot", room=room, level="easy") == "not_allowed"
