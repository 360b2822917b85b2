"""A row that can't be read is set aside and named, the rest goes on, and nothing is deleted."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.servers import run
from tests.support.wire import first_moves, seated

_A_MOVE = "UPDATE events SET record = {} WHERE room = {} AND seq = 4"
#: Each is done to the room of its number, from 1.
DAMAGE = [
    _A_MOVE.format("""'["m",1'""", 1),
    _A_MOVE.format("""'["resigned",7]'""", 2),
    _A_MOVE.format("CAST(x'ff00fe' AS TEXT)", 3),
    "DELETE FROM events WHERE room = 4 AND seq = 2",
    """UPDATE events SET record = replace(record, '"chain"', '"go"') WHERE room = 5""",
    "DELETE FROM events WHERE room = 6",
]


def sql(server, *statements):
    with closing(sqlite3.connect(server.db, isolation_level=None)) as db:
        db.text_factory = bytes
        return [db.execute(statement).fetchall() for statement in statements]


def check(server):
    done = run("ketting-server", "check", "--db", server.db)
    return done.returncode, done.stdout.splitlines()


@pytest.fixture
async def pair(server, connect):
    return [await connect(server, name) for name in ("ann", "bob")]


async def test_damaged_rooms_are_set_aside_until_they_are_mended(server, pair, connect):
    ann = pair[0]
    *damaged, whole = rooms = [await seated(pair) for _ in range(len(DAMAGE) + 1)]
    for room in rooms:
        await ann.ok("move", room=room, turn=1, x=1, y=1)
    unstarted = (await ann.ok("create", game="chain", settings={"map": "ring"}))["room"]
    assert check(server)[0] == 0
    server.stop()
    no_map = """UPDATE events SET record = replace(record, '"ring"', '"rin"')"""
    *_, before = sql(server, *DAMAGE, no_map, "SELECT * FROM events")
    damaged.append(unstarted)

    bob = await connect(server.start(), "bob", token=pair[1].token)
    await bob.ok("move", room=whole, turn=2, x=2, y=2)
    assert (await connect(server, "ann", token=ann.token)).welcome["rooms"] == [whole]
    assert [each["room"] for each in (await bob.ok("list"))["rooms"]] == [whole]
    status, lines = check(server)
    assert (status, [line.split()[1] for line in lines]) == (1, damaged)
    for room in damaged:
        assert f"room {room} is damaged" in server.log
        assert "damaged" in (await bob.ask("join", room=room))["message"]
    server.stop()
    assert set(before) < set(*sql(server, "SELECT * FROM events"))

    sql(server, _A_MOVE.format("""'["m",1,1]'""", 1))
    bob = await connect(server.start(), "bob", token=bob.token)
    await bob.ok("move", room=damaged[0], turn=2, x=2, y=2)
    assert len((await bob.ok("list"))["rooms"]) == 2


async def test_a_room_that_cannot_go_on_does_not_stop_the_start(start_server, connect):
    server = start_server()
    ann, bob = [await connect(server, name) for name in ("ann", "bob")]
    room = (await ann.ok("create", game="chain", auto_start=False))["room"]
    await bob.ok("join", room=room)
    server.stop()
    starts_without_bob = (
        """replace(record, '"ann",false,false,false,[]', '"ann",false,true,false,["ann"]')"""
    )
    sql(
        server,
        *(f"UPDATE {log} SET record = {starts_without_bob}" for log in ("events", "fresh_events")),
    )
    ann = await connect(server.start(), "ann", token=ann.token)
    assert await ann.refused("watch", room=room) == "not_allowed"
    assert f"room {room} is damaged" in server.log


async def test_other_damaged_rows_cost_only_themselves(server, pair, connect):
    ann, bob = pair
    cas, rooms = await connect(server, "cas"), [await seated(pair) for _ in range(3)]
    for room in rooms:
        await bob.ok("resign", room=room)
    sql(
        server,
        "UPDATE rooms SET summary = '{' WHERE number = 1",
        _A_MOVE.format("'nonsense'", 2),
        "INSERT INTO ratings VALUES ('chain', 'bob', 'strong', 1.0, 1500, 3)",
        "UPDATE players SET token_hash = x'00' WHERE name = 'cas'",
    )
    assert await ann.refused("history", room=rooms[1]) == "not_allowed"
    for listed in (await ann.ok("list", status="over"), await ann.ok("recent", name="ann")):
        assert [each["room"] for each in listed["rooms"]] == [rooms[2]]
    refusal = await (await connect(server)).ask("hello", protocol=1, name="cas", token=cas.token)
    assert "damaged" in refusal["message"]

    for player in pair:
        await player.ok("queue", game="chain")
    await first_moves(pair, rated := (await bob.next("snapshot", rated=True))["room"])
    await bob.ok("resign", room=rated)
    assert [row["name"] for row in (await ann.ok("leaderboard", game="chain"))["ratings"]] == [
        "ann"
    ]
    assert sql(server, "SELECT mu FROM ratings WHERE name = 'bob'") == [[(b"strong",)]]
    named = ["player 'cas'", f"summary of room {rooms[0]}", f"room {rooms[1]}", "rating of 'bob'"]
    status, lines = check(server)
    assert status == 1
    for what, line in zip(named, lines, strict=True):
        assert f"{what} is damaged" in line and server.log.count(f"{what} is damaged") == 1


async def test_the_operator_can_end_a_damaged_room_so_that_its_tournament_goes_on(
    start_server, connect
):
    server = start_server("--admin-token", token := "the-operators-own-token")
    ann, bob = [await connect(server, name) for name in ("ann", "bob")]
    code = (await ann.ok("create_tournament", game="chain", rounds=1))["tournament"]
    for player in (ann, bob):
        await player.ok("enter", tournament=code)
    await ann.ok("start_tournament", tournament=code)
    room = (await ann.next("started"))["room"]
    server.stop()
    sql(server, "UPDATE events SET record = '' WHERE seq = 3")
    ann = await connect(server.start(), "ann", token=ann.token)
    await ann.ok("operate", token=token)
    await ann.ok("end_room", room=room)
    standings = await ann.ok("follow", tournament=code)
    if standings["status"] != "over":
        await ann.next("standings", status="over")
    assert check(server)[0] == 1
