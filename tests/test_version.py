import tomllib

import pytest

from tests.support.needs import ROOT
from tests.support.servers import run

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


@pytest.mark.parametrize("program", ["ketting", "ketting-server"])
def test_both_commands_print_it(program):
    done = run(program, "--version")
    assert (done.returncode, done.stdout, done.stderr) == (0, f"ketting {VERSION}\n", "")


async def test_the_welcome_has_it(shared_server, connect):
    visitor = await connect(shared_server)
    assert (await visitor.ok("visit", protocol=1))["version"] == VERSION
