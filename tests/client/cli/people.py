"""People for tests: one who runs `ketting`, and others who speak the protocol."""

import asyncio
import os
import re
import sys
from contextlib import AsyncExitStack, suppress
from subprocess import PIPE, STDOUT
from typing import NamedTuple

import pytest

from ketting import protocol as wire
from ketting_client import Connection
from ketting_client.cli import main
from tests.support import forks
from tests.support.needs import BIN

PATIENCE = 40


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


class Terminal:
    """A running `ketting`, with a pipe or a pseudo-terminal for its input."""

    def __init__(self, process, keyboard, display):
        self.process = process
        self.output = ""
        self._keyboard = keyboard
        self._seen = 0
        self._reader = asyncio.create_task(self._read(display))

    def type(self, *lines):
        self.press("".join(f"{line}\n" for line in lines))

    def press(self, keys):
        os.write(self._keyboard, keys.encode())

    def end_input(self):
        if self._keyboard is not None:
            os.close(self._keyboard)
            self._keyboard = None

    async def expect(self, pattern):
        """Wait for output that comes after whatever was expected before."""

        def search():
            return re.compile(pattern).search(self.output, self._seen)

        with suppress(TimeoutError):
            await eventually(lambda: search() or self._reader.done())
        match = search()
        assert match, f"no {pattern!r} in:\n{self.output}"
        self._seen = match.end()
        return match

    async def room(self):
        return (await self.expect(r"Room (\w+):"))[1]

    async def status(self):
        with suppress(TimeoutError):
            await eventually(self._reader.done)
        assert self._reader.done(), f"still running after:\n{self.output}"
        return await asyncio.to_thread(self.process.wait)

    async def close(self):
        self.end_input()
        self.process.kill()
        await asyncio.to_thread(self.process.wait)

    async def _read(self, display):
        data = b""
        with suppress(OSError):  # how a pseudo-terminal ends
            while chunk := await display.read(65536):
                data += chunk
                self.output = data.decode(errors="replace")


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def common_ground(start_shared_server, tmp_path_factory):
    return start_shared_server(), tmp_path_factory.mktemp("tokens")


@pytest.fixture
def url(request, own_home, monkeypatch):
    """The server that every command uses: the test's own if it asks for `server`.

    The other tests share one, and with it the tokens of Ann, Bob and the rest.
    """
    if "server" in request.fixturenames:
        server = request.getfixturevalue("server")
    else:
        server, home = request.getfixturevalue("common_ground")
        monkeypatch.setenv("KETTING_HOME", str(home))
    monkeypatch.setenv("KETTING_SERVER", server.url)
    return server.url


@pytest.fixture
async def terminal():
    async def start(*args, script=None, live=False, screen=False, program=(BIN / "ketting",)):
        """`live` gives the input a pseudo-terminal, and `screen` the output too."""
        theirs, ours = os.openpty()[::-1] if live or screen else os.pipe()
        streams = {"stdin": theirs, "stdout": theirs if screen else PIPE, "stderr": STDOUT}
        process = stack.enter_context(forks.popen([*program, *map(str, args)], **streams))
        os.close(theirs)
        display = await display_of(ours if screen else process.stdout.fileno())
        started = Terminal(process, ours, display)
        stack.push_async_callback(started.close)
        if script is not None:
            started.type(*script)
            started.end_input()
        return started

    async def display_of(descriptor):
        reader = asyncio.StreamReader()
        transport, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(os.dup(descriptor), "rb", 0)
        )
        stack.callback(transport.close)
        return reader

    async with AsyncExitStack() as stack:
        yield start


@pytest.fixture
def ketting(monkeypatch, capsys):
    """Run a command that reads no input to its end. In this process, which is much quicker."""

    def call():
        with pytest.raises(SystemExit) as ending:
            main()
        return Finished(ending.value.code, *capsys.readouterr())

    async def run(*args):
        monkeypatch.setattr(sys, "argv", ["ketting", *map(str, args)])
        return await asyncio.to_thread(call)

    return run


@pytest.fixture
async def person(url):
    async def connect(name, **options):
        return await stack.enter_async_context(Connection(url, name, **options))

    async with AsyncExitStack() as stack:
        yield connect


async def open_room(host, game="chain", private=False, auto_start=True, **settings):
    request = wire.Create(game, settings, private=private, auto_start=auto_start)
    return (await host.request(request)).room


async def slow_game(first, second, move_ms):
    room = await open_room(first, private=True, move_ms=move_ms)
    await second.request(wire.Join(room))
    await eventually(lambda: first.rooms[room].state)
    return room


async def play_turns(player, room, *cells):
    """Play these cells, each when the player's turn has come."""
    played = 0

    def new_turn():
        state = player.rooms[room].state
        own = state and state.next == player.rooms[room].seat
        return own and state.turn > played and state.turn

    for cell in cells:
        played = await eventually(new_turn)
        await player.request(wire.Move(room, played, *cell))


async def finished_game(first, second, room=None):
    """On 3×2, `first` wins in the third turn by exploding a corner."""
    room = room or await open_room(first, width=3, height=2)
    await second.request(wire.Join(room))
    await asyncio.gather(play_turns(first, room, (1, 1), (1, 1)), play_turns(second, room, (2, 1)))
    await eventually(lambda: first.rooms[room].result)
    return room
