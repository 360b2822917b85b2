"""A process that runs bots: where its lines go, and how it stops."""

import asyncio
import logging
import signal
import sys
from collections.abc import Coroutine, Iterable
from contextlib import suppress
from typing import Any, TextIO

from ketting.system import drop_output, is_broken_pipe
from ketting.text import printable


class _News(logging.StreamHandler[TextIO]):
    """Prints news, and drops it once nobody reads, so that the games go on."""

    def handleError(self, record: logging.LogRecord) -> None:
        if is_broken_pipe(sys.exception()):
            drop_output()
        else:
            super().handleError(record)


class _Printable(logging.Formatter):
    """Makes lines safe for a terminal, as they hold names, faults and the server's words."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def log_to_console() -> None:
    """Send the news of games to standard output. Trouble goes to standard error."""
    news, trouble = _News(sys.stdout), logging.StreamHandler(sys.stderr)
    news.addFilter(lambda record: record.levelno < logging.WARNING)
    trouble.setLevel(logging.WARNING)
    for handler in news, trouble:
        handler.setFormatter(_Printable())
    logger = logging.getLogger("ketting_client")
    logger.handlers, logger.propagate = [news, trouble], False
    logger.setLevel(logging.INFO)


def run_until_stopped(
    work: Coroutine[Any, Any, None], signals: Iterable[int] = (signal.SIGTERM, signal.SIGINT)
) -> None:
    """Run the work until it ends, or SIGTERM or Ctrl-C cancels it, which is no failure."""

    async def supervise() -> None:
        task = asyncio.create_task(work)
        for number in signals:
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(supervise())
