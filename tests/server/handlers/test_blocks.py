import pytest

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_challenges import challenged, mine
from tests.support.wire import first_moves, seated, unique


def said(events):
    return [(each["name"], each["text"]) for each in events if each["type"] == "said"]


def got(client, type_):
    return [each for each in client.seen if each["type"] == type_]


async def available(client):
    return {each["name"] for each in (await client.ok("list_available"))["players"]}


async def test_a_blocked_players_chat_reaches_no_connection_of_yours(arrive, ann, bob, cas):
    room = await seated([ann, bob, cas])
    phones = [await arrive(ann.name, exactly=True, token=ann.token) for _ in range(3)]
    for phone in phones:  # on each node, and in both encodings
        await phone.ok("watch", room=room)
    await bob.ok("say", room=room, text="before")
    await ann.ok("block", name=bob.name.upper())
    for own in (ann, *phones):
        await own.next("history_changed", room=room)
    await bob.ok("say", room=room, text="after")
    await cas.ok("say", room=room, text="kind")

    for own in (ann, *phones):
        await own.next("said", text="kind")
        assert said(own.seen) == [(bob.name, "before"), (bob.name, ""), (cas.name, "kind")]
        seqs = [each["seq"] for each in own.events(room)]
        assert seqs == list(range(seqs[0], seqs[-1] + 1))
    assert said(await ann.history(room)) == [(bob.name, ""), (bob.name, ""), (cas.name, "kind")]
    for other in (bob, cas):
        assert [text for _, text in said(await other.history(room))] == ["before", "after", "kind"]
        assert not got(other, "history_changed")

    await ann.ok("block", name=bob.name, blocked=False)
    await bob.ok("say", room=room, text="sorry")
    await ann.next("said", text="sorry")
    assert said(await ann.history(room)) == said(await bob.history(room))


async def test_nor_do_their_words_and_offers_after_the_game(ann, bob, cas):
    room = await seated([ann, bob, cas])
    await ann.ok("block", name=bob.name)
    await ann.ok("stop", room=room)
    await bob.ok("say", room=room, text="rude")
    await bob.ok("rematch", room=room)
    await cas.next("rematch_offered", name=bob.name)
    await cas.ok("say", room=room, text="kind")

    assert (await ann.next("said_after"))["text"] == "kind"
    assert [it["text"] for it in (await ann.ok("get_chat", room=room))["said_after"]] == ["kind"]
    assert len((await bob.ok("get_chat", room=room))["said_after"]) == 2
    assert (await ann.ok("list_offers", room=room))["names"] == []
    assert (await bob.ok("list_offers", room=room))["names"] == [bob.name]
    assert not got(ann, "rematch_offered")


async def test_a_slow_rematch_is_listed_for_the_rivals_who_have_not_blocked_it(ann, bob, cas):
    slow = await seated([ann, bob, cas], move_ms=86_400_000)
    quick = await seated([ann, bob, cas])
    await ann.ok("block", name=bob.name)
    for room in (slow, quick):
        await ann.ok("stop", room=room)
    await bob.ok("rematch", room=quick)
    rematch = (await bob.ok("rematch", room=slow))["room"]
    assert (list(await mine(ann)), list(await mine(cas))) == ([], [rematch])
    await bob.ok("leave", room=rematch)
    assert await mine(cas) == {}


async def test_their_challenges_seem_to_be_sent_and_wait(ann, bob, cas):
    earlier = await challenged(bob, ann)
    await ann.next("challenged", room=earlier)
    await ann.ok("list", mine=True, notify=True)
    await ann.ok("block", name=bob.name)
    await ann.next("list_changed")
    later = await challenged(bob, ann, cas)
    await cas.next("challenged", room=later)
    welcome = await challenged(cas, ann)

    assert (await ann.next("challenged"))["room"] == welcome
    assert (await mine(ann)).keys() == {welcome}
    assert [ann.name in it["invited"] for it in (await mine(bob)).values()] == [True, True]
    await ann.ok("block", name=bob.name, blocked=False)
    assert (await mine(ann)).keys() == {earlier, later, welcome}


async def test_the_available_list_does_not_give_a_block_away(ann, bob, operator):
    for player in (ann, bob):
        await player.ok("set_available", on=True)
    await ann.ok("block", name=bob.name)
    assert {ann.name, bob.name} <= await available(bob) & await available(operator)
    assert bob.name not in await available(ann)
    assert (await bob.ok("list_blocks"))["names"] == []


@pytest.mark.parametrize(("blocker", "blocked"), [(0, 1), (1, 0), (1, 2)])
async def test_the_queue_keeps_the_two_apart(blocker, blocked, arrive):
    players = [await arrive("player") for _ in range(4)]
    await players[blocker].ok("block", name=players[blocked].name)
    for player in players:  # the first three would fill a table
        await player.ok("queue", game="sums", seats=3)
    table = {each["name"] for each in (await players[-1].next("snapshot"))["players"]}
    assert len(table) == 3 and not {players[blocker].name, players[blocked].name} <= table
    for player in players:
        await player.ok("unqueue", game="sums", seats=3)


async def test_blocks_follow_a_rename_and_go_with_an_erasure(arrive, ann, bob, operator):
    room = await seated([ann, bob])
    await first_moves([ann, bob], room)
    await ann.ok("block", name=bob.name)
    await operator.ok("rename", name=bob.name, to=(robert := unique("robert")))
    namesake = await arrive(bob.name, exactly=True)
    bob = await arrive(robert, exactly=True, token=bob.token)
    await bob.ok("say", room=room, text="rude")
    assert (await ann.next("said"))["text"] == ""
    await ann.next("challenged", room=await challenged(namesake, ann))

    await operator.ok("rename", name=ann.name, to=(anna := unique("anna")))
    ann = await arrive(anna, exactly=True, token=ann.token)
    assert (await ann.ok("list_blocks"))["names"] == [robert]
    await operator.ok("erase", name=robert)
    assert (await ann.ok("list_blocks"))["names"] == []
    await ann.next("challenged", room=await challenged(await arrive(robert, exactly=True), ann))


async def test_blocks_are_limited_and_outlast_a_restart(start_server, connect):
    server = start_server("--limit", "blocks_per_player=1", "--admin-token", ADMIN_TOKEN)
    ann, bob, _ = [await connect(server, name) for name in ("ann", "bob", "cas")]
    room = await seated([ann, bob])
    for _ in range(2):
        await ann.ok("block", name="bob")
    for name, reason in (
        ("cas", "too_many_blocks"),
        ("ANN", "block_oneself"),
        ("\0", "unknown_player"),
    ):
        assert (await ann.ask("block", name=name))["reason"] == reason
    server.stop()
    server.start()

    ann, bob = [await connect(server, each.name, token=each.token) for each in (ann, bob)]
    await ann.ok("join", room=room)
    await bob.ok("say", room=room, text="rude")
    assert (await ann.next("said"))["text"] == ""
