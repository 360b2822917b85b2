"""What a server says when it starts, and when it can't."""

import os
import re
import socket
import sqlite3
from contextlib import closing

import pytest

from ketting_server.banner import banner
from ketting_server.config import Config
from tests.support.needs import program
from tests.support.servers import Server, clean_environment, run


def failure(*args, status=1, **options):
    """The one line that a server ends with."""
    done = run("ketting-server", "--port", 0, "--no-house-bots", *args, **options)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert re.fullmatch("ketting-server: .+\n", done.stderr)
    return done.stderr


def alter(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


async def test_a_second_server_on_the_file_or_the_port(server, connect, tmp_path):
    (alias := tmp_path / "alias.db").symlink_to(server.db)
    assert f"another server is already using {server.db}" in failure("--db", alias)
    said = failure("--db", tmp_path / "other.db", "--port", server.port)
    assert f"port {server.port}: it is already in use" in said
    assert not (tmp_path / "other.db").exists()
    await (await connect(server, "ann")).ok("create", game="chain")


def test_a_newer_or_a_damaged_database_is_left_as_it_is(server):
    assert server.stop() == 0
    whole = server.db.read_bytes()
    alter(server.db, "PRAGMA user_version = 999")
    newer = server.db.read_bytes()
    assert "has format 999, from a newer Ketting" in failure("--db", server.db)
    assert server.db.read_bytes() == newer
    server.db.write_bytes(whole[:8192].ljust(len(whole), b"\xff"))
    assert "is damaged" in failure("--db", server.db)


def test_a_file_that_is_no_ketting_database_is_left_as_it_is(tmp_path):
    notes, recipes = tmp_path / "notes.txt", tmp_path / "recipes.db"
    notes.write_text("milk, eggs\n" * 20)
    alter(recipes, "CREATE TABLE recipes (name); PRAGMA user_version = 1")
    for path, cause in ((notes, "no Ketting database"), (recipes, "another program's database")):
        before = path.read_bytes()
        assert cause in failure("--db", path)
        assert path.read_bytes() == before
    assert "is a folder" in failure("--db", tmp_path)


def test_an_unwritable_folder(tmp_path):
    (folder := tmp_path / "sealed").mkdir(0o500)
    # Root writes anywhere, unless it gives that up.
    under = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    said = failure("--db", folder / "ketting.db", under=under)
    assert f"can't write in {folder}: Permission denied" in said


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--port 65536", "--port"),
        ("--public-url games.example.org", "is no address such as https://"),
        ("--allow-origin https://a.example/#b", "is no address such as https://"),
        ("--trusted-proxy nginx", "is no IP address or network"),
        ("--limit spectator=5", "there is no limit 'spectator'"),
        ("--limit hello_ms=0", "write hello_ms=N, with a whole number from 1"),
        ("--limit output_bytes=9999999999", "from 1 to 1073741824"),
        ("--limit hello_ms=3w", "'3w' is no duration"),
        ("--limit hello_ms=0s", "at least 1 ms, not 0 s"),
        ("--retention-days 3w", "'3w' is no duration"),
        ("--retention-days 0", "leave it out to keep every game"),
        ("--retention-days nan", "above 0"),
        ("--admin-token short", "16 characters or more"),
        ("--tls-key key.pem", "needs --tls-cert"),
        ("--nats nats://127.0.0.1", "needs a postgresql:// URL"),
    ],
)
def test_a_wrong_call(flags, cause, tmp_path, monkeypatch, capsys):
    from ketting_server import cli, server

    monkeypatch.setattr(server, "run", lambda config: pytest.fail("it started"))
    monkeypatch.setattr("sys.argv", ["", "--db", str(tmp_path / "ketting.db"), *flags.split()])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


async def test_variables_set_up_a_server_and_it_says_where_to_go(tmp_path, connect):
    variables = {"KETTING_LIMIT": "spectators=7, hello_ms=9000", "KETTING_PASSWORD": "sesame"}
    server = Server(tmp_path, env=clean_environment(**variables)).start()
    try:
        stated = (await connect(server, "ann", password="sesame")).welcome["limits"]
        assert (stated["spectators"], stated["hello_ms"]) == (7, 9000)
        assert (
            await (await connect(server)).refused("hello", protocol=1, name="b") == "bad_password"
        )
    finally:
        server.process.terminate()
    said = server.process.stdout.read()
    assert server.process.wait() == 0
    for line in (f"{server.url}/\n", f"ketting bot --server {server.url}\n", f"{server.db}\n"):
        assert line in said
    assert re.search("Only this machine can connect.*--host 0.0.0.0.*--public-url", said, re.S)
    assert server.db.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("host", "public_url", "expected", "absent"),
    [
        ("127.0.0.1", None, "ketting play\n", "--server"),
        ("::1", None, "listening on http://[::1]:8765", "Other machines"),
        ("0.0.0.0", None, f"as http://{socket.gethostname()}:8765", "Only this machine"),
        ("0.0.0.0", "http://den:8765", "ketting play --server http://den:8765", "connect"),
        ("127.0.0.1", "http://den:8765", "add --host 0.0.0.0", "Other machines"),
    ],
)
def test_the_banner_fits_the_set_up(host, public_url, expected, absent):
    said = "\n".join(banner(Config("", host, public_url=public_url), host, 8765, "ketting.db"))
    assert expected in said
    assert absent not in said
