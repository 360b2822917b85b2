"""What the server benchmarks share."""

import os
import platform
import sysconfig
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from ketting_client.load.load_table import LoadTable, MoveScript, random_game
from ketting_client.load.run import play_all, seat_all
from tests.support.servers import Server


def scripts(count: int) -> list[MoveScript]:
    """The same games in every run."""
    rng = Random(0)
    different = [random_game(rng) for _ in range(min(count, 200))]
    return [different[number % len(different)] for number in range(count)]


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder on the checkout's own disk: /tmp may be memory, where a commit costs nothing."""
    with TemporaryDirectory(prefix=".bench-", dir=Path(__file__).parent) as folder:
        yield Path(folder)


@contextmanager
def running(server: Server) -> Iterator[Server]:
    try:
        yield server.start()
    finally:
        if server.process:
            server.kill()


def keep_apart(server: Server) -> None:
    """Give the server, with all its threads, one core and the load the others."""
    if hasattr(psutil.Process, "cpu_affinity") and psutil.cpu_count() > 1:
        for thread in psutil.Process(server.process.pid).threads():
            psutil.Process(thread.id).cpu_affinity([0])
        psutil.Process().cpu_affinity(range(1, psutil.cpu_count()))


def cpu_seconds(pids: Iterable[int]) -> float:
    """User and system time of all threads."""
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6


async def cpu_per_move(
    tables: Sequence[LoadTable], pids: Sequence[int]
) -> tuple[float, float, float]:
    """Play each table's game flat out: µs of CPU a move, moves a second, and p99 in ms."""
    try:
        await seat_all(tables)
        before = cpu_seconds(pids)
        outcome = await play_all(tables)
        used = cpu_seconds(pids) - before
    finally:
        for table in tables:
            table.close()
    return 1e6 * used / outcome.moves, outcome.moves / outcome.seconds, outcome.latency_ms(0.99)


def ratio(above: Sequence[float], below: Sequence[float]) -> str:
    """The median and the range of the ratios within each round."""
    ratios = [a / b for a, b in zip(above, below, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def machine() -> str:
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    has_pgo = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    python = f"Python {platform.python_version()} {'with' if has_pgo else 'without'} PGO"
    return f"{time.strftime('%Y-%m-%d')}, {system}, {python}"
