"""A person who hosts rooms for the bots under test, and bots as processes."""

import asyncio
import os
import secrets
import subprocess
from contextlib import contextmanager

import pytest

from ketting import protocol as wire
from ketting.chain import Game
from ketting_client import Connection
from tests.client.players.helpers import eventually, script
from tests.support import forks
from tests.support.needs import BIN

SMALL = {"width": 3, "height": 3}


class Host(Connection):
    async def open(self, game="chain", play=True, auto_start=True, **settings):
        settings = (SMALL if game == "chain" else {"rounds": 1}) | settings
        request = wire.Create(game, settings, play=play, auto_start=auto_start)
        return (await self.request(request)).room

    async def until(self, room, condition):
        await eventually(lambda: condition(self.rooms[room]))
        return self.rooms[room]

    async def my_turn(self, room):
        """The room once it is our turn, or over."""
        return await self.until(room, lambda r: r.result or (r.state and r.state.next == r.seat))

    async def move(self, room):
        state = (await self.my_turn(room)).state
        game = Game.from_state(state)
        # An empty cell, since an explosion could end a game that the test wants to go on.
        empty = [cell for cell in game.legal_moves() if not game.owner_at(*cell)]
        await self.request(wire.Move(room, state.turn, *empty[-1]))
        await self.until(room, lambda r: r.state.turn > state.turn)

    async def moves(self, room, seat=None):
        moves = [event for event in await self.history(room) if isinstance(event, wire.Moved)]
        return [move for move in moves if seat in (None, move.seat)]

    async def outcomes(self, room, seat=None):
        return [move.outcome for move in await self.moves(room, seat)]

    async def listed(self, status):
        return (await self.request(wire.List(status=status))).rooms


@pytest.fixture
async def host(server):
    async with Host(server.url, f"Host {secrets.token_hex(4)}") as connection:
        yield connection


@pytest.fixture
async def spawn():
    """Start tasks that are cancelled when the test ends."""
    tasks = []
    yield lambda work: tasks.append(asyncio.create_task(work)) or tasks[-1]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@contextmanager
def process(*command, env=None, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | (env or {})
    with forks.popen(command, environment, **pipes, **options) as running:
        try:
            yield running
        finally:
            running.kill()


def bot_process(server, *args):
    return process(BIN / "ketting", "bot", "--server", server.url, *args)


async def finished(running):
    """Its exit status, standard output and standard error."""
    await eventually(lambda: running.poll() is not None)
    return running.returncode, running.stdout.read(), running.stderr.read()


async def restart(server):
    await asyncio.to_thread(server.restart)


def gated(folder):
    """A player that notes each turn that it is asked for, and answers once `go` exists."""
    source = f"""
        import os, time
        from pathlib import Path
        here = Path({str(folder)!r})

        def choose(game):
            with (here / "asked").open("a") as asked:
                print(game.turn, file=asked)
            (here / "pid").write_text(str(os.getpid()))
            while not (here / "go").exists():
                time.sleep(0.01)
            return game.legal_moves()[0]
    """
    return script(folder, source, "gated.py")
