"""Work that is done again and again, and sooner when asked."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from ketting_server.store.database import Unavailable


class Periodic:
    def __init__(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        self._seconds = seconds
        self._work = work
        self._due = asyncio.Event()

    def run_soon(self, *_: object) -> None:
        """Don't wait for the timer."""
        self._due.set()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            timer = loop.call_later(self._seconds, self._due.set)
            await self._due.wait()
            timer.cancel()
            self._due.clear()
            with suppress(Unavailable):  # the next round makes up for it
                await self._work()
