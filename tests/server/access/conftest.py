import itertools

import pytest

from tests.server.access.cast import ADMIN_TOKEN, PASSWORD, Cast
from tests.server.handlers.conftest import nats, postgres
from tests.support.push import give_key

__all__ = ["nats", "postgres"]


@pytest.fixture(scope="session", params=["sqlite", "cluster"])
def nodes(request, start_shared_server):
    """A server with a password, so that there is an outside to it."""
    flags = ["--admin-token", ADMIN_TOKEN, "--password", PASSWORD, "--log-level", "debug"]
    flags += ["--limit", "hello_ms=600000"]  # for the connection that never greets
    db = None
    if request.param == "cluster":
        db = request.getfixturevalue("postgres").new_database()
        flags += ["--nats", request.getfixturevalue("nats").url]
    started = [start_shared_server(*flags, db=db) for _ in range(2 if db else 1)]
    give_key(started[0])
    yield started
    for node in started:
        assert node.stop() == 0


@pytest.fixture
async def cast(nodes, connect):
    places = itertools.cycle(nodes)
    return await Cast(lambda: connect(next(places))).gather()
