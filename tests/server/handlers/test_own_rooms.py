"""What a player finds again from any device: their rooms, and the offers of a rematch."""

from tests.support.wire import seated


async def mine(player, **filters):
    return [room["room"] for room in (await player.ok("list", mine=True, **filters))["rooms"]]


async def finished(players):
    room = await seated(players)
    for player in players[1:]:
        await player.ok("resign", room=room)
    return room


async def test_your_rooms_are_those_that_you_host_opened_or_sit_in(ann, bob, cas, arrive):
    async def create(player, game="chain", **fields):
        return (await player.ok("create", game=game, private=True, **fields))["room"]

    over = await finished([bob, ann])
    hosted = await create(ann, "sums", play=False)
    given_away = await create(ann, auto_start=False)
    await cas.ok("join", room=given_away)
    await ann.ok("leave", room=given_away)
    running = await seated([bob, ann])
    await create(bob)

    assert await mine(ann) == [running, given_away, hosted]
    assert await mine(ann, status="waiting") == [given_away, hosted]
    assert await mine(ann, game="sums") == [hosted]
    assert await mine(ann, status="over") == [over]
    assert await mine(cas) == [given_away]
    visitor = await arrive()
    await visitor.ok("visit", protocol=1)
    assert await visitor.refused("list", mine=True) == "hello_first"


async def test_a_host_who_left_is_marked_until_somebody_takes_over(ann, bob):
    room = (await ann.ok("create", game="chain"))["room"]
    await bob.ok("watch", room=room)
    await ann.ok("leave", room=room)
    await bob.next("left", host_left=True)
    assert (await bob.ok("watch", room=room))["host_left"]
    assert (await ann.ok("list", mine=True))["rooms"][0]["host_left"]
    joined = await bob.ok("join", room=room)
    assert (joined["host"], joined.get("host_left")) == (bob.name, None)


async def test_a_rematch_that_everybody_left_closes_and_can_be_offered_again(ann, bob):
    async def offers():
        return (await bob.ok("list_offers", room=room))["names"]

    room = await finished([ann, bob])
    assert await offers() == []
    first = (await ann.ok("rematch", room=room))["room"]
    assert await offers() == [ann.name]
    await ann.ok("leave", room=first)
    await bob.next("rematch_withdrawn", room=room, name=ann.name)
    assert (await bob.ok("watch", room=first))["result"]["reason"] == "abandoned"
    assert await offers() == []

    second = await bob.ok("rematch", room=room)
    assert second["room"] != first and second["lineup"] == [bob.name, ann.name]
    assert (await ann.ok("rematch", room=room))["status"] == "playing"


async def test_the_others_start_a_rematch_whose_host_has_gone(ann, bob, cas, arrive):
    room = await finished([ann, bob, cas, await arrive("dan")])
    for player in (ann, bob, cas):
        rematch = (await player.ok("rematch", room=room))["room"]
    await bob.next("online", names=[ann.name, bob.name, cas.name], room=rematch)
    assert await bob.refused("start", room=rematch) == "not_host"
    await ann.socket.close()
    await bob.next("online", names=[bob.name, cas.name], room=rematch)
    await bob.ok("start", room=rematch)
    await cas.next("started", room=rematch)
    await cas.next("rematch_withdrawn", room=room, name=bob.name)  # Dan can no longer join
