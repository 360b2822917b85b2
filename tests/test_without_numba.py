"""Where Numba has no wheels, all but the engine's three levels work."""

import sys

import pytest

from ketting.chain import Board, Game
from ketting.errors import KettingError
from ketting.levels import NO_ENGINE, playable_levels
from ketting.protocol import Refused
from ketting_client import ai
from ketting_server.coaching.live.engine import Engine
from ketting_server.live.house import House
from tests.support.servers import clean_environment, run


@pytest.fixture
def without_numba(tmp_path):
    hide = "import sys\nsys.modules.update(numba=None, llvmlite=None)\n"
    (tmp_path / "sitecustomize.py").write_text(hide)
    return {"PYTHONPATH": str(tmp_path), "KETTING_HOME": str(tmp_path)}


def test_the_arena_has_two_levels_and_says_why(without_numba):
    arena = ("ketting", "arena", "--games", 2, "--jobs", 1, "--size", "3x3", "random")
    assert run(*arena, "easy", **without_numba).returncode == 0
    refused = run(*arena, "hard", **without_numba)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert NO_ENGINE in refused.stderr


def test_a_contest_is_graded(without_numba, tmp_path):
    (entries := tmp_path / "entries").mkdir()
    (entries / "ann.py").write_text("def choose(game):\n    return game.legal_moves()[0]\n")
    terms = ("--yardstick", "easy", "--games", 2, "--jobs", 1, "--size", "3x3", "--trust")
    done = run("ketting", "contest", entries, "--out", tmp_path / "out", *terms, **without_numba)
    assert done.returncode == 0, done.stderr


async def test_a_server_has_two_levels_and_says_why(without_numba, start_server, connect):
    server = start_server(house_bots=True, env=clean_environment(**without_numba))
    ann = await connect(server, "ann")
    assert ann.welcome["house_bots"] == ["random", "easy"]
    room = (await ann.ok("create", game="chain"))["room"]
    assert NO_ENGINE in (await ann.ask("add_bot", room=room, level="max"))["message"]
    await ann.ok("add_bot", room=room, level="easy")
    assert NO_ENGINE in server.log
    assert "stopped" not in server.log


async def test_analysis_is_refused_with_the_cause(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    playable_levels.cache_clear()
    try:
        with pytest.raises(KettingError, match=NO_ENGINE):
            ai.analyse(Game(Board(3, 3)))
        with pytest.raises(Refused, match=NO_ENGINE):
            await Engine(House(enabled=True)).hint(Game(Board(3, 3)))
    finally:
        playable_levels.cache_clear()
