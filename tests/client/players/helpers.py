"""Small bots written for one test, and the `ketting` command."""

import asyncio
import shlex
import sys
import textwrap

import psutil
import typer
from typer.testing import CliRunner

from tests.support import forks
from tests.support.needs import BIN

PYTHON = shlex.quote(sys.executable)
FIRST_LEGAL = "def choose(game):\n    return game.legal_moves()[0]\n"


def script(folder, source, name="bot.py"):
    path = folder / name
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return str(path)


def shell(kind, source):
    return f"{kind}:sh -c {shlex.quote(source)}"


def ketting(*args):
    return forks.run([BIN / "ketting", *map(str, args)])


def invoke(module, *args):
    app = typer.Typer(rich_markup_mode=None)
    app.command()(module.command)
    return CliRunner().invoke(app, list(map(str, args)))


async def eventually(condition):
    async with asyncio.timeout(30):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


async def pid_in(path):
    return int(await eventually(lambda: path.exists() and path.read_text().strip()))


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
