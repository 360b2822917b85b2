import itertools

import pytest

from tests.support.services import Nats, Postgres
from tests.support.wire import unique

ADMIN_TOKEN = "the-operators-own-token"


@pytest.fixture(scope="session")
def postgres():
    server = Postgres().start()
    yield server
    server.remove()


@pytest.fixture(scope="session")
def nats():
    server = Nats().start()
    yield server
    server.stop()


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    """The `--db` of a new database of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "ketting.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session", params=["sqlite", "postgres", "cluster"])
def nodes(request, start_shared_server):
    """Each way to run a server. The whole contract holds for all three."""
    flags, db = ["--admin-token", ADMIN_TOKEN], None
    if request.param != "sqlite":
        db = request.getfixturevalue("postgres").new_database()
    if request.param == "cluster":
        flags += ["--nats", request.getfixturevalue("nats").url]
    started = [
        start_shared_server(*flags, db=db) for _ in range(2 if request.param == "cluster" else 1)
    ]
    yield started
    for node in started:
        assert node.stop() == 0


@pytest.fixture
def arrive(nodes, connect):
    """`await arrive("ann")` connects a new player; each to the next node, and in turn as JSON."""
    places, texts = itertools.cycle(nodes), itertools.cycle([False, False, True])

    async def arrive(name=None, exactly=False, **hello):
        name = unique(name) if name and not exactly else name
        return await connect(next(places), name, next(texts), **hello)

    return arrive


@pytest.fixture
async def ann(arrive):
    return await arrive("ann")


@pytest.fixture
async def bob(ann, arrive):
    return await arrive("bob")


@pytest.fixture
async def cas(bob, arrive):
    return await arrive("cas")


@pytest.fixture
async def operator(arrive):
    visitor = await arrive()
    await visitor.ok("visit", protocol=1)
    await visitor.ok("operate", token=ADMIN_TOKEN)
    return visitor
