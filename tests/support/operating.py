"""Fixtures for the tests that treat a server as its host and the open internet do."""

import asyncio
import itertools
import random
import ssl
import subprocess
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from tests.support.needs import program
from tests.support.raw import Raw, request, upgrade
from tests.support.wire import Client, play, seated, unique

#: With these flags, a test says which address it comes from.
BEHIND_PROXY = ("--trusted-proxy", "127.0.0.1")

_addresses = (f"10.0.{number // 256}.{number % 256}" for number in itertools.count(1))


def limits(**values):
    return "--limit", ",".join(f"{name}={value}" for name, value in values.items())


def refusals(server, code):
    return server.metric(f'ketting_refusals_total{{code="{code}"}}')


class Household:
    """Connections from one address that no other test uses."""

    def __init__(self):
        self.address = next(_addresses)
        self._ends = []

    async def connect(self, server, name=None, **options):
        headers = {"X-Forwarded-For": self.address}
        client = await Client.open(server, additional_headers=headers, **options)
        self._ends.append(client.socket.transport.abort)
        return await client.hello(unique(name)) if name else client

    async def socket(self, server, **options):
        raw = await Raw.open(server, **options)
        self._ends.append(raw.cut)
        return raw

    async def websocket(self, server, name=None, **options):
        raw = await self.socket(server, **options)
        assert await raw.status(upgrade(X_Forwarded_For=self.address)) == 101
        if name:
            raw.write(request("hello", protocol=1, name=unique(name)))
            raw.welcome = await raw.next("welcome")
        return raw

    def leave(self):
        while self._ends:
            self._ends.pop()()


@pytest.fixture
async def home():
    household = Household()
    yield household
    household.leave()


@asynccontextmanager
async def others_play_on(server, **options):
    """Two people elsewhere play before, during and after the block, and see nothing of it."""
    elsewhere, rng, done = Household(), random.Random(1), asyncio.Event()
    players = [await elsewhere.connect(server, name, **options) for name in ("ann", "bob")]
    room = await seated(players, width=32, height=32)

    async def keep_playing():
        while not done.is_set():
            await play(players, room, rng, turns=1)
            await asyncio.sleep(0.05)  # their thinking

    try:
        playing = asyncio.create_task(keep_playing())
        yield
        done.set()
        await playing
        last = await play(players, room, rng, turns=2)
        moves = [event for event in players[0].events(room) if event["type"] == "moved"]
        assert [move["outcome"] for move in moves] == ["placed"] * (last["state"]["turn"] - 1)
        await players[0].ok("resign", room=room)
    finally:
        playing.cancel()
        elsewhere.leave()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("certificate"))


def make_certificate(folder):
    """A self-signed certificate for 127.0.0.1."""
    cert, key = folder / "fullchain.pem", folder / "privkey.pem"
    command = [program("openssl"), "req", "-x509", "-nodes", "-days", "2", "-subj", "/CN=test"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    trust = ssl.create_default_context(cafile=cert)
    flags = "--tls-cert", cert, "--tls-key", key
    return SimpleNamespace(cert=cert, key=key, trust=trust, flags=flags)
