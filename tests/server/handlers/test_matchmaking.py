"""Tests that share a server each wait in a line of their own: a game and a number of seats."""

import random
import sqlite3
from contextlib import closing

import pytest

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.support.wire import first_moves, play, seated


async def matched(players, game="chain"):
    """The id of the room that the queue gives these players, and them in its seat order."""
    for player in players:
        await player.ok("queue", game=game, seats=len(players))
    rooms = [await player.next("snapshot", id=None, rated=True) for player in players]
    assert {(room["room"], room["status"]) for room in rooms} == {(rooms[0]["room"], "playing")}
    by_seat = {room["seat"]: player for room, player in zip(rooms, players, strict=True)}
    return rooms[0]["room"], [by_seat[seat] for seat in range(1, len(players) + 1)]


async def under_way(players, game="chain"):
    """As `matched`, once all have moved."""
    room, players = await matched(players, game)
    await first_moves(players, room)
    return room, players


async def leaderboard(client, game="chain"):
    rows, after = {}, None
    while True:
        page = await client.ok("leaderboard", game=game, after=after)
        assert rows.keys().isdisjoint(row["name"] for row in page["ratings"])
        rows |= {row["name"]: row for row in page["ratings"]}
        if not (after := page["next"]):
            return rows


async def test_a_matched_game_is_rated_and_no_other(ann, arrive):
    robot = await arrive("robot", bot=True)
    friendly = await seated([ann, robot])
    await robot.ok("resign", room=friendly)
    assert ann.name not in await leaderboard(ann)
    room, _ = await under_way([ann, robot])
    await ann.ok("resign", room=room)
    rematch = (await ann.ok("rematch", room=room))["room"]
    assert not (await robot.ok("rematch", room=room))["rated"]
    await robot.ok("resign", room=rematch)
    rows, new = await leaderboard(robot), {"games": 1, "provisional": True}
    assert rows[robot.name].pop("rank") < rows[ann.name].pop("rank")
    assert rows[robot.name] == {"name": robot.name, "bot": True, "rating": 1138, **new}
    assert rows[ann.name] == {"name": ann.name, "bot": False, "rating": 927, **new}
    assert ann.name not in await leaderboard(ann, "sums")


async def test_a_game_keeps_what_it_did_to_the_ratings(ann, bob):
    room, (first, second) = await under_way([ann, bob])
    assert (await ann.ok("rating_changes", room=room))["changes"] == []
    await first.ok("resign", room=room)
    changes = [{"before": 1000, "after": 927}, {"before": 1000, "after": 1138}]
    assert (await second.ok("rating_changes", room=room))["changes"] == changes
    assert (await bob.ok("recent", name=ann.name))["rooms"][0]["changes"] == changes
    own = await ann.ok("leaderboard", game="chain", name=second.name.upper())
    assert [(row["name"], row["rating"]) for row in own["ratings"]] == [(second.name, 1138)]
    assert (await ann.ok("leaderboard", game="sums", name=ann.name))["ratings"] == []
    assert await ann.refused("leaderboard", game="chain", name="nobody at all") == "no_player"
    assert await ann.refused("rating_changes", room="nowhere") == "no_room"


async def test_a_game_that_did_not_count_is_not_shown_as_rated(ann, bob):
    room, _ = await matched([ann, bob])
    await ann.ok("operate", token=ADMIN_TOKEN)
    await ann.ok("end_room", room=room)
    assert not (await bob.ok("watch", room=room))["rated"]
    assert not (await bob.ok("recent", name=bob.name))["rooms"][0]["rated"]


async def test_the_lists_include_a_game_that_the_request_before_them_ended(ann, bob):
    for listing in ({"type": "leaderboard", "game": "chain"}, {"type": "recent", "name": ann.name}):
        room, _ = await under_way([ann, bob])
        _, page = await ann.ask_at_once({"type": "resign", "room": room}, listing)
        if listing["type"] == "recent":
            assert page["rooms"][0]["room"] == room
        else:
            assert ann.name in [row["name"] for row in page["ratings"]]


async def test_nine_seats_are_rated_by_their_places_ties_included(arrive):
    room, players = await matched([await arrive(f"p{number}") for number in range(9)])
    for turn, player in enumerate(players, 1):
        x = 0 if turn > 6 else turn  # the last three pass, and go out together
        await player.ok("move", room=room, turn=turn, x=x, y=x)
    for player in reversed(players[1:6]):
        await player.ok("resign", room=room)
    await players[0].next("ended", places=[1, 2, 3, 4, 5, 6, 7, 7, 7])
    rows = await leaderboard(players[0])
    ratings = [rows[player.name]["rating"] for player in players]
    assert ratings[:7] == sorted(set(ratings), reverse=True)


