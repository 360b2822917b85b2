import asyncio
from itertools import permutations

import pytest

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_matchmaking import leaderboard
from tests.support.puzzles import SUMS
from tests.support.wire import first_moves


async def opened(organiser, entrants, game="chain", **plan):
    code = (await organiser.ok("create_tournament", game=game, **plan))["tournament"]
    for entrant in entrants:
        await entrant.ok("enter", tournament=code)
    return code


async def started(organiser, entrants, game="chain", **plan):
    code = await opened(organiser, entrants, game, **plan)
    await organiser.ok("start_tournament", tournament=code)
    return code


async def schedule(client, code):
    fixtures, after = [], None
    while True:
        page = await client.ok("schedule", tournament=code, after=after)
        fixtures += page["fixtures"]
        if not (after := page["next"]):
            return fixtures


async def next_game(player, code, known=()):
    """The snapshot of the next room that the player is called to, once its game has started."""
    while (room := await player.next("snapshot", id=None, tournament=code))["room"] in known:
        pass
    if room["status"] == "waiting":
        await player.next("started", room=room["room"])
    return room


def table(standings, *columns):
    return [tuple(row[column] for column in columns) for row in standings["rows"]]


async def test_a_round_robin_runs_by_itself_and_is_rated(ann, bob, cas, arrive):
    organiser, projector = await arrive("teacher"), await arrive()
    boards = [{"width": 3, "height": 3}, {"map": "ring"}]
    settings = {"width": 7, "move_ms": 90_000}
    code = await started(
        organiser, [cas, ann, bob], title=" Cup ", settings=settings, boards=boards
    )
    await projector.ok("visit", protocol=1)
    first = await projector.ok("follow", tournament=code)
    assert (first["title"], first["rounds"], first["total"], first["played"]) == ("Cup", 6, 6, 0)
    rooms = {}

    async def take_part(player):
        """Whoever is later in the alphabet resigns."""
        known = set()
        while len(known) < 4:
            room = await next_game(player, code, known)
            known.add(room["room"])
            rooms[room["room"]] = room["settings"]
            await first_moves([player], room["room"])
            if player.name == max(each["name"] for each in room["players"]):
                await player.next("moved", room=room["room"], turn=2)
                await player.ok("resign", room=room["room"])

    await asyncio.gather(*map(take_part, (ann, bob, cas)))
    last = await projector.next("standings", status="over", played=6, playing=[])
    assert table(last, "place", "name", "points", "tiebreak", "wins", "games", "byes") == [
        (1, ann.name, 4, 4, 4, 4, 2), (2, bob.name, 2, 0, 2, 4, 2), (3, cas.name, 0, 0, 0, 4, 2),
    ]  # fmt: skip
    fixtures = await schedule(projector, code)
    pairs = sorted(tuple(fixture["names"]) for fixture in fixtures)
    assert pairs == list(permutations([ann.name, bob.name, cas.name], 2))
    assert [rooms[each["room"]].get("map") for each in fixtures] == [None, "ring", None] * 2
    assert {settings["move_ms"] for settings in rooms.values()} == {90_000}
    ratings = await leaderboard(projector)
    assert [ratings[player.name]["games"] for player in (ann, bob, cas)] == [4, 4, 4]


async def test_entering_withdrawing_and_starting(ann, bob, cas):
    code = await opened(ann, [bob, bob], key="cup")
    assert await opened(ann, [], key="cup") == code
    cup = {"tournament": code}
    assert await ann.refused("start_tournament", **cup) == "too_few_players"
    assert table(await cas.ok("enter", **cup), "name") == [(bob.name,), (cas.name,)]
    assert await bob.refused("start_tournament", **cup) == "not_host"
    assert await bob.refused("withdraw", name=cas.name, **cup) == "not_host"
    await bob.ok("withdraw", **cup)
    assert await bob.refused("withdraw", **cup) == "not_seated"
    await ann.ok("withdraw", name=cas.name.upper(), **cup)
    for player in (ann, cas):
        await player.ok("enter", **cup)
    first, again = [await ann.ok("start_tournament", **cup) for _ in range(2)]
    assert table(first, "name") == [(ann.name,), (cas.name,)]
    assert again | {"id": 0} == first | {"id": 0}
    assert await bob.refused("enter", **cup) == "room_started"
    assert await cas.refused("withdraw", **cup) == "room_started"
    assert (await cas.ok("enter", **cup))["status"] == "playing"
    for request in ("enter", "follow", "withdraw", "start_tournament", "schedule"):
        assert await ann.refused(request, tournament="no\x00such") == "no_tournament"


async def test_whoever_unfollows_hears_no_more(ann, bob):
    code = await opened(ann, [])
    await ann.ok("unfollow", tournament=code)
    await bob.ok("enter", tournament=code)
    await bob.ok("withdraw", tournament=code)
    await bob.next("standings", rows=[])
    await ann.settle()
    assert [message["type"] for message in ann.seen].count("standings") == 1


