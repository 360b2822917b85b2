import sqlite3
from contextlib import closing

import pytest

from tests.server.handlers.conftest import ADMIN_TOKEN
from tests.server.handlers.test_reports import operating
from tests.support.wire import Client

FLAGS = ["--admin-token", ADMIN_TOKEN, "--trusted-proxy", "127.0.0.1"]
SCHOOL, HOME = "192.0.2.1", "192.0.2.2"


@pytest.fixture
def server(start_server):
    return start_server(*FLAGS)


async def hello(server, address, name, **fields):
    """The reply to a `hello` that a proxy has passed on from this address. Then it hangs up."""
    client = await Client.open(server, additional_headers={"X-Forwarded-For": address})
    async with client.socket:
        return await client.ask("hello", protocol=1, name=name, token=name.ljust(32, "x"), **fields)


async def is_shut(server, address, name, **fields):
    reply = await hello(server, address, name, **fields)
    assert reply["type"] == "welcome" or reply["reason"] == "address_shut", reply
    return reply["type"] == "error"


def stored(server, table):
    with closing(sqlite3.connect(server.db)) as db:
        return db.execute(f"SELECT * FROM {table}").fetchall()


@pytest.fixture(params=["sqlite", "cluster"])
def two_nodes(request, start_server):
    if request.param == "sqlite":
        return [start_server(*FLAGS)] * 2
    db, nats = request.getfixturevalue("postgres").new_database(), request.getfixturevalue("nats")
    return [start_server(*FLAGS, "--nats", nats.url, db=db) for _ in range(2)]


async def test_a_shut_address_claims_no_names_and_keeps_those_it_has(two_nodes, connect):
    one, other = two_nodes
    for name in ("ann", "bob"):
        await hello(other, SCHOOL, name)
    await (await operating(one, connect)).ok("shut_address", name="BOB")
    other.stop()
    other.start()

    assert await is_shut(other, SCHOOL, "robert")
    assert not await is_shut(other, SCHOOL, "ann")
    assert not await is_shut(other, HOME, "cas")
    operator = await operating(one, connect)
    await operator.ok("rename", name="bob", to="bert")
    [shut] = (await operator.ok("list_shut_addresses"))["addresses"]
    assert shut == {"name": "bert", "until": shut["until"], "others": 1}
    assert (await operator.ok("shut_address", name="bert", duration_ms=0))["addresses"] == []
    assert not await is_shut(other, SCHOOL, "robert")


async def test_an_invitation_gets_in_unless_it_is_the_banned_players_own(server, connect):
    invitations = {}
    for name in ("teacher", "bob"):
        await hello(server, SCHOOL, name)
        organiser = await connect(server, name, token=name.ljust(32, "x"))
        group = await organiser.ok("create_group", title="1A", roster=["Pupil"])
        invitations[name] = group["members"][0]["invitation"]
    operator = await operating(server, connect)
    await operator.ok("ban", name="bob")
    assert (await hello(server, SCHOOL, "bob"))["reason"] == "name_banned"
    await hello(server, HOME, "BOB")  # with a wrong token, which must not move him
    await operator.ok("shut_address", name="bob")

    assert await is_shut(server, SCHOOL, "robert", invitation=invitations["bob"])
    assert not await is_shut(server, SCHOOL, "pupil", invitation=invitations["teacher"])


async def test_ipv6_is_shut_by_its_prefix_and_only_for_a_while(server, connect):
    await hello(server, "2001:db8:0:1::5", "bob")
    operator = await operating(server, connect)
    await operator.ok("shut_address", name="bob")
    assert await is_shut(server, "2001:db8:0:1:ffff::9", "robert")
    assert not await is_shut(server, "2001:db8:0:2::5", "ann")
    await operator.ok("shut_address", name="bob", duration_ms=1)
    await operator.settle()
    assert not await is_shut(server, "2001:db8:0:1::5", "robert")
    assert await operator.refused("shut_address", name="bob", duration_ms=10**10) == "bad_message"


@pytest.mark.timer
async def test_little_is_kept_and_not_for_long(server, connect):
    for name in ("ann", "bob", "cas"):
        await hello(server, SCHOOL, name)
    operator = await operating(server, connect)
    for name in ("ann", "bob"):
        await operator.ok("shut_address", name=name)
    assert SCHOOL not in str((stored(server, "addresses"), operator.seen))
    await operator.ok("erase", name="bob")
    assert "bob" not in str(stored(server, "addresses") + stored(server, "shut_addresses"))

    server.stop()
    with closing(sqlite3.connect(server.db)) as db, db:
        db.execute("UPDATE addresses SET day = day - 8 WHERE name = 'ann'")
        db.execute("UPDATE shut_addresses SET ends_at = 1")
    server.start()
    operator = await operating(server, connect)
    assert (await operator.ask("shut_address", name="ann"))["reason"] == "address_unknown"
    assert [name for name, *_ in stored(server, "addresses")] == ["cas"]
    assert stored(server, "shut_addresses") == []


@pytest.mark.bulk
async def test_the_digests_mean_nothing_without_their_admin_token(start_server, connect):
    earlier = start_server("--admin-token", "an-earlier-admin-token", *FLAGS[2:])
    await hello(earlier, SCHOOL, "bob")
    earlier.stop()
    without = start_server(db=earlier.db)
    await connect(without, "ann")
    without.stop()
    [before] = stored(earlier, "addresses")

    operator = await operating(server := start_server(*FLAGS, db=earlier.db), connect)
    assert (await operator.ask("shut_address", name="bob"))["reason"] == "address_unknown"
    await hello(server, SCHOOL, "bob")
    assert stored(server, "addresses")[0][1] != before[1]


async def test_the_operator_searches_names_and_sees_the_servers_health(server, connect):
    for name in ("Zoë 100%", "zoe 1000", "ann"):
        await connect(server, name)
    operator = await operating(server, connect)
    for search, names in ("ZOË", ["Zoë 100%"]), ("0%", ["Zoë 100%"]), ("_", []), ("\0", []):
        found = await operator.ok("list_players", search=search)
        assert [each["name"] for each in found["players"]] == names
    health = await operator.ok("get_health")
    assert [health[it] for it in ("players", "rooms", "nodes", "connections")] == [3, 0, 1, 4]
    assert health["commit_ms"] > 0
