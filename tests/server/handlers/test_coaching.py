import asyncio
import random

import pytest

from ketting.chain.review import ReviewedTurn
from ketting_server.coaching import queries
from ketting_server.store import rooms
from ketting_server.store.opening import open_database
from tests.support import leagues
from tests.support.wire import play, seated, unique

DAY_MS = 86_400_000
SMALL = {"width": 3, "height": 3}
WIN_IN_ONE = {"owners": ["120", "000"], "points": ["110", "000"], "next": 1}


@pytest.fixture(scope="module")
def house_server(start_shared_server):
    return start_shared_server(house_bots=True)


@pytest.fixture
async def pair(house_server, connect):
    return [await connect(house_server, unique(name)) for name in ("Ann", "Bob")]


async def whole_review(client, room=None, **league_game):
    turns, type_ = [], "review" if room else "league_review"
    async with asyncio.timeout(150):
        while True:
            page = await client.ok(type_, room=room, **league_game, after=len(turns))
            turns += page["turns"]
            if "accuracy" in page:
                return turns, page["accuracy"]
            await asyncio.sleep(0.05)


async def against_the_house(client, **settings):
    room = (await client.ok("create", game="chain", settings=settings))["room"]
    await client.ok("add_bot", room=room, level="random")
    return room


async def move_and_wait(client, room, turn, x, y):
    await client.ok("move", room=room, turn=turn, x=x, y=y)
    return (await client.next("moved", room=room, turn=turn + 1))["state"]


async def test_a_game_starts_from_a_position_with_round_one_over(pair):
    ann, _ = pair
    room = await seated(pair, position=WIN_IN_ONE | {"next": 2})
    snapshot = await ann.ok("watch", room=room)
    assert snapshot["settings"]["position"] == WIN_IN_ONE | {"next": 2}
    assert (snapshot["settings"]["width"], snapshot["settings"]["height"]) == (3, 2)
    assert (snapshot["state"]["next"], snapshot["state"]["opening"]) == (2, False)
    await pair[1].ok("move", room=room, turn=1, x=0, y=0)
    await ann.ok("move", room=room, turn=2, x=1, y=1)
    assert (await ann.next("ended"))["places"] == [1, 2]


@pytest.mark.parametrize(
    "changes",
    [
        {"next": 3},
        {"owners": ["130", "000"]},
        {"owners": ["110", "000"]},
        {"owners": ["12z", "000"]},
        {"owners": []},
        {"points": ["210", "000"]},
        {"points": ["110"]},
        {"opening": True},
        {"turn": 4},
    ],
)
async def test_a_position_that_the_rules_exclude_is_refused(pair, changes):
    settings = {"position": WIN_IN_ONE | changes}
    assert await pair[0].refused("create", game="chain", settings=settings) == "bad_settings"


async def test_a_position_needs_all_its_seats_and_is_never_rated(pair):
    ann, bob = pair
    settings = {"position": WIN_IN_ONE, "seats": 3}
    room = (await ann.ok("create", game="chain", settings=settings))["room"]
    await bob.ok("join", room=room)
    assert await ann.refused("start", room=room) == "too_few_players"
    cup = await ann.ok("create_tournament", game="chain", settings={"position": WIN_IN_ONE})
    assert not cup.get("rated")
    for other in {"map": "ring"}, {"width": 5}:
        assert (
            await ann.refused("create", game="chain", settings=settings | other) == "bad_settings"
        )


async def test_a_review_waits_for_the_end_and_is_then_kept(pair, house_server, connect):
    ann, bob = pair
    room = await seated(pair, **SMALL)
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    for asker, request in [(bob, "review"), (bob, "hint"), (ann, "take_back")]:
        assert await asker.refused(request, room=room) == "not_allowed"
    assert await bob.refused("play_on", room=room, turn=1) == "not_allowed"

    last = await play(pair, room, random.Random(1))
    visitor = await connect(house_server)
    await visitor.ok("visit", protocol=1)
    turns, accuracy = await whole_review(visitor, room)
    assert [each["turn"] for each in turns] == [*range(1, last["state"]["turn"])]
    assert turns[-1]["proven"] == last["result"]["places"].index(1) + 1
    again = await ann.ok("review", room=room)
    assert (again["turns"], again["accuracy"]) == (turns, accuracy)
    assert (await ann.ok("review", room=room, after=len(turns)))["accuracy"] == accuracy
    assert await ann.refused("review", room=room, after=-1) == "bad_message"


