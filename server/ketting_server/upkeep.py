"""What a server does by itself now and then."""

import asyncio
import logging
import os

from ketting_server import metrics
from ketting_server.allowance import Allowance
from ketting_server.node import Node
from ketting_server.rhythm import Rhythm
from ketting_server.store import nodes, rooms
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


async def check_up(node: Node) -> None:
    async def try_the_disk() -> None:
        """Only a real write tells an idle server that its disk is full."""
        await node.journal.write(nodes.touch, node.id)

    warnings = Allowance(1, 60)

    async def try_a_file() -> None:
        """The loop drops a connection that it has no descriptor for, and says nothing."""
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if warnings.admits(None, node.loop.time()):
                advice = "raise the open-file limit (`ulimit -n`)"
                log.error("can't take new connections: %s; %s", error.strerror, advice)

    await asyncio.gather(
        Rhythm(5, try_the_disk).run(),
        Rhythm(1, try_a_file).run(),
        # A failure between storing a room and loading it must not leave it without a clock.
        Rhythm(10, node.owner.claim_orphans).run(),
    )


async def prune(node: Node) -> None:
    if (days := node.config.retention_days) is None:
        return

    async def once() -> None:
        before, total = now_ms() - round(days * 86_400_000), 0
        while count := await node.journal.write(rooms.prune, before, _PRUNED_AT_ONCE):
            total += count
        if total:
            log.info("deleted %d games that ended over %g days ago", total, days)

    rhythm = Rhythm(min(max(days * 86_400, 1), 600), once)
    rhythm.hurry()
    await rhythm.run()
