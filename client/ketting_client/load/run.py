"""Running many tables at once, and what that comes to."""

import asyncio
import gc
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from ketting_client.load.load_socket import LoadError
from ketting_client.load.load_table import LoadTable
from ketting_client.waiting import together

T = TypeVar("T")

_SEATING_AT_ONCE = 100
_SEATING_SECONDS = 60


@dataclass(frozen=True)
class LoadRun:
    seconds: float
    own_cpu_seconds: float
    latencies: list[float]  # one for each move, sorted

    @property
    def moves(self) -> int:
        return len(self.latencies)

    def latency_ms(self, share: float) -> float:
        """Return the time within which this share of the moves reached the opponent."""
        return 1000 * self.latencies[min(int(share * self.moves), self.moves - 1)]


def run_load(work: Coroutine[Any, Any, T]) -> T:
    """Run the work on the fastest loop there is, with all the sockets allowed."""
    with suppress(ImportError, ValueError):
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    new_loop: Callable[[], asyncio.AbstractEventLoop] = asyncio.new_event_loop
    with suppress(ImportError):
        from uvloop import new_event_loop as new_loop
    with asyncio.Runner(loop_factory=new_loop) as runner:
        return runner.run(work)


async def seat_all(tables: Sequence[LoadTable]) -> None:
    waiting = iter(tables)

    async def usher() -> None:
        for table in waiting:
            await _seat(table)

    await together(usher() for _ in range(_SEATING_AT_ONCE))


async def play_all(
    tables: Sequence[LoadTable], pace: float = 0, seconds: float | None = None
) -> LoadRun:
    """Play each seated table's game, or, given `seconds`, one game after another for that long."""

    async def keep_playing(table: LoadTable, delay: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(end):
                await asyncio.sleep(begin + delay - asyncio.get_running_loop().time())
                await table.play(pace, due=begin + delay)
            while end:
                await _seat(table)  # to its end, or a room that nobody knows of would be left
                async with asyncio.timeout_at(end):
                    await table.play(pace)

    for table in tables:
        table.latencies.clear()
    gc.collect()
    gc.disable()  # a collection here would count as the server's latency
    started, cpu = time.perf_counter(), time.process_time()
    begin = asyncio.get_running_loop().time()
    end = begin + seconds if seconds else None
    try:
        # Spread over the pace, as real players are.
        await together(
            keep_playing(table, pace * number / len(tables)) for number, table in enumerate(tables)
        )
    finally:
        gc.enable()
    elapsed, cpu = time.perf_counter() - started, time.process_time() - cpu
    if not (latencies := sorted(each for table in tables for each in table.latencies)):
        raise LoadError("the server took no move in that time")
    return LoadRun(elapsed, cpu, latencies)


async def _seat(table: LoadTable) -> None:
    try:
        await asyncio.wait_for(table.seat(), _SEATING_SECONDS)
    except TimeoutError:
        raise LoadError(f"a match was not open after {_SEATING_SECONDS} s") from None
