import gc
import itertools
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import Server
from tests.support.wire import Client

pytest_plugins = ["tests.support.selection", "tests.support.engine"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_sessionstart():
    # A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtestloop():
    gc.freeze()  # Or each full collection goes through all that was imported, in some test's time.


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """Keep tokens out of the developer's config folder."""
    for name in ("SERVER", "NAME", "TOKEN", "PASSWORD", "ADMIN_TOKEN"):
        monkeypatch.delenv(f"KETTING_{name}", raising=False)
    monkeypatch.setenv("KETTING_HOME", str(tmp_path / "ketting-home"))


def _servers(folder):
    started, numbers = [], itertools.count()

    def start(*flags, **options):
        started.append(Server(folder / f"server-{next(numbers)}", *flags, forked=True, **options))
        return started[-1].start()

    yield start
    for server in started:
        server.kill()
    for server in started:
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def start_server(tmp_path):
    """`start_server(*flags, house_bots=False, rate_limits=False)` gives a running `Server`."""
    yield from _servers(tmp_path)


@pytest.fixture
def server(start_server):
    """A server of this test's own."""
    return start_server()


@pytest.fixture(scope="session")
def start_shared_server(tmp_path_factory):
    """As `start_server`, for fixtures that outlive one test."""
    yield from _servers(tmp_path_factory.mktemp("shared"))


@pytest.fixture(scope="session")
def shared_server(start_shared_server):
    """One server for many tests, which saves a start each. Use names that no other test does."""
    return start_shared_server()


@pytest.fixture
async def connect():
    """`await connect(server, name)` gives a bare `Client`; without a name, before `hello`."""
    clients = []

    async def connect(server, name=None, text=False, **hello):
        clients.append(client := await Client.open(server, text))
        return await client.hello(name, **hello) if name else client

    yield connect
    for client in clients:
        client.socket.transport.abort()
