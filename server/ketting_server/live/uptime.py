"""The time by which long clocks run. It stands still while no node serves."""

import asyncio
from collections.abc import Callable

from ketting_server.periodic import Periodic
from ketting_server.store import clocks
from ketting_server.store.database import now_ms
from ketting_server.store.journal import Journal

_SLIP_MS = 1000  # less than this is the time that a commit takes


class Uptime:
    """Counts in the database, which also tells an idle server that its disk is full."""

    def __init__(self, journal: Journal, is_serving: Callable[[], bool]) -> None:
        #: Called when the uptime has not kept up with this process's own clock.
        self.on_slip: Callable[[], None] = lambda: None
        self.counting = Periodic(clocks.COUNT_SECONDS, self._count_if_serving)
        self._journal = journal
        self._is_serving = is_serving
        self._loop = asyncio.get_running_loop()
        self._began_at = self._loop.time()

    @property
    def now_ms(self) -> int:
        return round(1000 * (self._loop.time() - self._began_at))

    def as_date(self, uptime_ms: int) -> int:
        """When the uptime will be that much, in milliseconds since 1970, if nothing fails."""
        return now_ms() + uptime_ms - self.now_ms

    async def count(self) -> None:
        slip_ms = await self._journal.write(clocks.count_uptime) - self.now_ms
        self._began_at -= slip_ms / 1000
        if abs(slip_ms) > _SLIP_MS:
            self.on_slip()

    async def _count_if_serving(self) -> None:
        if self._is_serving():
            await self.count()
