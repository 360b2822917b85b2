"""Keeping this node's lease, and evicting the nodes that have lost theirs."""

import asyncio
import time
from typing import NamedTuple

from ketting_server.store import nodes
from ketting_server.store.database import Database, Unavailable
from ketting_server.store.nodes import LEASE_MS
from ketting_server.store.thread import DatabaseThread

RENEW_SECONDS = 0.4

_LEASE_SECONDS = LEASE_MS / 1000


class Renewal(NamedTuple):
    held: bool
    nodes: set[str]
    orphans: bool  # whether there are rooms without an owner
    had_lapsed: bool = False  # whether the lease had run out before this renewal


class NodeLease:
    """Tells a node when to stop. What keeps two owners apart is the database's fence."""

    def __init__(self, node: str, db: Database) -> None:
        self._node = node
        self._worker = DatabaseThread(db)  # its own, so that a long commit doesn't cost the lease
        self._until = 0.0
        self._steady_since = 0.0

    @property
    def held(self) -> bool:
        # Not the loop's time, which stands still within a turn even if the process is frozen.
        return time.monotonic() < self._until

    async def renew(self) -> Renewal:
        asked = time.monotonic()
        # After an outage every lease has expired, so give the others time to renew theirs.
        evict = self.held and asked - self._steady_since > _LEASE_SECONDS / 2
        try:
            renewal = await self._worker.write(_renew, self._node, evict)
        except Unavailable:
            self._until = 0
            raise
        if (now := time.monotonic()) > self._until - _LEASE_SECONDS / 2:
            self._steady_since = now
        had_lapsed = now >= self._until
        self._until = asked + _LEASE_SECONDS if renewal.held else 0
        return renewal._replace(had_lapsed=had_lapsed)

    async def give_up(self) -> None:
        try:
            await asyncio.wait_for(self._worker.write(nodes.leave, self._node), 2)
        except (Unavailable, TimeoutError):
            pass  # it will expire
        finally:
            self._worker.close()


def _renew(db: Database, node: str, evict: bool) -> Renewal:
    if evict:
        nodes.evict_expired(db, node)
    return Renewal(nodes.renew(db, node), nodes.registered(db), nodes.has_orphans(db))
