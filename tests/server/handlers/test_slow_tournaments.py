"""Tournaments with an hour or more a move, whose players are never online together."""

import asyncio
from contextlib import closing

import pytest

from ketting_client import run_bot
from ketting_server.store.database import now_ms
from ketting_server.store.opening import locate, open_database
from tests.support.operating import limits
from tests.support.servers import eventually
from tests.support.wire import unique

HOUR, DAY = 3_600_000, 86_400_000
SLOW = {"move_ms": DAY, "width": 2, "height": 2}


async def opened(connect, server, entrants, organiser=None, **fields):
    """A tournament whose entrants have all hung up. Returns its organiser, its code and them."""
    organiser = organiser or await connect(server, unique("club"))
    wish = {"game": "chain", "settings": SLOW, "show_up_ms": 50} | fields
    code = (await organiser.ok("create_tournament", **wish))["tournament"]
    players = {}
    for _ in range(entrants):
        player = await connect(server, unique("member"))
        await player.ok("enter", tournament=code)
        await player.socket.close()
        players[player.name] = player
    return organiser, code, players


async def back(connect, server, player):
    return await connect(server, player.name, token=player.token)


def stored(server, query):
    """Read past the server, which then has no reason to look at the tournament."""
    with closing(locate(str(server.db))) as db, db.transaction(write=False):
        return db.rows(query)


def running(server):
    return [id_ for (id_,) in stored(server, "SELECT id FROM rooms WHERE status = 'playing'")]


def change_while_stopped(server, *statements):
    server.kill()
    with closing(open_database(str(server.db))) as db, db.transaction(write=True):
        for statement in statements:
            assert db.run(statement)
    server.start()


async def test_everybody_plays_all_rivals_at_once_and_nobody_has_to_be_there(
    shared_server, connect
):
    club, code, players = await opened(connect, shared_server, 4)
    standings = await club.ok("start_tournament", tournament=code)
    assert standings["slow"]
    assert len({frozenset(each["names"]) for each in standings["playing"]}) == 6
    for fixture in standings["playing"]:
        assert (await club.ok("watch", room=fixture["room"]))["status"] == "playing"

    first = standings["playing"][0]
    loser = await back(connect, shared_server, players[first["names"][0]])
    assert len(loser.welcome["rooms"]) == 3
    await loser.ok("resign", room=first["room"])
    standings = await club.next("standings", played=1)
    assert first["names"][::-1] in [each["names"] for each in standings["playing"]]
    assert {(row["status"], row["forfeits"]) for row in standings["rows"]} == {("in", 0)}

    await loser.ok("withdraw", tournament=code, for_good=True)
    assert len((await club.next("standings", played=6))["playing"]) == 3


@pytest.mark.parametrize(
    ("first_moves", "points", "forfeits"), [(False, [0, 0], [1, 1]), (True, [1, 0], [0, 1])]
)
async def test_whoever_lets_their_first_turn_run_out_is_a_no_show(
    shared_server, connect, first_moves, points, forfeits
):
    club, code, players = await opened(connect, shared_server, 2)
    [game] = (await club.ok("start_tournament", tournament=code))["playing"]
    timeout = {"x": 0, "y": 0, "fault": "timeout"}
    moves = [{"x": 1, "y": 1} if first_moves else timeout, timeout]
    for turn, (name, move) in enumerate(zip(game["names"], moves, strict=True), 1):
        player = await back(connect, shared_server, players[name])
        await player.ok("move", room=game["room"], turn=turn, **move)
    standings = await club.next("standings", played=1)
    rows = sorted(standings["rows"], key=lambda row: game["names"].index(row["name"]))
    assert [row["points"] for row in rows] == points
    assert [row["forfeits"] for row in rows] == forfeits
    assert [row["status"] for row in rows] == ["in", "in"]  # so the return game is not put off


async def test_with_a_quick_board_among_them_it_is_not_slow(shared_server, connect):
    boards = [{"move_ms": HOUR}, {"move_ms": HOUR - 1}]
    club, code, _ = await opened(connect, shared_server, 4, boards=boards)
    standings = await club.ok("start_tournament", tournament=code)
    assert not standings.get("slow")
    assert len(standings["playing"]) == 2


async def test_a_bot_plays_all_of_its_tables_whenever_it_is_started(shared_server, connect):
    club, code, players = await opened(connect, shared_server, 3, rated=False)
    await club.ok("start_tournament", tournament=code)
    options = {"server": shared_server.url, "tournament": code}
    bots = [run_bot("random", name=it.name, token=it.token, **options) for it in players.values()]
    await asyncio.wait_for(asyncio.gather(*bots), 60)
    rows = (await club.ok("follow", tournament=code))["rows"]
    assert {(row["games"], row["forfeits"], row["timeouts"]) for row in rows} == {(4, 0, 0)}


@pytest.mark.timer
async def test_it_starts_on_time_and_draws_its_rounds_with_nobody_connected(
    start_server, database, connect
):
    server = start_server(db=database)
    club, code, players = await opened(
        connect, server, 2, swiss=True, rounds=2, starts_at=now_ms() + DAY
    )
    change_while_stopped(server, "UPDATE tournaments SET starts_at = 1")
    [first] = await eventually(lambda: running(server))
    await eventually(lambda: stored(server, "SELECT 1 FROM tournaments WHERE rests_at = version"))

    # As if the server had died between a game's end and the next draw.
    player = await back(connect, server, next(iter(players.values())))
    await player.ok("resign", room=first)
    await eventually(lambda: set(running(server)) - {first})
    second = "(SELECT max(number) FROM rooms)"
    change_while_stopped(
        server,
        *(f"DELETE FROM {table} WHERE room = {second}" for table in ("events", "seats")),
        f"DELETE FROM rooms WHERE number = {second}",
        "DELETE FROM fixtures WHERE number = 1",
        "UPDATE tournaments SET version = version + 1",
    )
    [last] = await eventually(lambda: running(server))
    await (await back(connect, server, player)).ok("resign", room=last)
    await eventually(lambda: stored(server, "SELECT status FROM tournaments") == [("over",)])
    rows = (await (await back(connect, server, club)).ok("follow", tournament=code))["rows"]
    assert [(row["points"], row["forfeits"]) for row in rows] == [(2, 0), (0, 0)]


@pytest.mark.timer
async def test_it_leaves_rooms_for_the_organisers_others_and_takes_those_that_come_free(
    start_server, connect
):
    server = start_server(*limits(rooms_per_player=8), rate_limits=True)
    club, code, _ = await opened(connect, server, 4)
    own = (await club.ok("create", game="chain"))["room"]
    assert len((await club.ok("start_tournament", tournament=code))["playing"]) == 3
    await club.ok("unfollow", tournament=code)
    await club.ok("stop", room=own)
    await eventually(lambda: len(running(server)) == 4)
    _, other, _ = await opened(connect, server, 4, club)
    assert len((await club.ok("start_tournament", tournament=other))["playing"]) == 2
