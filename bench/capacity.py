"""What one server on one core can hold. Run as `./dev python -m bench.capacity [PART…]`."""

import argparse
import asyncio
import time
from pathlib import Path
from random import Random
from statistics import median

import psutil

from bench import archive, cascade
from bench.common import cpu_seconds, machine, megabytes, running, scratch, scripts
from ketting import protocol as wire
from ketting_client.address import Address
from ketting_client.load.ketting_table import KettingTable, arrive, ask
from ketting_client.load.run import play_all, run_load, seat_all
from tests.support.servers import Server

MATCHES = 5_000
SPECTATORS = 1_000


def keep_apart(server: Server) -> None:
    """Give the server, with all its threads, one core and the load the others."""
    if hasattr(psutil.Process, "cpu_affinity") and psutil.cpu_count() > 1:
        for thread in psutil.Process(server.process.pid).threads():
            psutil.Process(thread.id).cpu_affinity([0])
        psutil.Process().cpu_affinity(range(1, psutil.cpu_count()))


async def crowd(server: Server) -> None:
    """Matches at every stage of their game play a move a second; then the server is killed."""
    address, pid, rng = Address.parse(server.url), server.process.pid, Random(0)
    tables = [KettingTable(script, [address] * 2) for script in scripts(MATCHES)]
    empty = megabytes(pid)
    await seat_all(tables)
    seated = megabytes(pid)
    for start in range(0, MATCHES, 250):
        some = tables[start : start + 250]
        await asyncio.gather(
            *(each.play(until=rng.randrange(1, len(each.script))) for each in some)
        )
    cpu = cpu_seconds([pid])
    outcome = await play_all(tables, pace=1, seconds=30)
    cpu = cpu_seconds([pid]) - cpu
    p50, p99, worst = map(outcome.latency_ms, (0.5, 0.99, 1))
    print(
        f"{2 * MATCHES:,} connections in {MATCHES:,} matches,"
        f" {outcome.moves / outcome.seconds:,.0f} moves a second:"
        f" median {p50:.1f} ms, p99 {p99:.1f} ms, worst {worst:.0f} ms;"
        f" {cpu / outcome.seconds:.0%} of a core; {megabytes(pid):.0f} MB,"
        f" or {1000 * (seated - empty) / MATCHES / 2:.1f} KB a seated connection"
    )
    server.kill()
    for table in tables:
        table.close()
    await asyncio.sleep(1)
    started = time.perf_counter()
    server.start()
    seconds = time.perf_counter() - started
    while not (rooms := server.metric("ketting_rooms")):
        await asyncio.sleep(0.1)
    moves = sum(table.turn for table in tables)
    print(f"restart with {rooms:,.0f} running matches of {moves:,} moves: {seconds:.1f} s")


async def spectators(server: Server) -> None:
    """The time from sending a move until the last spectator has it."""
    address = Address.parse(server.url)
    table = KettingTable(scripts(1)[0], [address] * 2)
    await table.seat()
    audience = [await arrive(address) for _ in range(SPECTATORS)]
    await asyncio.gather(*(ask(line, wire.Watch(table.room)) for line in audience))
    arrivals: list[float] = []
    for line in audience:
        line.on_message = lambda _: arrivals.append(time.perf_counter())
    times = []
    for turn in range(1, len(table.script)):
        arrivals.clear()
        started = time.perf_counter()
        await table.play(until=turn)
        while len(arrivals) < SPECTATORS:
            await asyncio.sleep(0.02)
        times.append(1000 * (arrivals[-1] - started))
    print(
        f"a move reaches {SPECTATORS:,} spectators: median {median(times):.1f} ms,"
        f" worst {max(times):.1f} ms of {len(times)} moves"
    )


def run(part: str, folder: Path) -> None:
    if part == "archive":
        archive.compare(folder)
    elif part == "cascade":
        cascade.report()
    else:
        with running(Server(folder)) as server:
            keep_apart(server)
            run_load((crowd if part == "crowd" else spectators)(server))


def main() -> None:
    parts = ["cascade", "archive", "spectators", "crowd"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    print(machine())
    for part in chosen:
        with scratch() as folder:
            run(part, folder)


if __name__ == "__main__":
    main()
