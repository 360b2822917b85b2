"""A thread with a database connection, so that the event loop never waits for one."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Concatenate, ParamSpec, TypeVar

from ketting_server.store.database import Database, Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_Job = tuple[Callable[[], Any], asyncio.Future[Any]]


class Worker:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._loop = asyncio.get_running_loop()
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        # Not an executor: its threads would keep the process alive while a database hangs.
        self._thread = threading.Thread(target=self._work, name="database", daemon=True)
        self._thread.start()

    def read(
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `query(db, …)` on what is committed."""

        def attempt() -> T:
            with self._db.transaction(write=False):
                return query(self._db, *args, **kwargs)

        def job() -> T:
            with suppress(Unavailable):  # the connection may have died since its last use
                return attempt()
            return attempt()

        return self._submit(job)

    def write(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `change(db, …)` and commit it."""

        def job() -> T:
            with self._db.transaction(write=True):
                return change(self._db, *args, **kwargs)

        return self._submit(job)

    def run(
        self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `work(db, …)`, which sees to its own transaction."""
        return self._submit(lambda: work(self._db, *args, **kwargs))

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join(timeout=2)

    def _submit(self, job: Callable[[], T]) -> asyncio.Future[T]:
        done: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put((job, done))
        return done

    def _work(self) -> None:
        while item := self._jobs.get():
            job, done = item
            result, error = None, None
            try:
                result = job()
            except Exception as raised:  # noqa: BLE001 (whoever waits gets it)
                error = raised
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(settle, done, result, error)
        self._db.close()


def settle(future: asyncio.Future[Any], result: object, error: Exception | None) -> None:
    if future.done():
        return
    if error is None:
        future.set_result(result)
    else:
        future.set_exception(error)
