from contextlib import AsyncExitStack

import pytest

from ketting_client import Connection
from tests.client.relay import Relay
from tests.support.wire import unique


@pytest.fixture
async def player():
    """`await player(url)` gives a `Connection` under a name that nobody else has."""

    async def connect(url, name=None, **options):
        return await stack.enter_async_context(Connection(url, name or unique("Ann"), **options))

    async with AsyncExitStack() as stack:
        yield connect


@pytest.fixture
async def relay(shared_server):
    async with Relay(shared_server.ws).serving() as relay:
        yield relay
