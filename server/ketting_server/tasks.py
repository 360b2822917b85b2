"""Work in the background that nobody waits for."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from ketting_server.store.database import Unavailable

log = logging.getLogger(__name__)

_running: set[asyncio.Task[None]] = set()  # the loop itself keeps no task alive


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """If an outage ends the work, that is no error: some periodic job makes up for it."""
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_done)
    return task


def _done(task: asyncio.Task[None]) -> None:
    _running.discard(task)
    error = None if task.cancelled() else task.exception()
    if error and not isinstance(error, Unavailable):
        log.error("a background task failed", exc_info=error)
