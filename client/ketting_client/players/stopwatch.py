"""A player's own time: what it computes and sleeps, but not what the machine keeps it waiting."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from ketting_client.players.usage import Usage, waited_ms
from ketting_client.sandbox.trouble import MachineTrouble

T = TypeVar("T")

# How often the player is looked at. The system counts CPU time in such steps too.
_STEP_MS = 10
# A look that comes this late means that the machine, or this process, stood still.
_STALL_MS = 100


class Stopwatch:
    """Times one piece of work. `run` drives it; `begin` and `look` have the time passed in."""

    def __init__(self) -> None:
        self.wall_ms = self.cpu_ms = 0.0
        self._awake_ms = self._idle_ms = 0.0

    @property
    def own_ms(self) -> float:
        """The player's own time, in which threads that compute at once count once."""
        return min(self._awake_ms, self.cpu_ms + self._idle_ms)

    def is_starved(self, limit_ms: float) -> bool:
        """Tell whether it has waited for a core for so long that the work has to be given up."""
        return self._awake_ms > 20 * limit_ms + 5000

    def charge(self, ms: float) -> None:
        """Add own time that was spent outside `run`."""
        self._awake_ms += ms
        self._idle_ms += ms

    def begin(self, now_ms: float, usage: Usage) -> None:
        self._then_ms, self._before = now_ms, usage._replace(runnable=True)

    def look(self, now_ms: float, usage: Usage, *, last: bool = False) -> None:
        """Account for the time since the previous look."""
        passed_ms, cpu_ms = now_ms - self._then_ms, usage.cpu_ms - self._before.cpu_ms
        self.wall_ms += passed_ms
        self.cpu_ms += cpu_ms
        if passed_ms > _STALL_MS:
            passed_ms = max(_STEP_MS, min(passed_ms, cpu_ms))
        self._awake_ms += passed_ms
        if last or usage.runnable != self._before.runnable:
            # It started or stopped at some moment in between, and this look may have come late.
            in_line_ms = max(usage.waited_ms - self._before.waited_ms, 0)
            self._idle_ms += max(min(passed_ms - in_line_ms, _STEP_MS) - cpu_ms, 0)
        elif not usage.runnable:
            self._idle_ms += max(passed_ms - cpu_ms, 0)
        self._then_ms, self._before = now_ms, usage

    async def run_from_launch(
        self, work: Coroutine[Any, Any, T], limit_ms: float, usage: Callable[[], Usage]
    ) -> T:
        """As `run`, with what a new process has computed before we got round to timing it."""
        self.charge(usage().cpu_ms)
        return await self.run(work, limit_ms, usage)

    async def run(
        self, work: Coroutine[Any, Any, T], limit_ms: float, usage: Callable[[], Usage]
    ) -> T:
        """Time the work, and raise `TimeoutError` after that much of the player's own time."""
        before = _with_our_wait(usage())
        self.begin(_now_ms(), before)
        task = asyncio.create_task(work)
        try:
            while not task.done():
                left_ms = max(limit_ms - self.own_ms, 1)
                await asyncio.wait([task], timeout=min(left_ms, _STEP_MS) / 1000)
                self.look(_now_ms(), _with_our_wait(usage()), last=task.done())
                if self.own_ms > limit_ms:
                    raise TimeoutError
                if self.is_starved(limit_ms) and not task.done():
                    raise MachineTrouble("this machine is too busy to give a program its time")
            return task.result()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)


def _with_our_wait(usage: Usage) -> Usage:
    """Add our own wait for a core, with a question or an answer, as not the player's time."""
    return usage._replace(waited_ms=usage.waited_ms + waited_ms(threading.get_native_id()))


def _now_ms() -> float:
    return 1000 * time.perf_counter()
