"""A seat that goes before its first move is left out of the rating."""

import pytest

from ketting_server.matchmaking.rules import pause_ms

MINUTE = 60_000


async def rated_game(players, game="chain", **settings):
    """Returns its room, and its players by seat."""
    sender, *others = players
    wish = {"names": [each.name for each in others], "game": game, "settings": settings}
    room = (await sender.ok("challenge", rated=True, **wish))["room"]
    for each in others:
        snapshot = await each.ok("join", room=room)
    by_name = {each.name: each for each in players}
    return room, [by_name[each["name"]] for each in snapshot["players"]]


async def games_of(players, game="chain"):
    replies = [await each.ok("leaderboard", game=game, name=each.name) for each in players]
    return [sum(row["games"] for row in reply["ratings"]) for reply in replies]


@pytest.mark.parametrize("moves", [0, 1])
async def test_a_duel_that_one_left_unplayed_is_not_rated(ann, bob, moves):
    room, seats = await rated_game([ann, bob])
    if moves:
        await seats[0].ok("move", room=room, turn=1, x=1, y=1)
    await seats[moves].ok("resign", room=room)
    ended = await ann.ok("watch", room=room)
    assert (ended["rated"], ended["unrated"]) == (False, [moves + 1])
    assert await games_of(seats) == [0, 0]


async def test_nor_is_one_that_nobody_came_to(ann, bob):
    await rated_game([ann, bob], move_ms=50)
    await ann.next("ended")
    assert await games_of([ann, bob]) == [0, 0]


async def test_whoever_has_moved_cannot_get_out_of_a_loss(ann, bob):
    room, seats = await rated_game([ann, bob])
    await seats[0].ok("move", room=room, turn=1, x=0, y=0)
    await seats[0].ok("resign", room=room)
    assert await games_of(seats) == [1, 1]


async def test_the_others_are_rated_among_themselves(ann, bob, cas):
    room, seats = await rated_game([ann, bob, cas])
    await seats[0].ok("move", room=room, turn=1, x=1, y=1)
    await seats[1].ok("resign", room=room)
    await seats[0].ok("resign", room=room)
    changes = (await ann.ok("rating_changes", room=room))["changes"]
    assert [each["after"] for each in changes] == [927, 1000, 1138]
    assert await games_of(seats) == [1, 0, 1]


async def test_in_a_race_the_first_move_is_an_answer(ann, bob, cas):
    room, seats = await rated_game([ann, bob, cas], "sums")
    for each in seats[:2]:
        await each.ok("answer", room=room, round=1, answer=[[0, 1]])
    for each in seats:
        await each.ok("resign", room=room)
    assert await games_of(seats, "sums") == [1, 1, 0]


async def test_walking_out_often_earns_a_pause_that_outlasts_a_restart(start_server, connect):
    server = start_server(rate_limits=True)
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    await ann.ok("resign", room=(await rated_game([ann, bob]))[0])
    for _ in range(3):
        for each in (ann, bob):
            await each.ok("queue", game="chain")
        await ann.ok("resign", room=(await ann.next("snapshot", id=None))["room"])
    server.restart()
    ann, bob = [await connect(server, each.name, token=each.token) for each in (ann, bob)]
    refusal = await ann.ask("queue", game="chain")
    assert (refusal["reason"], refusal["args"]) == ("queue_paused", {"n": 5})
    assert 4 * MINUTE < refusal["retry_ms"] <= 5 * MINUTE
    await bob.ok("queue", game="chain")


async def test_whoever_is_left_alone_in_a_race_may_leave_too(start_server, connect):
    server = start_server("--limit", "walkouts_per_day=1")
    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    for _ in range(2):
        for each in (ann, bob):
            await each.ok("queue", game="sums")
        room = (await ann.next("snapshot", id=None))["room"]
        for each in (ann, bob):
            await each.ok("resign", room=room)
    assert (await ann.ask("queue", game="sums"))["reason"] == "queue_paused"
    await bob.ok("queue", game="sums")


@pytest.mark.parametrize(
    ("minutes_ago", "pause"),
    [([0, 1], 0), ([1, 2, 3], 4), ([1, 2, 3, 4], 9), ([6, 7, 8], 0), ([0, 1, 1441], 0)],
)
def test_the_pause_grows_and_passes(minutes_ago, pause):
    now = 10**12
    assert pause_ms([now - MINUTE * each for each in minutes_ago], 2, now) == MINUTE * pause