async def test_games_that_nobody_comes_to_count_for_nobody(ann, bob, cas):
    code = await opened(ann, [bob, cas], show_up_ms=50)
    for player in (bob, cas):
        await player.ok("unfollow", tournament=code)
    await ann.ok("start_tournament", tournament=code)
    last = await ann.next("standings", status="over")
    assert table(last, "place", "points", "games", "forfeits") == [(1, 0, 2, 2)] * 2


async def test_a_stopped_game_is_a_draw_and_leaving_a_forfeit(ann, bob, cas):
    code = await opened(ann, [bob, cas])
    await cas.ok("unfollow", tournament=code)
    room = (await ann.ok("start_tournament", tournament=code))["playing"][0]["room"]
    await cas.ok("join", room=room)
    await bob.next("started", room=room)
    await ann.ok("operate", token=ADMIN_TOKEN)
    await ann.ok("end_room", room=room)
    await cas.ok("leave", room=(await ann.next("standings", played=1))["playing"][0]["room"])
    last = await ann.next("standings", status="over")
    assert table(last, "name", "points", "forfeits") == [(bob.name, 1.5, 0), (cas.name, 0.5, 1)]
    assert bob.name not in await leaderboard(ann)


@pytest.mark.parametrize(
    ("game", "settings", "rated"),
    [
        ("words", {"kind": "letters"}, True),
        ("words", {"kind": "numbers"}, False),
        ("sums", {"puzzles": [SUMS.puzzle]}, False),
    ],
)
async def test_a_race_is_rated_unless_its_answers_can_be_known(ann, bob, game, settings, rated):
    code = await started(ann, [ann, bob], game, settings={"seats": 5, **settings}, rounds=1)
    for player in (ann, bob):
        room = await next_game(player, code)
        assert (room["rated"], room["settings"]["seats"]) == (rated, 2)
        await first_moves([player] if rated else [], room["room"])
        await player.ok("resign", room=room["room"])
    last = await ann.next("standings", status="over")
    assert table(last, "name", "points") == [(bob.name, 1), (ann.name, 0)], "she gave up first"
    assert "puzzles" not in last["settings"]
    assert (ann.name in await leaderboard(ann, game)) == rated


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"game": "go"}, "no game 'go'"),
        ({"title": "x" * 81}, "80 characters"),
        ({"rounds": 0}, "1 to 200"),
        ({"rounds": 51, "settings": {"seats": 3}}, "1 to 50"),
        ({"show_up_ms": 0}, "show_up_ms"),
        ({"boards": [{}] * 21}, "20 boards"),
        ({"boards": [{}, {"map": "moon"}]}, "no map 'moon'"),
        ({"boards": [{}, {"seats": 3}]}, "same seats"),
        ({"game": "sums", "settings": {"seats": 1}}, "two seats"),
        ({"game": "sums", "settings": {"puzzles": [{}]}}, "puzzle 1"),
        ({"late_entry": True, "rounds": 3}, "needs Swiss pairing"),
        ({"roster": ["x"] * 501}, "at most 500 names"),
        ({"roster": ["x" * 101]}, "longer than 100"),
        ({"co_organisers": ["x"] * 11}, "10 co-organisers"),
        ({"starts_at": 1}, "has passed"),
        ({"starts_at": 2**53 - 1}, "a year away"),
    ],
)
async def test_a_bad_plan_names_its_cause(shared_server, connect, plan, cause):
    organiser = await connect(shared_server, "planner", token="p" * 32)
    reply = await organiser.ask("create_tournament", **{"game": "chain"} | plan)
    assert reply["code"] == "bad_settings"
    assert cause in reply["message"]


@pytest.mark.bulk
async def test_the_largest_field_and_its_schedule_in_pages(server, connect):
    organiser, *entrants = [await connect(server, f"entrant {number}") for number in range(101)]
    code = await opened(organiser, [], show_up_ms=600_000)
    for entrant in entrants:
        await entrant.ok("enter", tournament=code)
        await entrant.socket.close()
    assert await organiser.refused("enter", tournament=code) == "room_full"
    assert len((await organiser.ok("start_tournament", tournament=code))["playing"]) == 50
    assert len({tuple(each["names"]) for each in await schedule(organiser, code)}) == 9900


async def test_one_tournament_too_many_to_follow_changes_nothing(shared_server, connect):
    organiser, fan = [await connect(shared_server, name) for name in ("busy", "busy fan")]
    for _ in range(20):
        await opened(fan, [])
    code = await opened(organiser, [])
    assert await fan.refused("enter", tournament=code) == "rate_limited"
    assert (await organiser.ok("follow", tournament=code))["rows"] == []


async def test_a_stopped_tournament_ends_with_the_games_under_way(ann, bob, cas):
    code = await started(ann, [ann, bob, cas])
    [running] = (await ann.ok("follow", tournament=code))["playing"]
    assert await bob.refused("stop_tournament", tournament=code) == "not_host"
    await ann.ok("stop_tournament", tournament=code)
    loser = {each.name: each for each in (ann, bob, cas)}[running["names"][0]]
    await next_game(loser, code)
    await loser.ok("resign", room=running["room"])
    last = await cas.next("standings", status="over", ending="stopped", played=1, total=1)
    assert table(last, "name", "wins")[0] == (running["names"][1], 1)
    assert len(await schedule(ann, code)) == 1
