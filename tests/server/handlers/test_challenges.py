import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.server.handlers.test_slow_games import DAY, restart_after
from tests.support.wire import unique


async def challenged(sender, *others, **wishes):
    wishes = {"game": "chain", "settings": {"move_ms": DAY}} | wishes
    return (await sender.ok("challenge", names=[it.name for it in others], **wishes))["room"]


async def mine(player):
    return {each["room"]: each for each in (await player.ok("list", mine=True))["rooms"]}


async def refusal(sender, *others, **wishes):
    reply = await sender.ask("challenge", names=[it.name for it in others], game="chain", **wishes)
    return reply.get("reason")


async def test_a_challenge_starts_when_all_have_joined_whoever_is_connected(arrive, ann, bob, cas):
    await cas.socket.close()
    room = await challenged(ann, bob, cas, rated=True)
    notice = await bob.next("challenged")
    assert (notice["room"], notice["name"], notice["rated"]) == (room, ann.name, True)
    assert notice["settings"]["seats"] == 3
    assert {*(await mine(bob))[room]["invited"]} == {bob.name, cas.name}
    await bob.ok("join", room=room)
    await ann.socket.close()
    await bob.socket.close()

    cas = await arrive(cas.name, exactly=True, token=cas.token)
    assert (await mine(cas))[room]["invited"] == [cas.name]
    started = await cas.ok("join", room=room)
    assert (started["status"], started["rated"], started["among_equals"]) == ("playing", True, True)
    assert (await mine(cas))[room]["mover"] == started["players"][0]["name"]
    assert await cas.refused("decline", room=room) == "room_started"


