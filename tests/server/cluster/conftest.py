from contextlib import ExitStack

import pytest

from tests.server.cluster import nodes
from tests.server.cluster.nodes import Cluster
from tests.server.cluster.relays import NatsRelay, PostgresRelay
from tests.support.services import Nats, Postgres


@pytest.fixture(scope="session")
def own_postgres():
    """Not the one that other tests' servers run on, since these tests stop it."""
    server = Postgres("-c", "fsync=off").start()  # it is stopped, but the machine is not
    yield server
    server.remove()


@pytest.fixture
def postgres(own_postgres):
    yield own_postgres
    if own_postgres.process.poll() is None:
        own_postgres.thaw()
    else:
        own_postgres.start()


@pytest.fixture
def nats():
    server = Nats().start()
    yield server
    server.stop()


@pytest.fixture
def cluster(tmp_path, postgres, nats):
    """A new database and a NATS, as yet without nodes."""
    cluster = Cluster(tmp_path, postgres.new_database(), nats)
    yield cluster
    cluster.close()


@pytest.fixture
def nats_relay(nats):
    relay = NatsRelay(nats.port)
    yield relay
    relay.close()


@pytest.fixture
def postgres_relay(postgres, cluster):
    relay = PostgresRelay(postgres.port)
    relay.url = cluster.db.replace(f":{postgres.port}/", f":{relay.port}/")
    yield relay
    relay.close()


@pytest.fixture
async def arrive():
    with ExitStack() as stack:

        async def arrive(node, who):
            player = await nodes.arrive(node, who)
            stack.callback(player.socket.transport.abort)
            return player

        yield arrive
