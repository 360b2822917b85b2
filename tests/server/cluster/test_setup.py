"""Starting on PostgreSQL, moving to it, and the set-ups that are refused."""

import asyncio
import random
import sqlite3
from contextlib import closing, suppress

import pytest

from ketting.errors import KettingError
from ketting_server.cluster.nats_client import NatsClient
from ketting_server.store.backup import back_up, copy_all
from ketting_server.store.opening import locate, open_database
from tests.support import groups, leagues
from tests.support.needs import ROOT
from tests.support.servers import free_port, run
from tests.support.services import Nats
from tests.support.wire import first_moves, play, seated

PASSWORD = "s3cret"


def refusal(*args):
    done = run("ketting-server", *args)
    assert done.returncode and not done.stdout and done.stderr.count("\n") == 1, done
    return done.stderr


def test_nodes_that_start_together_migrate_once_and_keep_a_lone_server_out(cluster):
    nats = Nats("--user", "ketting", "--pass", f"{PASSWORD}@/").start()
    try:
        options = {
            "db": cluster.db.replace("ketting@", f"ketting:{PASSWORD}@"),
            "nats": nats.url.replace("//", f"//ketting:{PASSWORD}%40%2F@"),
        }
        nodes = [cluster.launch("--log-level", "debug", **options) for _ in range(3)]
        assert all(node.await_ready().get("/metrics") for node in nodes)
        assert len(cluster.rows("SELECT * FROM ketting_format")) == 1
        assert {(node.id,) for node in nodes} == set(cluster.rows("SELECT id FROM nodes"))
        assert "give every node --nats" in refusal("--port", 0, "--db", cluster.db)
    finally:
        nats.stop()
    for node in nodes:
        node.process.terminate()
    for node in nodes:
        assert PASSWORD not in node.process.stdout.read() + node.log


def test_a_server_without_nats_keeps_nodes_out(postgres):
    url = postgres.new_database()
    with closing(open_database(url)), pytest.raises(KettingError, match="already using it"):
        open_database(url, alone=False)


def test_nats_needs_postgres(tmp_path):
    assert "postgresql://" in refusal("--db", tmp_path / "k.db", "--nats", "nats://127.0.0.1:1")


def test_a_database_that_does_not_fit_is_refused(postgres, cluster):
    with cluster.transaction() as connection:
        connection.execute("CREATE ROLE guest LOGIN")
    with pytest.raises(KettingError, match="may not create tables"):
        open_database(cluster.db.replace("ketting@", "guest@"))
    with pytest.raises(KettingError, match="need UTF8"):
        open_database(postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"))
    with cluster.transaction() as connection:
        connection.execute("CREATE TABLE rooms (beds INTEGER)")
    with pytest.raises(KettingError, match="another program's"):
        open_database(cluster.db)


@pytest.mark.parametrize("password", ["s3cret", "a@s3cret", "a/s3cret", "s3cret/a", "s3cret%zz"])
def test_no_error_repeats_the_databases_password(password):
    with pytest.raises(KettingError) as raised:
        open_database(f"postgresql://ketting:{password}@127.0.0.1:{free_port()}/ketting")
    assert PASSWORD not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "password", "cause"),
    [
        ("authorization {user: a, password: other}", PASSWORD, "Authorization Violation"),
        ("max_payload: 64KB", PASSWORD, "max_payload"),
        ("", f"{PASSWORD}/a", "no valid nats:// URL"),
    ],
)
async def test_a_nats_that_does_not_fit_is_refused(tmp_path, settings, password, cause):
    (tmp_path / "nats.conf").write_text(settings)
    nats = Nats("-c", tmp_path / "nats.conf").start()
    client = NatsClient(nats.url.replace("//", f"//a:{password}@"), "subject", deliver=_ignore)
    try:
        with pytest.raises(KettingError, match=cause) as raised:
            await client.connect()
        await client.close()
    finally:
        nats.stop()
    assert PASSWORD not in str(raised.value)


async def test_nothing_is_said_in_the_clear_to_a_tls_address():
    heard = bytearray()

    async def greet_without_tls(reader, writer):
        with closing(writer), suppress(asyncio.CancelledError):
            writer.write(b'INFO {"max_payload": 1048576, "auth_required": true}\r\n')
            heard.extend(await reader.read(4096))

    with closing(await asyncio.start_server(greet_without_tls, "127.0.0.1", 0)) as nats:
        port = nats.sockets[0].getsockname()[1]
        client = NatsClient(f"tls://a:{PASSWORD}@127.0.0.1:{port}", "subject", deliver=_ignore)
        with pytest.raises(KettingError, match="secure connection not available"):
            await client.connect()
        await client.close()
    assert not heard


