"""A thread for work that the event loop must not wait for, shared by the time that it takes."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter, sleep, thread_time
from typing import Any, ParamSpec, TypeVar

from ketting.protocol import Code, Refused
from ketting_server.fairness.queue import FairQueue
from ketting_server.fairness.share import SERVER, current_share

P = ParamSpec("P")
T = TypeVar("T")

# More than an address has connections; only requests of those that have hung up add up to it.
_MOST_JOBS_PER_ADDRESS = 4096
# While a thread computes, the loop has to win back Python's lock for each socket that it reads,
# and falls far behind. So a thread leaves it most of the time.
_BUSY_SECONDS, _REST_PER_SECOND, _LONGEST_REST_SECONDS = 0.001, 2, 0.05


class FairThread:
    """Runs jobs in fair turns. None is interrupted, so each should take only milliseconds."""

    def __init__(self, name: str, on_close: Callable[[], None] = lambda: None) -> None:
        self._loop = asyncio.get_running_loop()
        self._jobs: FairQueue[tuple[Callable[[], Any], asyncio.Future[Any]]] = FairQueue()
        self._changed = threading.Condition(threading.Lock())
        self._closed = False
        self._on_close = on_close
        # Not an executor: its threads would keep the process alive while a job hangs.
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def run(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
        """Run `work(…)` at the expense of the current share."""
        share = current_share.get()
        done: asyncio.Future[T] = self._loop.create_future()
        with self._changed:
            if share[0] and self._jobs.count(share[0]) >= _MOST_JOBS_PER_ADDRESS:
                cause = "too many requests from your address are still waiting"
                raise Refused(Code.RATE_LIMITED, cause, retry_ms=1_000)
            self._jobs.push(share, (partial(work, *args, **kwargs), done))
            self._changed.notify()
        return done

    def close(self) -> None:
        """Drop the jobs that have not begun."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout=2)

    def _work(self) -> None:
        busy = 0.0  # seconds of CPU for guests since the last rest
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    break
                share, (job, done) = self._jobs.pop()
            started, cpu, result, error = perf_counter(), thread_time(), None, None
            try:
                result = None if done.cancelled() else job()
            except Exception as raised:  # noqa: BLE001 (whoever waits gets it)
                error = raised
            with self._changed:
                self._jobs.charge(perf_counter() - started)
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(settle, done, result, error)
            busy += thread_time() - cpu if share != SERVER else 0
            if busy > _BUSY_SECONDS:
                sleep(min(_REST_PER_SECOND * busy, _LONGEST_REST_SECONDS))
                busy = 0
        self._on_close()


def settle(future: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if future.done():
        return
    if error is None:
        future.set_result(result)
    else:
        future.set_exception(error)
