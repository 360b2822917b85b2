"""Work that is done again and again, and sooner when asked."""

import asyncio
from collections.abc import Awaitable, Callable

from ketting_server.store.damage import Damaged, report
from ketting_server.store.database import Unavailable


class Periodic:
    def __init__(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        self._seconds = seconds
        self._work = work
        self._due = asyncio.Event()

    def run_soon(self, *_: object) -> None:
        """Run without waiting for the timer."""
        self._due.set()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            timer = loop.call_later(self._seconds, self._due.set)
            await self._due.wait()
            timer.cancel()
            self._due.clear()
            try:
                await self._work()
            except Unavailable:
                pass  # the next round makes up for it
            except Damaged as damage:
                report(damage)
