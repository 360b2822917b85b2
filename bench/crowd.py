"""The slowest moves of a full server, beside the last release's."""

import asyncio
import time
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from bench.common import cpu_seconds, keep_apart, megabytes, ratio, running, scripts
from ketting_client.address import Address
from ketting_client.load.ketting_table import KettingTable
from ketting_client.load.run import play_all, run_load, seat_all
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.servers import Server, clean_environment

MATCHES = 5_000
SECONDS = 30
ROUNDS = 3


class Figures(NamedTuple):
    median_ms: float
    p99_ms: float
    worst_ms: float
    cpu_percent: float
    megabytes: float
    restart_seconds: float

    def __str__(self) -> str:
        return (
            f"median {self.median_ms:.1f} ms, p99 {self.p99_ms:.1f} ms,"
            f" worst {self.worst_ms:.0f} ms; {self.cpu_percent:.0f}% of a core,"
            f" {self.megabytes:.0f} MB; a restart in {self.restart_seconds:.1f} s"
        )


def compare(folder: Path) -> None:
    builds = {"now": clean_environment(), LATEST_RELEASE: environment_of(LATEST_RELEASE, folder)}
    rounds: dict[str, list[Figures]] = {build: [] for build in builds}
    print(f"{2 * MATCHES:,} connections in {MATCHES:,} matches, a move a second in each")
    for number in range(1, ROUNDS + 1):
        for build, environment in builds.items():
            with running(Server(folder / f"{build}-{number}", env=environment)) as server:
                keep_apart(server)
                rounds[build].append(run_load(measure(server)))
            print(f"round {number}, {build}: {rounds[build][-1]}")
    for build, figures in rounds.items():
        medians, p99s, worsts, *_ = columns = list(zip(*figures, strict=True))
        print(f"{build}: {Figures(*map(median, columns))}")
        print(f"  p99 ÷ median {ratio(p99s, medians)}; worst ÷ median {ratio(worsts, medians)}")


async def measure(server: Server) -> Figures:
    """Matches at every stage of their game play a move a second; then the server is killed."""
    address, pid, rng = Address.parse(server.url), server.process.pid, Random(0)
    tables = [KettingTable(script, [address] * 2) for script in scripts(MATCHES)]
    await seat_all(tables)
    for start in range(0, MATCHES, 250):
        some = tables[start : start + 250]
        await asyncio.gather(
            *(each.play(until=rng.randrange(1, len(each.script))) for each in some)
        )
    cpu = cpu_seconds([pid])
    outcome = await play_all(tables, pace=1, seconds=SECONDS)
    busy, memory = (cpu_seconds([pid]) - cpu) / outcome.seconds, megabytes(pid)
    server.kill()
    for table in tables:
        table.close()
    await asyncio.sleep(1)
    started = time.perf_counter()
    server.start()
    restart = time.perf_counter() - started
    p50, p99, worst = map(outcome.latency_ms, (0.5, 0.99, 1))
    return Figures(p50, p99, worst, 100 * busy, memory, restart)