async def test_a_game_without_a_turn_has_an_empty_review(pair):
    room = await seated(pair)
    await pair[0].ok("resign", room=room)
    assert await whole_review(pair[0], room) == ([], [None, None])


async def test_a_hint_is_for_your_own_game_against_the_computer(pair):
    ann, bob = pair
    room = await against_the_house(ann, position=WIN_IN_ONE)
    hint = await ann.ok("hint", room=room)
    assert (hint["turn"], hint["x"], hint["y"], hint["chance"]) == (1, 1, 1, 1)
    assert await bob.refused("hint", room=room) == "not_allowed"


async def test_takebacks_go_back_move_by_move_to_the_empty_board(pair):
    ann, bob = pair
    room = await against_the_house(ann, move_ms=500_000)
    second = await move_and_wait(ann, room, 1, 5, 5)
    await move_and_wait(ann, room, 3, 5, 5)  # no explosion, which could end the game

    await bob.ok("watch", room=room)
    once = await ann.ok("take_back", room=room, turn=5)
    assert (once["room"], once["state"]["turn"]) == (room, 6)
    assert (once["state"]["owners"], once["state"]["next"]) == (second["owners"], 1)
    assert (await bob.next("taken_back", turn=3, seat=1))["state"]["owners"] == second["owners"]
    assert (await ann.ok("take_back", room=room, turn=5))["seq"] == once["seq"]
    assert await ann.refused("move", room=room, turn=3, x=5, y=5) == "stale_turn"

    twice = await ann.ok("take_back", room=room)
    assert (set("".join(twice["state"]["owners"])), twice["state"]["opening"]) == ({"0"}, True)
    assert await ann.refused("take_back", room=room) == "not_allowed"

    await ann.ok("move", room=room, turn=7, x=1, y=1)
    again = await ann.ok("take_back", room=room)  # while the house bot is thinking
    await move_and_wait(ann, room, again["state"]["turn"], 2, 2)
    await ann.ok("resign", room=room)
    turns, _ = await whole_review(ann, room)
    assert ([each["turn"] for each in turns], turns[0]["played"]) == ([1, 2], [2, 2])
    assert [each["room"] for each in (await ann.ok("list", mine=True, status="over"))["rooms"]] == [
        room
    ]
    assert await ann.refused("take_back", room=room) == "not_playing"
    following = await ann.ok("play_on", room=room, turn=2)
    assert following["state"]["owners"][1][1] == "1"


async def test_a_takeback_outlasts_a_crash(start_server, connect):
    server = start_server(house_bots=True)
    ann = await connect(server, "Ann")
    room = await against_the_house(ann, move_ms=DAY_MS, bank_ms=1000, increment_ms=7)
    before = await move_and_wait(ann, room, 1, 5, 5)
    await move_and_wait(ann, room, 3, 5, 5)
    taken = await ann.ok("take_back", room=room, turn=5)
    server.kill()
    server.start()
    ann = await connect(server, "Ann", token=ann.token)
    again = await ann.ok("take_back", room=room, turn=5)
    assert again["seq"] == taken["seq"]
    assert again["state"] | {"time_ms": 0} == before | {"turn": 6, "time_ms": 0}
    await move_and_wait(ann, room, 6, 5, 5)


