"""What a server writes down, and what it never does."""

import asyncio
import json
import logging
import random
import re

import psutil

from ketting_server import logs
from tests.support.servers import eventually, run
from tests.support.wire import play

SECRETS = {name: f"planted-{name}-{'x' * 24}" for name in ("token", "password", "admin", "wrong")}
AWKWARD_NAME = '%s {0} \\n "é" <b>'


async def test_no_secret_is_kept_or_shown(start_server, connect, tmp_path):
    token, password, admin, wrong = SECRETS.values()
    server = start_server("--log-level", "debug", "--password", password, "--admin-token", admin)
    ann = await connect(server, AWKWARD_NAME, token=token, password=password)
    bob, stranger = await connect(server, "bob", password=password), await connect(server)
    await stranger.refused("hello", protocol=1, name="bob", token=wrong)
    await stranger.refused("hello", protocol=1, name="cas", token=token, password=wrong)
    await stranger.refused("hello", protocol=1, name=1, token=token)
    room = (await ann.ok("create", game="chain", private=True, key=token))["room"]
    await bob.ok("join", room=room)
    await play([ann, bob], room, random.Random(1), turns=2)
    await ann.ok("say", room=room, text="between us")
    await bob.ok("resign", room=room)
    await bob.refused("operate", token=wrong)
    await bob.ok("operate", token=admin)
    shown = [await bob.history(room, True), await bob.ok("list_players"), await bob.ok("list_all")]
    reset = (await bob.ok("reset_token", name="bob"))["token"]
    saving = "replay", room, "--server", server.url, "--save", tmp_path / "replay.json"
    assert (
        await asyncio.to_thread(run, "ketting", *saving, KETTING_PASSWORD=password)
    ).returncode == 0
    metrics = server.get("/metrics").read()
    server.kill()

    files = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert {"server.log", "ketting.db", "ketting.db-wal", "replay.json"} <= files.keys()
    for place, content in (files | {"shown": repr(shown).encode(), "metrics": metrics}).items():
        for secret in (*SECRETS.values(), bob.token, reset):
            assert secret.encode() not in content, place
    assert room not in server.log and "between us" not in server.log
    assert re.fullmatch(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (DEBUG|INFO|WARNING) .+\n)+", server.log)
    for line in (
        f"room {room[:6]}… started: chain between {AWKWARD_NAME}, bob",
        f"room {room[:6]}… ended: last_standing, places [1, 2]",
        "a wrong admin token came from 127.0.0.1",
        "the operator reset the token of 'bob'",
    ):
        assert line in server.log


async def test_a_json_log_is_json_throughout(start_server, connect, monkeypatch):
    """The house bots' process has something to say here: how long each import takes."""
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    quiet = ["sh", "-c", 'exec "$(dirname "$0")/python" -E "$0" "$@"']
    server = start_server("--log-json", "--log-level", "debug", house_bots=True, under=quiet)
    await connect(server, AWKWARD_NAME)
    await eventually(lambda: "import time" in server.log)
    children = psutil.Process(server.process.pid).children()
    assert server.stop() == 0
    assert children and not any(child.is_running() for child in children)
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert all(list(line) == ["time", "level", "message"] for line in lines)
    assert f"127.0.0.1 claims the name '{AWKWARD_NAME}'" in [line["message"] for line in lines]


def test_no_text_can_forge_a_line_or_steer_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    logs.set_up("notset", as_json=False)
    logging.getLogger("ketting_server").warning("from %s", "x\n2030-01-01 ERROR \x1b[31m\u202e")
    assert capsys.readouterr().err.endswith(" WARNING from x�2030-01-01 ERROR �[31m�\n")
