"""Where Numba has no wheels, all but the engine's three levels work."""

import pytest

from ketting.levels import NO_ENGINE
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


async def test_a_server_has_two_levels_and_says_why(without_numba, start_server, connect):
    server = start_server(house_bots=True, env=clean_environment(**without_numba))
    ann = await connect(server, "ann")
    assert ann.welcome["house_bots"] == ["random", "easy"]
    room = (await ann.ok("create", game="chain"))["room"]
    assert NO_ENGINE in (await ann.ask("add_bot", room=room, level="max"))["message"]
    await ann.ok("add_bot", room=room, level="easy")
    assert NO_ENGINE in server.log
    assert "stopped" not in server.log
