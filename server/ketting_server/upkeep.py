"""What a server does by itself now and then."""

import asyncio
import logging

from ketting_server import metrics
from ketting_server.node import Node
from ketting_server.rhythm import Rhythm
from ketting_server.store import rooms
from ketting_server.store.database import now_ms

log = logging.getLogger(__name__)

_LAG_SAMPLE_SECONDS = 0.25
_PRUNED_AT_ONCE = 20  # moves share the commit, so keep it short


async def measure(node: Node) -> None:
    metrics.AVAILABLE.set_function(lambda: node.available)
    metrics.CONNECTIONS.set_function(lambda: len(node.sessions))
    metrics.ROOMS.set_function(lambda: len(node.owner.rooms))
    metrics.AUDIENCES.set_function(lambda: len(node.audiences))
    metrics.TASKS.set_function(lambda: len(asyncio.all_tasks()))
    while True:
        due = node.loop.time() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        metrics.LOOP_LAG_SECONDS.observe(max(node.loop.time() - due, 0))


async def adopt_strays(node: Node) -> None:
    """A failure between storing a room and loading it must not leave it without a clock."""
    await Rhythm(10, node.owner.claim_orphans).run()


async def prune(node: Node) -> None:
    if (days := node.config.retention_days) is None:
        return

    async def once() -> None:
        before, total = now_ms() - round(days * 86_400_000), 0
        while count := await node.journal.write(rooms.prune, before, _PRUNED_AT_ONCE):
            total += count
        if total:
            log.info("deleted %d games that ended over %g days ago", total, days)

    rhythm = Rhythm(600, once)
    rhythm.hurry()
    await rhythm.run()
