"""What one server on one core can hold. Run as `./dev python -m bench.capacity [PART…]`."""

import argparse
import asyncio
import time
from pathlib import Path
from statistics import median

from bench import archive, cascade, crowd, sleeping
from bench.common import keep_apart, machine, running, scratch, scripts
from ketting import protocol as wire
from ketting_client.address import Address
from ketting_client.load.ketting_table import KettingTable, arrive, ask
from ketting_client.load.run import run_load
from tests.support.servers import Server

SPECTATORS = 1_000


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
    elif part == "sleeping":
        sleeping.compare(folder)
    elif part == "crowd":
        crowd.compare(folder)
    elif part == "cascade":
        cascade.report()
    else:
        with running(Server(folder)) as server:
            keep_apart(server)
            run_load(spectators(server))


def main() -> None:
    parts = ["cascade", "archive", "sleeping", "spectators", "crowd"]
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
