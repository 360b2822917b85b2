"""Both compose files as Compose reads them, and the cluster's as local processes."""

import asyncio
import json
import random
import socket
import socketserver
import subprocess
import threading
from contextlib import ExitStack, suppress

import pytest
from trial import check_page, run
from websockets.exceptions import InvalidStatus

from tests.support.compose import Container, read_services
from tests.support.needs import ROOT, program
from tests.support.servers import clean_environment, free_port, wait_until
from tests.support.services import Nats, Postgres, accepts
from tests.support.wire import Client, play, seated

CLUSTER = "docker-compose.cluster.yml"
CHANGED = {"KETTING_HOST": "0.0.0.0", "KETTING_PORT": "9000", "KETTING_PASSWORD": "sesame"}
CHANGED |= {"KETTING_LEAGUE": "23456789abcdef", "KETTING_NAME": "Ann"}


@pytest.fixture(scope="module")
def compose(conda_forge):
    return conda_forge("docker-compose") / "docker-compose"


@pytest.mark.parametrize("variables", [{}, CHANGED], ids=["as it is", "with variables"])
@pytest.mark.parametrize("file", ["docker-compose.yml", CLUSTER])
def test_compose_reads_a_file_as_the_tests_do(compose, file, variables):
    command = (compose, "--env-file", "/dev/null", "--file", ROOT / file, "--profile", "league")
    theirs = json.loads(
        run(*command, "config", "--format=json", env=clean_environment(**variables))
    )["services"]
    ours = read_services(file, variables)
    assert theirs.keys() == ours.keys()
    for name, service in theirs.items():
        given = service.get("environment", {}).items()
        assert {key: value for key, value in given if value is not None} == ours[name][
            "environment"
        ]
        assert service.get("command") == ours[name].get("command")
    (port,) = (port for service in theirs.values() for port in service.get("ports", ()))
    published = ("0.0.0.0", "9000", 8765) if variables else ("127.0.0.1", "8765", 8765)
    assert (port.get("host_ip"), port["published"], port["target"]) == published


class Names(socketserver.BaseRequestHandler):
    """Docker's DNS: answers with the address of each running node."""

    def handle(self):
        query, udp = self.request
        hosts = list(self.server.nodes)
        header = query[:2] + bytes([0x81, 0x80, 0, 1, 0, len(hosts), 0, 0, 0, 0])
        record = bytes([0xC0, 12, 0, 1, 0, 1, 0, 0, 2, 88, 0, 4])  # type A, good for 600 s
        answers = b"".join(record + socket.inet_aton(host) for host in hosts)
        udp.sendto(header + query[12:] + answers, self.client_address)


class Cluster:
    """The file's nodes, each on a loopback address of its own, behind deploy/nginx.conf."""

    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self._node_port, self.port = free_port(), free_port()
        self.nodes = {}
        postgres, nats = Postgres().start(), Nats().start()
        stack.callback(postgres.remove)
        stack.callback(nats.stop)
        self._addresses = {
            "postgresql://ketting@postgres:5432/ketting": postgres.new_database(),
            "nats://nats:4222": nats.url,
        }
        dns = stack.enter_context(socketserver.UDPServer(("127.0.0.1", 0), Names))
        dns.nodes = self.nodes
        threading.Thread(target=dns.serve_forever).start()
        stack.callback(dns.shutdown)
        self._start_nginx(dns.server_address[1])

    def add_nodes(self, *hosts):
        service, folder = read_services(CLUSTER, {})["node"], self._folder
        for host in hosts:
            node = Container(service, folder / host, folder, self._addresses, self._node_port, host)
            self._stack.callback(node.stop)
            self.nodes[host] = node
        wait_until(lambda: all("listening on" in self.nodes[host].log for host in hosts), 60)

    def _start_nginx(self, dns_port):
        text = (ROOT / "deploy" / "nginx.conf").read_text()
        for there, here in {
            "resolver 127.0.0.11": f"resolver 127.0.0.1:{dns_port}",
            "listen 8765": f"listen 127.0.0.1:{self.port}",
            "node:8765": f"node:{self._node_port}",
        }.items():
            assert there in text
            text = text.replace(there, here)
        config = self._folder / "nginx.conf"
        config.write_text(f"daemon off; pid {self._folder}/nginx.pid;\n{text}")
        nginx = self._stack.enter_context(subprocess.Popen([program("nginx"), "-c", config]))
        self._stack.callback(nginx.terminate)
        wait_until(lambda: accepts(self.port))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


async def test_a_game_behind_nginx_outlives_all_the_nodes_that_it_began_on(cluster):
    page, tokens = f"http://127.0.0.1:{cluster.port}", {"Ann": "a" * 32, "Bob": "b" * 32}

    async def browser(name):
        async with asyncio.timeout(30):
            while True:
                # For two seconds, nginx may know only nodes that are gone.
                with suppress(InvalidStatus):
                    client = await Client.open(f"ws://127.0.0.1:{cluster.port}/ws", origin=page)
                    return await client.hello(name, tokens[name])
                await asyncio.sleep(0.1)

    cluster.add_nodes("127.0.0.2", "127.0.0.3", "127.0.0.4")
    check_page(page)
    players = [await browser(name) for name in tokens]
    room = await seated(players, width=4, height=4)
    await play(players, room, random.Random(1), turns=4)
    shown = await players[0].history(room)

    # DNS still lists this node, so nginx has to try another.
    assert cluster.nodes["127.0.0.2"].stop() == 0
    for _ in range(3):
        check_page(page)

    cluster.add_nodes("127.0.0.5", "127.0.0.6")
    for host in ("127.0.0.2", "127.0.0.3", "127.0.0.4"):
        assert cluster.nodes.pop(host).stop() == 0
    players = [await browser(name) for name in tokens]
    assert (await play(players, room, random.Random(2)))["result"]["reason"] == "last_standing"
    assert (await players[0].history(room))[: len(shown)] == shown
    for player in players:
        await player.socket.close()