async def test_seats_are_drawn_by_lot(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    seats = {(await bob.ok("join", room=await challenged(ann, bob)))["seat"] for _ in range(30)}
    assert seats == {1, 2}


async def test_a_challenge_is_nobody_elses(ann, bob, cas):
    room = await challenged(ann, bob)
    assert room not in [each["room"] for each in (await cas.ok("list"))["rooms"]]
    assert await mine(cas) == {}
    assert await cas.refused("join", room=room) == "room_full"
    assert await cas.refused("decline", room=room) == "not_seated"
    assert not [each for each in cas.seen if each["type"] == "challenged"]


@pytest.mark.parametrize(
    ("who", "how", "reason"),
    [
        (0, "decline", "withdrawn"),
        (0, "leave", "withdrawn"),
        (1, "leave", "declined"),
        (2, "decline", "declined"),
    ],
)
async def test_anybody_in_it_can_call_it_off(ann, bob, cas, who, how, reason):
    room, players = await challenged(ann, bob, cas, rated=True), (ann, bob, cas)
    await bob.ok("join", room=room)
    await players[who].ok(how, room=room)
    await players[who].ok("decline", room=room)  # as after a lost reply
    ended = await ann.ok("watch", room=room)
    assert (ended["result"]["reason"], ended["rated"]) == (reason, False)
    assert [await mine(each) for each in players] == [{}, {}, {}]
    [closed] = (await ann.ok("list", mine=True, status="over"))["rooms"]
    assert closed["invited"] == [cas.name]
    assert (await cas.ask("join", room=room))["reason"] == "challenge_over"


async def test_a_challenge_expires_although_its_sender_stays(start_server, connect):
    server = start_server("--limit", "challenge_ms=50")
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    await challenged(ann, bob)
    assert (await ann.next("ended"))["reason"] == "expired"


async def test_restarts_make_it_last_no_longer(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await challenged(ann, bob)
    at_first = (await mine(bob))[room]["deadline"]
    restart_after(server, 5 * DAY)
    bob = await connect(server, "bob", token=bob.token)
    assert (await mine(bob))[room]["deadline"] == pytest.approx(at_first - 5 * DAY, abs=30_000)
    assert (await bob.ok("join", room=room))["status"] == "playing"


async def test_the_same_key_gives_the_same_room(ann, bob):
    assert await challenged(ann, bob, key="k") == await challenged(ann, bob, key="k")
    assert len(await mine(bob)) == 1


async def test_a_challenge_that_makes_no_sense_is_refused(ann, bob):
    assert await refusal(ann, ann) == await refusal(ann, bob, bob) == "challenge_oneself"
    for wishes, code in [
        ({"names": [unique("nobody")]}, "no_player"),
        ({"names": []}, "bad_message"),
        ({"names": [bob.name] * 9}, "bad_message"),
        ({"settings": {"seats": 3}}, "bad_settings"),
        ({"game": "sums", "settings": {"late_join": True}}, "bad_settings"),
    ]:
        asked = {"names": [bob.name], "game": "chain"} | wishes
        assert await ann.refused("challenge", **asked) == code
    position = {"owners": ["120", "000"], "points": ["110", "000"], "next": 1}
    known = {"settings": {"position": position}, "rated": True}
    assert await refusal(ann, bob, **known) == "challenge_not_rated"


async def test_it_follows_a_rename_and_ends_with_an_erasure(arrive, operator, ann, bob, cas):
    kept, lost = await challenged(ann, bob), await challenged(ann, cas)
    await operator.ok("rename", name=bob.name, to=(robert := unique("robert")))
    await operator.ok("erase", name=cas.name)
    bob = await arrive(robert, exactly=True, token=bob.token)
    assert (await mine(bob))[kept]["invited"] == [robert]
    assert (await bob.ok("join", room=kept))["status"] == "playing"
    assert (await ann.next("ended", room=lost))["reason"] == "withdrawn"


@pytest.fixture
async def limited(start_server, database, connect):
    server = start_server("--limit", "challenges_per_player=6", rate_limits=True, db=database)
    return [await connect(server, name) for name in ("ann", "bob", "cas")]


async def test_nobody_can_be_pestered(limited):
    ann, bob, cas = limited
    await bob.ok("join", room=await challenged(ann, bob))
    await bob.ok("decline", room=await challenged(ann, bob))
    await ann.ok("decline", room=await challenged(ann, bob))
    for _ in range(3):
        await challenged(ann, bob)
    assert await refusal(ann, bob) == await refusal(ann, cas, bob) == "challenges_unanswered"
    await challenged(bob, ann)
    for _ in range(3):
        await challenged(ann, cas)
    assert await refusal(ann, cas) == "too_many_challenges"


async def test_two_cannot_farm_a_rating(limited):
    ann, bob, cas = limited
    await bob.ok("decline", room=await challenged(ann, bob, rated=True))
    for sender, other in [(ann, bob), (bob, ann)] * 2:
        await other.ok("join", room=(room := await challenged(sender, other, rated=True)))
        await other.ok("resign", room=room)
    await bob.ok("join", room=await challenged(cas, ann, bob, rated=True))
    assert await refusal(ann, bob, rated=True) == "rated_too_often"
    assert await refusal(cas, bob, ann, rated=True) == "rated_too_often"
    await challenged(ann, bob)
    await challenged(ann, cas, rated=True)


async def test_a_third_player_cannot_use_up_the_rated_games_of_two(limited):
    ann, bob, cas = limited
    for _ in range(5):
        await challenged(cas, ann, bob, rated=True)
    await challenged(ann, bob, rated=True)


async def test_a_banned_players_challenges_are_hidden(operator, ann, bob):
    room = await challenged(bob, ann)
    await operator.ok("ban", name=bob.name)
    assert await mine(ann) == {}
    await operator.ok("ban", name=bob.name, banned=False)
    assert list(await mine(ann)) == [room]


async def test_answered_challenges_are_forgotten_after_a_day(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    waiting = await challenged(ann, bob)
    await bob.ok("join", room=await challenged(ann, bob))
    with closing(sqlite3.connect(server.db, isolation_level=None)) as db:
        db.execute("UPDATE challenges SET sent_at = sent_at - ?", [DAY])
        latest = await challenged(ann, bob)
        noted = db.execute("SELECT id FROM challenges JOIN rooms ON number = room").fetchall()
    assert {id_ for (id_,) in noted} == {waiting, latest}


async def test_only_those_who_ask_are_shown_as_available(arrive, ann, bob):
    async def shown():
        players = (await bob.ok("list_available"))["players"]
        return {it["name"]: it["bot"] for it in players if it["name"] in (ann.name, robot.name)}

    robot = await arrive("robot", bot=True)
    again = await arrive(ann.name, exactly=True, token=ann.token)
    assert await shown() == {}
    for each in (ann, again, robot):
        await each.ok("set_available", on=True)
    await again.ok("set_available", on=False)
    assert await shown() == {ann.name: False, robot.name: True}
    await ann.ok("set_available", on=False)
    await robot.socket.close()
    async with asyncio.timeout(20):
        while await shown():
            await asyncio.sleep(0.02)


async def test_a_lobby_hears_who_comes_and_goes(server, connect):
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    for change, count in ((ann.ok("set_available", on=True), 1), (ann.socket.close(), 0)):
        await bob.ok("list", notify=True)
        await change
        await bob.next("list_changed")
        assert len((await bob.ok("list_available"))["players"]) == count
