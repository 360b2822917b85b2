"""The limits that all requests about leagues share."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from ketting.protocol import Refused, Reply
from ketting.protocol.leagues import LeagueRequest
from ketting_server.limits import Limits
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Routes
from ketting_server.store import leagues
from ketting_server.store.store import Store

_ROW_BYTES = 500  # about what the smallest thing takes to store, with its indexes
_DISK_BYTES_PER_SECOND = 16 * 2**20  # of a slow disk, which every move's commit waits for


class LeagueAccess:
    def __init__(self, limits: Limits, store: Store) -> None:
        self._store = store
        self._stored_bytes = RateLimit(limits.league_bytes_per_hour, 3600)

    def guarded(self, routes: Routes) -> Routes:
        """An address that keeps naming unknown codes can reach only its own leagues for a while."""
        return {
            kind: route._replace(handle=partial(self._unless_guessing, route.handle))
            for kind, route in routes.items()
        }

    def take_storage(self, call: Call, size: int) -> None:
        """Count what a request is going to store against its address."""
        now = asyncio.get_running_loop().time()
        self._stored_bytes.check(call.address, now, "entries and games from your address")
        self._stored_bytes.spend(call.address, now, size + _ROW_BYTES)
        call.book(size / _DISK_BYTES_PER_SECOND)

    async def _unless_guessing(
        self, handle: Callable[[Call, Any], Any], call: Call, request: LeagueRequest
    ) -> Reply:
        try:
            call.session.check_guesses()
        except Refused:
            if not await self._store.reader.read(
                leagues.takes_part, request.league, call.player.name
            ):
                raise
        reply: Awaitable[Reply] = handle(call, request)
        return await reply
