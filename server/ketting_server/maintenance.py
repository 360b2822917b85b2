"""What a server does by itself now and then."""

import asyncio
import logging
import os
from collections.abc import Sequence

from ketting_server import metrics
from ketting_server.hooks import Hooks
from ketting_server.periodic import Periodic
from ketting_server.rate_limit import RateLimit
from ketting_server.store import rooms
from ketting_server.store.database import now_ms
from ketting_server.store.journal import Journal

log = logging.getLogger(__name__)

_LAG_SAMPLE_SECONDS = 0.25
_PRUNED_AT_ONCE = 20  # moves share the commit, so keep it short


async def measure_loop_lag() -> None:
    loop = asyncio.get_running_loop()
    while True:
        due = loop.time() + _LAG_SAMPLE_SECONDS
        await asyncio.sleep(_LAG_SAMPLE_SECONDS)
        metrics.LOOP_LAG_SECONDS.observe(max(loop.time() - due, 0))


async def watch_open_files() -> None:
    """Log when descriptors run out: the loop drops new connections then, and says nothing."""
    warnings = RateLimit(1, 60)

    async def try_a_file() -> None:
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if warnings.admits(None, asyncio.get_running_loop().time()):
                advice = "raise the open-file limit (`ulimit -n`)"
                log.error("can't take new connections: %s; %s", error.strerror, advice)

    await Periodic(1, try_a_file).run()


async def prune(journal: Journal, hooks: Sequence[Hooks], days: float | None) -> None:
    if days is None:
        return

    async def once() -> None:
        before, total = now_ms() - round(days * 86_400_000), 0
        while count := await journal.write(rooms.prune, before, _PRUNED_AT_ONCE):
            total += count
        for each in hooks:
            while await journal.write(each.prune, before, _PRUNED_AT_ONCE):
                pass
        if total:
            log.info("deleted %d games that ended over %g days ago", total, days)

    pruning = Periodic(min(max(days * 86_400, 1), 600), once)
    pruning.run_soon()
    await pruning.run()
