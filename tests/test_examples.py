"""The examples, and those in docs/bots.md, against a real server."""

import asyncio
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import pytest

from ketting import protocol as wire
from ketting_client import run_bot
from ketting_client.cli import arena, check
from tests.client.bots.helpers import finished, host, process, restart, spawn
from tests.client.players.helpers import PYTHON, invoke
from tests.support.needs import ROOT, program

__all__ = ["host", "spawn"]

EXAMPLES = ROOT / "examples"
FEW_GAMES = ("--size", "5x3", "--walls", 20, "--seats", 3, "--jobs", 1)
GUIDE = (ROOT / "docs" / "bots.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def server(start_shared_server):
    return start_shared_server()


@pytest.fixture
def contest(tmp_path):
    flags = ["-Wall", "-Wextra", "-Werror", "-o", tmp_path / "contest"]
    subprocess.run([program("cc", "gcc"), *flags, EXAMPLES / "contest.c"], check=True)
    return f"exec:{shlex.quote(str(tmp_path / 'contest'))}"


@pytest.fixture
def piped():
    return f"pipe:{PYTHON} {shlex.quote(str(EXAMPLES / 'piped.py'))}"


@pytest.fixture
def greedy():
    return str(EXAMPLES / "greedy.py")


def from_guide(marker, folder):
    (source,) = (each for each in re.findall(r"```python\n(.*?)```", GUIDE, re.S) if marker in each)
    path = folder / "from_guide.py"
    path.write_text(source, encoding="utf-8")
    return runpy.run_path(path)["main"]


@pytest.mark.parametrize("example", ["greedy", "contest", "piped"])
async def test_a_player_plays_a_game_without_a_slip(example, request, server, host):
    room = await host.open(play=False, width=None, height=None, board=["X...", "..X.", "...."])
    players = (request.getfixturevalue(example), "random")
    await asyncio.gather(*(run_bot(each, server=server.url, rooms=[room]) for each in players))
    assert (await host.until(room, lambda r: r.result)).result.reason == "last_standing"
    assert set(await host.outcomes(room)) == {"placed"}


def test_the_contest_program_passes_the_check(contest):
    outcome = invoke(check, contest, "--move-ms", 60_000, *FEW_GAMES)
    assert (outcome.exit_code, outcome.stdout.count("ok  ")) == (0, 6)


async def test_the_racer_solves_every_kind_of_puzzle(server, host):
    given = {"alphabet": "AB", "values": [2, 1], "words": ["AA", "AB", "B"]}
    letters = {"alphabet": "AB", "words": ["A", "AB"], "totals": [2, 3], "low": 1, "high": 2}
    words = [{"kind": kind, **given} for kind in ("values", "sorted", "sort")]
    rooms = [
        await host.open(game, play=False, rounds=None, puzzles=puzzles)
        for game, puzzles in [
            ("sums", [{"kind": "sums", "table": [[1, 2], [1, 2]]}]),
            ("words", [*words, {"kind": "letters", **letters}]),
        ]
    ]
    await run_bot(str(EXAMPLES / "racer.py"), server=server.url, rooms=rooms)
    scores = [(await host.until(room, lambda r: r.result)).state.scores for room in rooms]
    assert scores == [[1], [4]]


class TestOnAServerOfItsOwn:
    @pytest.fixture
    def server(self, start_server):
        return start_server()

    async def test_the_bare_client_survives_a_restart(self, server, host, tmp_path):
        await host.request(wire.Queue("chain"))
        command = (sys.executable, EXAMPLES / "bare.py", host.address.websocket, "Bare")
        with process(*command, cwd=tmp_path) as bare:
            room = await anext(each.room async for each in host if isinstance(each, wire.Snapshot))
            await host.move(room)
            await restart(server)
            await host.move(room)
            await host.my_turn(room)
            await host.request(wire.Resign(room))
            status, printed, _ = await finished(bare)
        assert (status, printed) == (0, "Bare ended in place 1\n")
        assert set(await host.outcomes(room)) == {"placed"}

    @pytest.mark.node
    async def test_the_javascript_bot_resumes_its_seats(self, server, host, connect, tmp_path):
        node = (program("node"), "--experimental-websocket", "--no-warnings")
        command = (*node, EXAMPLES / "bare.mjs", host.address.websocket, "Bare/JS")

        async def matched():
            await host.request(wire.Queue("chain"))
            snapshots = (each async for each in host if isinstance(each, wire.Snapshot))
            return await anext(each.room async for each in snapshots if each.room not in rooms)

        rooms = []
        with process(*command, cwd=tmp_path):
            rooms.append(await matched())
            await host.move(rooms[0])
            # With its token, another connection gives it a second seat, of which it hears nothing.
            token = (tmp_path / "Bare%2FJS.token").read_text()
            rooms.append(await host.open(width=5, height=5))
            await (await connect(server, "Bare/JS", token=token)).ok("join", room=rooms[1])
            await restart(server)
            for room in rooms * 2:
                await host.move(room)
        with process(*command, cwd=tmp_path) as bare:
            for room in rooms:
                await host.move(room)
                await host.my_turn(room)
                await host.request(wire.Resign(room))
            await matched()
            assert [bare.stdout.readline() for _ in rooms] == [f"{it}: place 1\n" for it in rooms]
        for room in rooms:
            assert set(await host.outcomes(room)) == {"placed"}

        (tmp_path / "Bare%2FJS.token").write_text("0" * 32)
        with process(*command, cwd=tmp_path) as bare:
            status, _, complaint = await finished(bare)
        assert status == 1 and "token" in complaint


def test_the_guides_first_bot_is_the_example():
    source = (EXAMPLES / "greedy.py").read_text(encoding="utf-8")
    assert source[source.index("import") :] in GUIDE


async def test_the_guides_runner_plays_a_game(server, host, tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    await from_guide("run_bot", tmp_path)(server.url)
    latest = (await host.listed("over"))[0]
    assert {player.name.split()[0] for player in latest.players} == {"greedy", "easy"}


async def test_the_guides_connection_plays_a_game(server, host, spawn, tmp_path):
    spawn(run_bot("random", server=server.url, games=1))
    assert (await from_guide("Connection", tmp_path)(server.url)).reason == "last_standing"


@pytest.mark.bulk
def test_the_commands_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES, "examples")
    for name in ("greedy.py", "new.py", "old.py"):
        shutil.copy(EXAMPLES / "greedy.py", name)
    docs = GUIDE + (ROOT / "docs" / "arena.md").read_text(encoding="utf-8")
    docs += (ROOT / "docs" / "search.md").read_text(encoding="utf-8")
    calls = re.findall(r"^ketting arena (.*)", docs, re.M)
    assert calls
    for call in calls:
        outcome = invoke(arena, *shlex.split(call), "--games", 1, "--size", "3x3", "--jobs", 1)
        assert outcome.stdout.startswith("1 game with seed")
    assert invoke(check, "greedy.py", *FEW_GAMES).exit_code == 0