@pytest.mark.parametrize(
    ("game", "bot", "level"), [("sums", True, "bot"), ("words", False, "medium")]
)
async def test_a_matched_race_suits_its_players_and_is_rated(arrive, game, bot, level):
    pair = [await arrive("a", bot=True), await arrive("b", bot=bot)]
    room, players = await under_way(pair, game)
    assert (await players[0].ok("watch", room=room))["settings"]["level"] == level
    for player in players:
        await player.ok("resign", room=room)
    rows = await leaderboard(players[0], game)
    assert [rows[player.name]["rating"] for player in players] == [927, 1138]


async def test_people_can_ask_for_a_table_without_bots(ann, bob, cas, arrive):
    robot = await arrive("robot", bot=True)
    for player, bots in [(robot, True), (ann, True), (ann, False), (bob, True), (cas, False)]:
        await player.ok("queue", game="chain", seats=3, bots=bots)
    table = (await ann.next("snapshot"))["players"]
    assert {player["name"] for player in table} == {ann.name, bob.name, cas.name}


async def test_whoever_unqueues_or_hangs_up_is_forgotten(ann, bob, cas, arrive):
    line = {"game": "sums", "seats": 3}
    gone = await arrive("gone")
    room = (await gone.ok("create", game="chain"))["room"]
    await ann.ok("watch", room=room)
    for player in (gone, ann):
        await player.ok("queue", **line)
    await ann.ok("unqueue", **line)
    await gone.socket.close()
    await ann.next("online", room=room, names=[])
    await matched([bob, cas, await arrive("dan")], "sums")


async def test_a_line_that_cannot_exist_is_refused(ann):
    for game, seats in [("go", 2), ("chain", 1), ("chain", 10), ("sums", 0), ("words", 65)]:
        assert await ann.refused("queue", game=game, seats=seats) == "bad_settings"
    assert await ann.refused("leaderboard", game="chain", after="top") == "bad_message"


async def test_recent_games_are_a_players_finished_public_ones(ann, bob, cas):
    first = await seated([ann, bob], width=2, height=2)
    result = (await play([ann, bob], first, random.Random(1)))["result"]
    await seated([ann, bob])
    race = await seated([ann], "sums")
    private = (await ann.ok("create", game="sums", private=True))["room"]
    for room in (race, private):
        await ann.ok("resign", room=room)
    recent = (await cas.ok("recent", name=ann.name.upper()))["rooms"]
    assert [each["room"] for each in recent] == [race, first]
    assert recent[1]["result"] == result
    assert (await cas.ok("recent", name=ann.name, game="chain"))["rooms"] == recent[1:]
    assert await cas.refused("recent", name="nobody at all") == "no_player"


@pytest.mark.timer
async def test_a_rating_is_provisional_for_nine_games(shared_server, connect):
    players = [await connect(shared_server, f"regular {number}") for number in range(4)]
    for games in range(1, 11):
        room, _ = await under_way(players, "words")
        for player in players:
            await player.ok("resign", room=room)
        row = (await leaderboard(players[0], "words"))["regular 0"]
        assert (row["games"], row["provisional"]) == (games, games < 10)


async def test_the_leaderboard_pages_through_equal_ratings(shared_server, connect):
    players = [await connect(shared_server, f"crowd {number}") for number in range(102)]
    for table in (players[:51], players[51:]):
        room, _ = await under_way(table, "sums")
        for player in table:
            await player.ok("resign", room=room)
    assert len((await players[0].ok("leaderboard", game="sums"))["ratings"]) == 100
    assert (await leaderboard(players[0], "sums")).keys() >= {each.name for each in players}


async def test_a_game_ends_with_its_ratings_or_not_at_all(server, connect):
    def rename(old, new):
        with closing(sqlite3.connect(server.db, timeout=30)) as db:
            db.execute(f"ALTER TABLE {old} RENAME TO {new}")

    async def come_back(*players):
        return [await connect(server, each.name, token=each.token) for each in players]

    ann, bob, cas = [await connect(server, name) for name in ("ann", "bob", "cas")]
    room, _ = await under_way([ann, bob])
    rename("ratings", "out_of_reach")
    assert await bob.refused("resign", room=room) == "unavailable"
    server.kill()
    rename("out_of_reach", "ratings")

    server.start()
    ann, bob = await come_back(ann, bob)
    assert (await bob.ok("join", room=room))["status"] == "playing"
    assert await leaderboard(ann) == {}
    await ann.ok("queue", game="chain")
    await bob.ok("resign", room=room)

    server.restart()
    bob, cas = await come_back(bob, cas)
    rows = await leaderboard(bob)
    assert [(name, row["games"]) for name, row in rows.items()] == [("ann", 1), ("bob", 1)]
    await matched([bob, cas])  # and not ann, whose place went with her connection
