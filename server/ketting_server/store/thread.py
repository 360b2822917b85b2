"""A thread with a database connection, so that the event loop never waits for one."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar

from ketting_server.fairness.thread import FairThread
from ketting_server.store.database import Database, Unavailable

P = ParamSpec("P")
T = TypeVar("T")


class DatabaseThread:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._thread = FairThread("database", on_close=db.close)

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

        return self._thread.run(job)

    def write(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `change(db, …)` and commit it."""

        def job() -> T:
            with self._db.transaction(write=True):
                return change(self._db, *args, **kwargs)

        return self._thread.run(job)

    def run(
        self, work: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `work(db, …)`, which sees to its own transaction."""
        return self._thread.run(work, self._db, *args, **kwargs)

    def close(self) -> None:
        self._thread.close()
