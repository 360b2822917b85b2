import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.needs import BIN
from tests.support.servers import free_port, run, wait_until


def load(*flags):
    command = [BIN / "ketting", "load", "--seconds", "1", *map(str, flags)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_it_counts_the_moves_that_the_server_took_and_leaves_no_room_behind(server):
    done = load("--server", server.url, "--matches", 3, "--json")
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    wait_until(lambda: server.metric("ketting_rooms") == 0)
    # Each match may have had one more on its way.
    assert 0 < figures["moves"] <= server.metric("ketting_moves_total") <= figures["moves"] + 3
    assert 0 < figures["p50_ms"] <= figures["p99_ms"] <= figures["max_ms"]


def test_a_pace_holds_the_matches_back(server):
    done = load("--server", server.url, "--matches", 2, "--pace-ms", 400)
    assert done.returncode == 0, done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["moves", "latency", "server"]
    assert 1 <= int(done.stdout.split()[1]) <= 6


def test_a_server_in_use_is_left_as_it_is(start_server):
    server = start_server("--admin-token", "a" * 32, rate_limits=True)
    done = load("--server", server.url, "--matches", 1)
    assert (done.returncode, "--no-rate-limits" in done.stderr) == (1, True)
    names = ("admin", "players", "--json", "--server", server.url, "--admin-token", "a" * 32)
    assert json.loads(run("ketting", *names).stdout) == []


def test_a_refusal_names_the_flag_that_lifts_it(start_server):
    server = start_server("--limit", "new_rooms_per_minute=2")
    done = load("--server", server.url, "--matches", 5)
    assert done.returncode == 1
    assert "--no-rate-limits" in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.bulk
def test_the_guide_sizes_a_server(start_server):
    guide = (Path(__file__).parents[3] / "docs/performance.md").read_text()
    server = start_server(*re.search(r"ketting-server --db \S+ (.*) &", guide)[1].split())
    commands = re.findall(r"^ketting load (.*)", guide, re.MULTILINE)
    assert commands
    for flags in commands:
        done = load(*flags.split(), "--server", server.url, "--matches", 2, "--seconds", 1)
        assert done.stdout.startswith("moves"), done.stderr


def test_no_server_is_one_line():
    done = load("--server", f"127.0.0.1:{free_port()}")
    assert done.returncode == 1
    assert done.stderr.startswith("ketting: can't connect to")
    assert done.stderr.count("\n") == 1
