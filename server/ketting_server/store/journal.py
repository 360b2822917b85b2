"""Group commit, and the rule that nobody is shown a change before it is stored.

Rooms change in memory at once. What they want stored goes into a batch, and whatever would
tell of it waits behind that batch. A batch that fails is tried again until it succeeds, so
memory never has to be rolled back; meanwhile the server is unavailable.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar

from ketting_server import metrics
from ketting_server.fairness.rationed import Rationed
from ketting_server.fairness.share import SERVER, current_share
from ketting_server.fairness.thread import settle
from ketting_server.store import events, nodes
from ketting_server.store.database import Database, Row, Unavailable
from ketting_server.store.thread import DatabaseThread

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_PROBE_SECONDS = 1.0  # an idle server still notices a locked or lost database
_HANG_SECONDS = 5.0
_RETRY_SECONDS = 0.2
_GAP_SECONDS = 1.0  # players get their time back after maintenance that takes longer
# A commit takes the CPU of several moves, or ten on PostgreSQL, so a busy server spaces them out.
_BUSY_EVENTS, _BUSY_SECONDS = 4, 0.004
_BUSIER_EVENTS, _BUSIER_SECONDS = 64, 0.01


class _Fenced(Exception):
    """This node's lease was taken away, and its rooms with it."""


@dataclass(slots=True)
class _Job:
    change: Callable[[Database], Any]
    done: asyncio.Future[Any]
    vital: bool
    result: Any = None
    error: Exception | None = None
    seconds: float = 0


