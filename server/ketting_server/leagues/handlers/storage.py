"""The limit on what an address stores in leagues."""

import asyncio

from ketting_server.limits import Limits
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call

_ROW_BYTES = 500  # about what the smallest thing takes to store, with its indexes
_DISK_BYTES_PER_SECOND = 16 * 2**20  # of a slow disk, which every move's commit waits for


class LeagueStorage:
    def __init__(self, limits: Limits) -> None:
        self._stored_bytes = RateLimit(limits.league_bytes_per_hour, 3600)

    def take(self, call: Call, size: int) -> None:
        """Count what a request is going to store against its address."""
        now = asyncio.get_running_loop().time()
        self._stored_bytes.check(call.address, now, "entries and games from your address")
        self._stored_bytes.spend(call.address, now, size + _ROW_BYTES)
        call.book(size / _DISK_BYTES_PER_SECOND)
