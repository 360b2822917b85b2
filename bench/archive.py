"""Whether start-up, `list` and memory grow with the number of finished games."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from bench.common import megabytes, ratio, running, scripts
from ketting import protocol as wire
from ketting_client.address import Address
from ketting_client.load.ketting_table import SETTINGS, KettingTable, arrive, ask
from ketting_client.load.run import play_all, run_load, seat_all
from tests.support.servers import Server

PLAYED = 100
SIZES = (10_000, 100_000)
ROUNDS = 7


class PublicTable(KettingTable):
    async def open_room(self) -> str:
        return await ask(self.lines[0], wire.Create("chain", SETTINGS))


def compare(folder: Path) -> None:
    servers = [filled(folder / str(size), size) for size in SIZES]
    rounds = [[measure(server) for server in servers] for _ in range(ROUNDS)]
    for at, what in enumerate(("start-up, ms", "list, ms", "list of finished, ms", "memory, MB")):
        few, many = ([figures[at] for figures in size] for size in zip(*rounds, strict=True))
        print(
            f"{what}: {median(few):.4g} with {SIZES[0]:,} finished games,"
            f" {median(many):.4g} with {SIZES[1]:,}; ratio {ratio(many, few)}"
        )
    print(f"disk: {servers[1].db.stat().st_size / SIZES[1]:,.0f} bytes a game")


def filled(folder: Path, size: int) -> Server:
    """A stopped server with some games that were really played, and copies of them."""
    server = Server(folder).start()
    try:
        run_load(play(Address.parse(server.url)))
    finally:
        server.stop()
    copy_rooms(server, size)
    return server


def copy_rooms(server: Server, size: int) -> None:
    """Repeat the rooms of a stopped server, until it has so many."""
    with closing(sqlite3.connect(server.db)) as db, db:
        rest = ", ".join(row[1] for row in db.execute("PRAGMA table_info(rooms)").fetchall()[3:])
        for offset in range(PLAYED, size, PLAYED):
            for copy in (
                f"rooms SELECT number + ?1, id || ?1, creation_key || ?1, {rest}"
                " FROM rooms WHERE number",
                "events SELECT room + ?1, seq, record FROM events WHERE room",
                "events SELECT room + ?1, seq, record FROM fresh_events WHERE room",
                "seats SELECT room + ?1, name, finished FROM seats WHERE room",
            ):
                db.execute(f"INSERT INTO {copy} <= ?2", (offset, PLAYED))


async def play(address: Address) -> None:
    tables = [PublicTable(script, [address] * 2) for script in scripts(PLAYED)]
    await seat_all(tables)
    await play_all(tables)
    for table in tables:
        table.close()


def measure(server: Server) -> tuple[float, ...]:
    started = time.perf_counter()
    with running(server):
        start_up = 1000 * (time.perf_counter() - started)
        lists = [run_load(time_list(server, status)) for status in (None, "over")]
        return start_up, *lists, megabytes(server.process.pid)


async def time_list(server: Server, status: str | None) -> float:
    line, times = await arrive(Address.parse(server.url)), []
    for _ in range(50):
        started = time.perf_counter()
        await ask(line, wire.List(status=status))
        times.append(1000 * (time.perf_counter() - started))
    line.close()
    return median(times)
