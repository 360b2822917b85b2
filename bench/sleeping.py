"""What games of days cost while nobody moves: at a start, and in CPU and memory afterwards."""

import asyncio
import time
from pathlib import Path
from statistics import median

from bench.archive import PLAYED, copy_rooms
from bench.common import cpu_seconds, megabytes, ratio, running, scripts
from ketting import protocol as wire
from ketting_client.address import Address
from ketting_client.load.ketting_table import KettingTable, ask
from ketting_client.load.run import run_load, seat_all
from tests.support.servers import Server

SLEEPING = 10_000
TURNS = 40
ROUNDS = 3
IDLE_SECONDS = 11  # takes in all that a server does by itself


class SlowTable(KettingTable):
    async def open_room(self) -> str:
        return await ask(self.lines[0], wire.Create("chain", {"move_ms": 3 * 86_400_000}))


def compare(folder: Path) -> None:
    servers = Server(folder / "empty"), Server(folder / "full").start()
    run_load(begin(Address.parse(servers[1].url)))
    servers[1].stop()
    copy_rooms(servers[1], SLEEPING)
    servers[0].start().stop()
    rounds = [[measure(server) for server in servers] for _ in range(ROUNDS)]
    for at, what in enumerate(("start-up, ms", "CPU, ms a second", "memory, MB")):
        none, many = ([figures[at] for figures in size] for size in zip(*rounds, strict=True))
        print(
            f"{what}: {median(none):.3g} without games, {median(many):.3g} with {SLEEPING:,}"
            f" that sleep; ratio {ratio(many, none)}"
        )


async def begin(address: Address) -> None:
    tables = [SlowTable(script, [address] * 2) for script in scripts(PLAYED)]
    await seat_all(tables)
    await asyncio.gather(*(table.play(until=TURNS) for table in tables))
    await asyncio.sleep(IDLE_SECONDS)  # a game that was played this fast has to pause first
    for table in tables:
        table.close()


def measure(server: Server) -> tuple[float, ...]:
    started = time.perf_counter()
    with running(server):
        start_up, pids = time.perf_counter() - started, [server.process.pid]
        before = cpu_seconds(pids)
        time.sleep(IDLE_SECONDS)
        used = (cpu_seconds(pids) - before) / IDLE_SECONDS
        return 1000 * start_up, 1000 * used, megabytes(pids[0])
