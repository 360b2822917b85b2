"""Keeping this node's lease, and evicting the nodes that have lost theirs."""

import asyncio
from typing import NamedTuple

from ketting_server.store import nodes
from ketting_server.store.database import Database, Unavailable
from ketting_server.store.nodes import LEASE_MS
from ketting_server.store.worker import Worker

RENEW_SECONDS = 0.4

_LEASE_SECONDS = LEASE_MS / 1000


class _Renewal(NamedTuple):
    held: bool
    time_left: dict[str, int]
    orphans: bool


class Lease:
    """The database's fence is what keeps two owners apart. This only tells a node when to stop."""

    def __init__(self, node: str, db: Database) -> None:
        self.others: dict[str, int] = {}  # the milliseconds left of each other node's lease
        self._node = node
        self._loop = asyncio.get_running_loop()
        self._worker = Worker(db)  # its own, so that a long commit doesn't cost the lease
        self._until = 0.0
        self._held_since = 0.0

    @property
    def held(self) -> bool:
        return self._loop.time() < self._until

    def is_responsive(self, node: str) -> bool:
        """False once a node has missed a few renewals, well before it is evicted."""
        return self.others.get(node, LEASE_MS) > LEASE_MS / 2

    async def renew(self) -> bool:
        """Returns whether there are rooms without an owner."""
        asked = self._loop.time()
        if not self.held:
            self._held_since = asked
        # After an outage every lease has expired, so give the others time to renew theirs.
        evict = asked - self._held_since > _LEASE_SECONDS / 2
        try:
            renewal = await self._renew(evict)
        except Unavailable:
            self._until = 0
            return False
        self._until = asked + _LEASE_SECONDS if renewal.held else 0
        self.others = {node: left for node, left in renewal.time_left.items() if node != self._node}
        return renewal.orphans

    async def give_up(self) -> None:
        try:
            await asyncio.wait_for(self._worker.write(nodes.leave, self._node), 2)
        except (Unavailable, TimeoutError):
            pass  # it will expire
        finally:
            self._worker.close()

    def _renew(self, evict: bool) -> asyncio.Future[_Renewal]:
        def renew(db: Database) -> _Renewal:
            held = nodes.renew(db, self._node)
            if held and evict:
                nodes.evict_expired(db)
            return _Renewal(held, nodes.time_left(db), nodes.has_orphans(db))

        return self._worker.write(renew)