@dataclass(slots=True)
class _Batch:
    events: list[Row] = field(default_factory=list)
    jobs: list[_Job] = field(default_factory=list)
    effects: deque[tuple[Callable[..., object], tuple[Any, ...]]] = field(default_factory=deque)
    stored: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Journal:
    """Commits changes in groups. An outcome can be unknown, so each must be harmless to repeat."""

    def __init__(self, db: Database, node: str, alone: bool) -> None:
        self.node = node
        self.available = False
        #: Its argument says whether an outage has come and gone unannounced.
        self.on_availability: Callable[[bool], None] = lambda _: None
        #: Called when other nodes have deleted this one's lease, and so taken its rooms.
        self.on_fenced: list[Callable[[], None]] = []
        self._alone = alone
        self._shared = db.shared
        self._another = db.another
        self._worker = DatabaseThread(db)
        self._maintenance: deque[_Job] = deque()
        self._open: _Batch | None = None
        self._committing: _Batch | None = None
        self._wanted = asyncio.Event()
        self._requested: Rationed[_Job] = Rationed(self._wanted.set)

    def append(self, event: Row) -> None:
        """Add a row to the event log."""
        (self._open or self._begin()).events.append(event)

    def write(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """Run `change(db, …)` in a commit. If it raises, only it is undone.

        The server's own changes go into the next one. Those of requests take turns.
        """
        job = _Job(lambda db: change(db, *args, **kwargs), asyncio.Future(), vital=False)
        if (share := current_share.get()) == SERVER:
            (self._open or self._begin()).jobs.append(job)
        else:
            self._requested.add(share, job)
        return job.done

    def write_along(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        """As `write`, for a change that the appended events must not be stored without."""
        job = _Job(lambda db: change(db, *args, **kwargs), asyncio.Future(), vital=True)
        (self._open or self._begin()).jobs.append(job)
        return job.done

    def then(self, effect: Callable[..., object], *args: Any) -> None:
        """Call `effect(…)`, in order, once everything written so far is stored."""
        if batch := self._open or self._committing:
            batch.effects.append((effect, args))
        else:
            effect(*args)

    def confirm(self, effect: Callable[..., object], *args: Any) -> None:
        """As `then`, but after a new commit, which proves that the database still works."""
        if self._open is None:
            self.write_along(nodes.touch, self.node)
        self.then(effect, *args)

    async def stored(self) -> None:
        """Wait until everything written so far is stored."""
        if batch := self._open or self._committing:
            await asyncio.shield(batch.stored)

    async def maintain(self, work: Callable[[Database], T]) -> T:
        """Run `work(db)` outside any transaction. With SQLite's one writer, commits wait for it."""

        def connected(db: Database) -> T:
            with db.connected():
                return work(db)

        if self._shared:
            with closing(DatabaseThread(self._another())) as own:
                return await own.run(connected)
        done: asyncio.Future[T] = asyncio.Future()
        self._maintenance.append(_Job(connected, done, vital=False))
        self._wanted.set()
        return await done

    async def register(self) -> None:
        def register(db: Database, _: bool) -> None:
            with db.transaction(write=True):
                nodes.register(db, self.node, self._alone)

        await self._persist(register)
        self._set_available(True)

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            probe = loop.call_later(_PROBE_SECONDS, self._wanted.set)
            await self._wanted.wait()
            probe.cancel()
            self._wanted.clear()
            if self._maintenance:
                await self._maintain(self._maintenance.popleft())
            batch = self._committing = self._open or _Batch()
            self._open = None
            batch.jobs += (requested := self._requested.take())
            started = loop.time()
            try:
                await self._commit(batch)
            except _Fenced:
                await self._start_over(batch)
            self._requested.note([job.seconds for job in requested])
            if len(batch.events) >= _BUSY_EVENTS:
                longer = self._shared or len(batch.events) >= _BUSIER_EVENTS
                spacing = _BUSIER_SECONDS if longer else _BUSY_SECONDS
                await asyncio.sleep(started + spacing - loop.time())

    def close(self) -> None:
        self._worker.close()

    def _begin(self) -> _Batch:
        self._open = _Batch()
        self._wanted.set()
        return self._open

    async def _maintain(self, job: _Job) -> None:
        started = time.perf_counter()
        try:
            job.result = await self._worker.run(job.change)
        except Exception as error:  # noqa: BLE001 (whoever waits gets it)
            job.error = error
        settle(job.done, job.result, job.error)
        if time.perf_counter() - started > _GAP_SECONDS:
            self.on_availability(True)

    async def _commit(self, batch: _Batch) -> None:
        started = time.perf_counter()
        await self._persist(lambda db, again: self._store(db, batch, again))
        if batch.events or batch.jobs:
            metrics.COMMIT_SECONDS.observe(time.perf_counter() - started)
        while batch.effects:  # which may add more; each is freed while it is in the cache
            effect, args = batch.effects.popleft()
            try:
                effect(*args)
            except Exception:
                log.exception("a stored change could not be shown")
        self._committing = None
        for job in batch.jobs:
            settle(job.done, job.result, job.error)
        batch.stored.set_result(None)
        self._set_available(True)

    def _store(self, db: Database, batch: _Batch, again: bool) -> None:
        if events.fit_one_statement(db, batch.events) and not (batch.jobs or again):
            with db.connected():  # one round trip, where a transaction takes four
                if not events.append_fenced(db, self.node, batch.events):
                    raise _Fenced
        else:
            with db.transaction(write=True):
                self._store_all(db, batch, again)

    def _store_all(self, db: Database, batch: _Batch, again: bool) -> None:
        if db.shared and not nodes.hold(db, self.node):
            raise _Fenced
        events.append(db, batch.events, again)
        for job in batch.jobs:
            if job.vital:
                job.result = job.change(db)
                continue
            started = time.perf_counter()
            try:
                with db.savepoint():
                    job.result, job.error = job.change(db), None
            except db.passing_errors:
                raise
            except Exception as error:  # noqa: BLE001 (whoever waits gets it)
                job.error = error
            job.seconds = time.perf_counter() - started

    async def _persist(self, change: Callable[[Database, bool], None]) -> None:
        loop, failures = asyncio.get_running_loop(), 0
        while True:
            hang = loop.call_later(_HANG_SECONDS, self._fail, "it does not answer")
            try:
                return await self._worker.run(change, failures > 0)
            except Unavailable as error:
                failures += 1
                # One failure is no outage: a deadlock or a stale connection is gone next time.
                if failures > 1:
                    self._fail(str(error))
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    log.info("trying a commit again: %s", error)
            finally:
                hang.cancel()

    async def _start_over(self, batch: _Batch) -> None:
        self._fail("this node has lost its lease")
        for listener in self.on_fenced:
            listener()
        batch.jobs += self._requested.take_all()
        lost = [batch, self._open or _Batch()]
        self._open = self._committing = None
        for each in lost:
            for waiting in (each.stored, *(job.done for job in each.jobs)):
                settle(waiting, None, Unavailable("this node has lost its lease"))
                if not waiting.cancelled():
                    waiting.exception()  # it is fine if nobody was waiting
        await self.register()

    def _fail(self, cause: str) -> None:
        if self.available:
            log.error("can't store anything, so all games are paused: %s", cause)
        self._set_available(False)

    def _set_available(self, available: bool) -> None:
        if available != self.available:
            self.available = available
            self.on_availability(False)
