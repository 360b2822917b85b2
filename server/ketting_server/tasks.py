"""Tasks on the event loop, each at somebody's expense."""

import asyncio
import logging
from collections.abc import Coroutine
from contextvars import Context
from typing import Any, TypeVar

from ketting.protocol import Refused
from ketting_server.fairness.share import SERVER, Share, current_share
from ketting_server.store.damage import Damaged, report
from ketting_server.store.database import Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")

_running: set[asyncio.Task[None]] = set()  # the loop itself keeps no task alive


def start(work: Coroutine[Any, Any, T], share: Share) -> asyncio.Task[T]:
    """Start a task whose work in threads and commits counts against this share."""
    context = Context()
    context.run(current_share.set, share)
    return asyncio.create_task(work, context=context)


def spawn(work: Coroutine[Any, Any, None], share: Share = SERVER) -> asyncio.Task[None]:
    """Start work that nobody waits for. If an outage ends it, a periodic job makes up for it."""
    task = start(work, share)
    _running.add(task)
    task.add_done_callback(_done)
    return task


def _done(task: asyncio.Task[None]) -> None:
    _running.discard(task)
    error = None if task.cancelled() else task.exception()
    if isinstance(error, Damaged):
        report(error)
    elif error and not isinstance(error, Unavailable | Refused):
        log.error("a background task failed", exc_info=error)
