"""Waiting for a condition, and for tasks that run side by side."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class Changes:
    """Conditions that are looked at again after each `notify`."""

    def __init__(self) -> None:
        self._next = asyncio.Event()

    def notify(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._next.wait()

    async def work_until(
        self, condition: Callable[[], object], work: Coroutine[Any, Any, object]
    ) -> None:
        """Wait for the condition, and drop whatever is left of the work by then."""
        async with task_group() as tasks:
            task = tasks.create_task(work)
            await self.until(condition)
            task.cancel()


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """Open a `TaskGroup` that raises its first error as it is, so callers can catch it."""
    try:
        async with asyncio.TaskGroup() as tasks:
            yield tasks
    except ExceptionGroup as group:
        error = group.exceptions[0]
        raise error from error.__cause__


async def together(jobs: Iterable[Coroutine[Any, Any, object]]) -> None:
    """Run the jobs until all have ended, or one has failed."""
    async with task_group() as group:
        for job in jobs:
            group.create_task(job)


async def until_first(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run the jobs until one ends. Its error comes out as it is, not in a group."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def forever() -> None:
    await asyncio.Event().wait()


async def in_thread(work: Callable[[], T]) -> T:
    """Run work in a new thread. Unlike `asyncio.to_thread`, it never queues or delays an exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 (raised again where it is awaited)
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