async def _ignore(message):
    pass


async def test_a_copy_to_postgres_is_whole_and_games_go_on(
    server, start_server, cluster, nats, arrive, tmp_path
):
    ann, bob = await arrive(server, "Ånn"), await arrive(server, "鲍勃")
    plan = {"game": "chain", "rounds": 1, "co_organisers": [bob.name]}
    code = (await ann.ok("create_tournament", **plan))["tournament"]
    for player in (ann, bob):
        await player.ok("enter", tournament=code)
    await ann.ok("start_tournament", tournament=code)
    rated = (await ann.next("started"))["room"]
    await first_moves([ann, bob], rated)
    await ann.ok("resign", room=rated)
    challenge = await ann.ok("challenge", names=[bob.name], game="chain")
    await bob.ok("decline", room=challenge["room"])
    await bob.ok("say", room=rated, text="so there")
    await ann.ok("report", name=bob.name, room=rated, text="rude")
    await ann.ok("block", name=bob.name)
    room = await seated([ann, bob])
    before = await play([ann, bob], room, random.Random(1), turns=4)
    await leagues.play(ann, await leagues.playing(ann, [ann, bob], co_organisers=[bob.name]))
    group = await groups.opened(ann, [bob])
    await ann.ok("keep_puzzles", group=group, title="Week 1", game="sums", puzzles=[groups.TABLE])
    await ann.ok("say", room=rated, text="well played")
    await ann.ok("mute", room=room, name=bob.name)
    places = {"ketting.db": server.db, "postgresql://ketting@db/ketting": cluster.db}
    copy = from_the_guide("ketting-server copy", places)
    assert "already using" in refusal(*copy)
    server.stop()
    with closing(sqlite3.connect(server.db)) as db, db:  # so that no table is empty
        db.execute("INSERT INTO name_changes VALUES ('Cas', 'Erased 234567', 1, 1, NULL)")
        db.execute("INSERT INTO addresses VALUES ('Cas', 'digest', 1000000)")
        db.execute("INSERT INTO shut_addresses VALUES ('digest', 'Cas', 9000000000000)")
        db.execute("INSERT INTO push_key VALUES (1, 'private', 'public')")
        db.execute("INSERT INTO push_browsers VALUES ('to', 'key', 'auth', 'nl', 'Cas', 'hash', 1)")
        db.execute("INSERT INTO walkouts VALUES ('Cas', 1)")
        db.execute("INSERT INTO former_names VALUES ('digest', NULL)")
        db.execute("""INSERT INTO reviews VALUES (1, 0, '{"turns":[]}')""")
        db.execute("""INSERT INTO league_reviews VALUES ('ABCDEF', 1, 0, '{"turns":[]}')""")

    assert run("ketting-server", *copy).stdout.startswith("copied 2 players")
    copied = contents(server.db)
    for table, rows in copied.items():
        assert rows and rows == set(cluster.rows(f"SELECT * FROM {table}")), table
    with closing(open_database(cluster.db)) as new:
        back_up(new, tmp_path / "back.db")
        assert contents(tmp_path / "back.db") == copied
        with closing(locate(str(server.db))) as old, pytest.raises(KettingError, match="not empty"):
            copy_all(old, new)

    flags = from_the_guide("ketting-server --db", places | {"nats://nats:4222": nats.url})
    ann = await arrive(start_server(*flags), ann)
    assert ann.welcome["rooms"] == [room]
    assert (await ann.move(room))["seq"] == before["seq"] + 1
    await ann.ok("create", game="chain")


def from_the_guide(start, places):
    """The arguments of a command in the guide, with this test's places for the guide's."""
    lines = (ROOT / "docs" / "cluster.md").read_text("utf-8").splitlines()
    [command] = (line for line in lines if line.startswith(start))
    return [places.get(word, word) for word in command.split()[1:]]


def contents(file):
    """Every table's rows, without what belongs to a running server."""
    with closing(sqlite3.connect(file)) as db:  # which commits none of this
        db.execute("UPDATE rooms SET owner = NULL")
        db.execute("INSERT INTO events SELECT * FROM fresh_events")
        tables = {row[1] for row in db.execute("SELECT * FROM sqlite_master WHERE type = 'table'")}
        return {
            table: set(db.execute(f"SELECT * FROM {table}"))
            for table in tables - {"nodes", "tickets", "available", "fresh_events"}
        }