@pytest.mark.parametrize("start", [{}, {"position": WIN_IN_ONE}])
async def test_playing_on_after_a_move_has_a_rematch_from_the_real_start(pair, start):
    ann, _ = pair
    room = await seated(pair, width=3, height=2, **start)
    first = (await ann.ok("watch", room=room))["state"]["owners"]
    await ann.ok("resign", room=room)
    assert await ann.refused("play_on", room=room, turn=1, move=[9, 9]) == "bad_message"
    if start:
        assert "ends" in (await ann.ask("play_on", room=room, turn=1, move=[1, 1]))["message"]
    for move in [1, 2], None:
        new = await ann.ok("play_on", room=room, turn=1, move=move)
        assert (new["seat"], new["settings"]["position"]["owners"][1]) == (1, "100")
        await ann.ok("resign", room=(room := new["room"]))
    again = await ann.ok("rematch", room=room)
    assert (await ann.history(again["room"], states=True))[2]["state"]["owners"] == first


async def test_anybody_can_play_on_from_any_turn(pair, house_server, connect):
    room = await seated(pair, **SMALL)
    last = await play(pair, room, random.Random(2))
    cat = await connect(house_server, unique("Cat"))
    for asker, seat in (cat, 2), (pair[0], 1):
        new = await asker.ok("play_on", room=room, turn=2, level="easy")
        assert (new["seat"], new["private"], new["status"]) == (seat, True, "playing")
        assert new["players"][2 - seat]["name"] == "House easy"
    await pair[0].next("moved", room=new["room"], seat=2)
    assert await cat.refused("play_on", room=room, turn=last["state"]["turn"]) == "bad_message"
    assert await cat.refused("play_on", room=room, turn=2, level="best") == "bad_settings"


async def test_without_house_bots_there_is_no_review(shared_server, connect):
    players = [await connect(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players)
    await players[0].ok("resign", room=room)
    assert "no house bots" in (await players[0].ask("review", room=room))["message"]


async def test_a_review_is_pruned_with_its_game(server, connect):
    players = [await connect(server, name) for name in ("Ann", "Bob")]
    room = await seated(players)
    await players[0].ok("resign", room=room)
    server.stop()
    db = open_database(str(server.db), alone=True)
    piece = queries.ReviewPiece([ReviewedTurn(1, 1, (1, 1), (1, 1), [0.5, 0.5], 0, None, None, [])])
    game = queries.Subject(queries.OF_ROOMS, (room,))
    with db.transaction(write=True):
        queries.add(db, game, 0, piece)
        assert queries.page(db, game, 0).turns == piece.turns
        db.run("UPDATE reviews SET piece = 'x'")
        assert len(list(queries.OF_ROOMS.find_damage(db))) == 1
        rooms.prune(db, 2**62, 10)
        queries.add(db, game, 4, piece)
        assert db.value("SELECT count(*) FROM reviews") == 0
    db.close()


async def test_a_leagues_game_is_reviewed_once_and_can_be_played_on(pair):
    game = await leagues.one_game(pair, **leagues.MISSED_WIN)
    turns, accuracy = await whole_review(pair[1], **game)
    assert [turn["played"] for turn in turns] == leagues.MISSED_WIN["steps"]
    assert (turns[2]["mark"], turns[2]["best"], len(accuracy)) == ("blunder", [1, 1], 2)
    assert (await pair[0].ok("league_review", **game, after=2))["turns"] == turns[2:]

    room = await pair[1].ok("league_play_on", **game, turn=2, level="random")
    assert [player["name"] for player in room["players"]] == ["House random", pair[1].name]
    assert (room["state"]["owners"], room["rated"]) == (["100", "000", "000"], False)
    assert await pair[1].refused("league_play_on", **game, turn=6) == "bad_message"
    assert await pair[1].refused("league_review", **game | {"number": 2}) == "not_allowed"
    assert await pair[1].refused("league_review", league="x" * 26, number=1) == "no_league"


@pytest.mark.parametrize(
    "changes", [{"steps": [[1, 1], [2, 1]] * 3}, {"board": [".?"]}, {"steps": [[0, 0]] * 2001}]
)
async def test_a_leagues_game_that_cannot_be_played_again_has_no_review(pair, changes):
    assert (
        await pair[0].refused("league_review", **await leagues.one_game(pair, **changes))
        == "not_allowed"
    )
