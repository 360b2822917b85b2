import re
import subprocess
import sys
import tomllib

import pytest

from tests.support.needs import ROOT
from tests.support.servers import run

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


@pytest.mark.parametrize("program", ["ketting", "ketting-server"])
def test_both_commands_print_it(program):
    done = run(program, "--version")
    assert (done.returncode, done.stdout, done.stderr) == (0, f"ketting {VERSION}\n", "")


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_it_and_the_help_load_no_command(flag):
    command = [sys.executable, "-v", "-m", "ketting_client", flag]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "import 'ketting_client.cli'" in loaded
    assert not re.search(r"import '(ketting_client\.cli\.|ketting\.protocol|asyncio|rich)", loaded)


async def test_the_welcome_has_it(shared_server, connect):
    visitor = await connect(shared_server)
    assert (await visitor.ok("visit", protocol=1))["version"] == VERSION
