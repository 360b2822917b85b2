"""docker-compose.yml without Docker. The checks in .ci/ build the image, and run the cluster."""

import asyncio
import re
import shlex
import subprocess
import sys
from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers

from ketting_server.config import Config
from ketting_server.net.admission import Admission
from tests.support import leagues
from tests.support.compose import ENVIRONMENT, Stack, read_services
from tests.support.entries import FIRST_LEGAL, working_sandbox
from tests.support.needs import ROOT
from tests.support.servers import clean_environment, wait_until

GUIDE = (ROOT / "docs" / "docker.md").read_text(encoding="utf-8")


@pytest.fixture
def stack(tmp_path):
    stack = Stack(tmp_path, KETTING_DEMO_PACE_MS="3", KETTING_PASSWORD="open sesame")
    yield stack
    stack.down()


@pytest.mark.bulk
async def test_the_bots_play_and_go_on_after_down_and_up(stack, connect):
    def wait_for_news(pattern):
        return wait_until(lambda: re.findall(pattern, stack.containers["tick"].log), 90)

    stack.up()
    (finished, *_) = wait_for_news(r"room (\w+): (?:won|lost)")

    welcome = stack.containers["welcome"].log
    assert "http://localhost:8765" in welcome
    service, *command = shlex.split(re.search(r"docker compose exec (.*)", welcome)[1])
    status, printed = stack.containers[service].exec(command, typed="Ann\n1 1\nresign\n")
    assert (status, "House easy" in printed) == (0, True), printed

    (backup,) = re.findall(r"^docker compose exec server (ketting-server .*)", GUIDE, re.M)
    status, printed = stack.containers["server"].exec(shlex.split(backup))
    assert (status, printed.startswith("backed up")) == (0, True), printed

    for status, log in stack.down().values():
        assert (status, "Traceback" in log) == (0, False), log

    # A name is refused without its token, so Tick and Tock can only be back if they kept theirs.
    stack.up()
    (later, *_) = wait_for_news(r"room (\w+): (?:won|lost)")
    visitor = await connect(stack.ws)
    await visitor.ok("visit", protocol=1, password="open sesame")
    assert later != finished
    for room in (finished, later):
        snapshot = await visitor.ok("watch", room=room)
        assert {player["name"] for player in snapshot["players"]} == {"Tick", "Tock"}
        assert snapshot["result"]["reason"] == "last_standing"
        moves = [event for event in await visitor.history(room) if event["type"] == "moved"]
        assert {move["outcome"] for move in moves} == {"placed"}


@pytest.mark.bulk
async def test_the_worker_plays_a_league_to_its_end(stack, connect):
    working_sandbox()
    stack.up("server")
    wait_until(stack.containers["server"].is_healthy, 60)
    ann, bob = [await connect(stack.ws, name, password="open sesame") for name in ("Ann", "Bob")]
    code = await leagues.opened(ann, boards=[["...", "..."]])
    for player in (ann, bob):
        await leagues.hand_in(player, code, FIRST_LEGAL.encode())
    await ann.ok("start_final", league=code, rounds=1)
    stack.up("worker", KETTING_LEAGUE=code, KETTING_NAME="Ann", KETTING_TOKEN=ann.token)
    worker = stack.containers["worker"]
    async with asyncio.timeout(90):
        while (await bob.ok("league", league=code))["status"] != "over":
            await asyncio.sleep(0.2)
    assert [row["points"] for row in (await leagues.rows(bob, code)).values()] == [1, 0]

    # It stays, so Docker has nothing to start again and again, and it is there for a new entry.
    await ann.ok("change_league", league=code, reopen=True, discard_final=True)
    await leagues.hand_in(bob, code, FIRST_LEGAL.encode())
    await asyncio.to_thread(wait_until, lambda: "Bob (version 2): it is built" in worker.log, 90)
    assert read_services("docker-compose.yml", {})["worker"]["restart"] == "unless-stopped"


@pytest.mark.parametrize("file", ["docker-compose.yml", "docker-compose.cluster.yml"])
@pytest.mark.parametrize("host", [None, "", "0.0.0.0", "192.168.1.20"])
def test_only_this_machine_can_connect_unless_a_host_is_given(file, host):
    services = read_services(file, {} if host is None else {"KETTING_HOST": host}).values()
    ports = [port for service in services for port in service.get("ports", ())]
    assert ports == [f"{host or '127.0.0.1'}:8765:8765"]
    for service in services:
        assert (ENVIRONMENT | service["environment"])["KETTING_HOST"] == "0.0.0.0"


def test_the_health_check_fails_without_a_server(server):
    server.kill()
    check = subprocess.run(
        [sys.executable, ROOT / "deploy" / "healthcheck.py"],
        env=clean_environment(KETTING_PORT=str(server.port)),
        capture_output=True,
        text=True,
    )
    assert (check.returncode, check.stderr.partition(":")[0]) == (1, "the server does not answer")


def test_the_page_has_the_button_that_the_log_names():
    (label,) = re.findall(r'press ("[^"]+")', (ROOT / "docker-compose.yml").read_text("utf-8"))
    scripts = (ROOT / "server" / "ketting_server" / "web").rglob("*.js")
    assert any(label in script.read_text("utf-8") for script in scripts)


def test_the_cluster_tells_the_machines_of_a_lan_apart():
    trusted = read_services("docker-compose.cluster.yml", {})["node"]["environment"]
    networks = map(ip_network, trusted["KETTING_TRUSTED_PROXY"].split(","))
    admission, nginx = Admission(Config("", trusted_proxies=tuple(networks))), "172.18.0.9"
    for pupil in ("192.168.1.21", "10.4.0.22", "172.16.0.23", "203.0.113.24"):
        assert admission.address_of(nginx, Headers({"X-Forwarded-For": pupil})) == pupil
