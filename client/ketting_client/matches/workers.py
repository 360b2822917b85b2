"""Spreads games or builds over processes, so that no two games share an interpreter."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Coroutine, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from multiprocessing.context import SpawnProcess
from typing import Any, TypeVar, cast

from ketting.errors import KettingError
from ketting_client.bots.bot_process import run_until_stopped

Task = TypeVar("Task")
Done = TypeVar("Done")
Work = Callable[[Task], Coroutine[Any, Any, Done]]

_TIDY_SECONDS = 3
_DIED = "one of the arena's own processes died"


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def do_all(
    work: Work[Task, Done], tasks: Iterator[Task], jobs: int, own_cores: bool = False
) -> Generator[Done]:
    """Yield the results as they come. Ctrl-C is raised only once the caller has dealt with all
    that have. With `own_cores`, the cores are shared out between the jobs."""
    if jobs > 1:
        yield from _do_in_workers(work, tasks, jobs, own_cores)
        return
    with asyncio.Runner() as runner:
        for task in tasks:
            result = runner.run(work(task))
            with _ctrl_c_put_off():
                yield result


def _do_in_workers(
    work: Work[Task, Done], tasks: Iterator[Task], jobs: int, own_cores: bool
) -> Iterator[Done]:
    workers, busy = {}, []
    try:
        for job, task in enumerate(islice(tasks, jobs)):
            ours, worker = _start(work, _share_of_cores(job, jobs) if own_cores else None)
            workers[ours] = worker
            busy.append(ours)
            ours.send(task)
        while busy:
            finished = cast(list[Connection], wait(busy))
            with _ctrl_c_put_off():
                for pipe in finished:
                    result = _received(pipe)
                    if following := next(tasks, None):
                        pipe.send(following)
                    else:
                        busy.remove(pipe)
                    yield result
    except KeyboardInterrupt:
        with _ctrl_c_put_off():
            for pipe in cast(list[Connection], wait(busy, timeout=0)):
                with suppress(EOFError, ConnectionError):  # it was still starting
                    yield _received(pipe)
        raise
    except (EOFError, ConnectionError):
        raise KettingError(_DIED) from None
    finally:
        for pipe, worker in workers.items():
            pipe.close()
            worker.terminate()
        for worker in workers.values():
            worker.join(_TIDY_SECONDS)
            worker.kill()


class WorkProcess:
    """A worker process with its share of the cores, for a caller that finds its own tasks."""

    def __init__(self, job: int, jobs: int) -> None:
        self._pipe, self._process = _start(_call, _share_of_cores(job, jobs))
        self._waiting = ThreadPoolExecutor(1)

    async def do(self, work: Callable[[], Coroutine[Any, Any, Done]]) -> Done:
        def exchange() -> Done:
            self._pipe.send(work)
            return cast(Done, _received(self._pipe))

        try:
            return await asyncio.wrap_future(self._waiting.submit(exchange))
        except (EOFError, ConnectionError):
            raise KettingError(_DIED) from None

    def close(self) -> None:
        self._process.terminate()
        self._process.join(_TIDY_SECONDS)
        self._process.kill()
        self._waiting.shutdown()
        self._pipe.close()


async def _call(work: Callable[[], Coroutine[Any, Any, Done]]) -> Done:
    return await work()


def _start(work: Work[Task, Done], cores: list[int] | None) -> tuple[Connection, SpawnProcess]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_work, args=(work, theirs, cores), daemon=True)
    worker.start()
    theirs.close()
    return ours, worker


def _received(pipe: Connection) -> Any:
    if isinstance(result := pipe.recv(), KettingError):
        raise result
    return result


def _share_of_cores(job: int, jobs: int) -> list[int] | None:
    if not hasattr(os, "sched_getaffinity"):
        return None
    cores = sorted(os.sched_getaffinity(0))
    return cores[job % len(cores) :: jobs]


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield
        return
    pressed = threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed.is_set():
        signal.raise_signal(signal.SIGINT)


def _work(work: Work[Task, Done], pipe: Connection, cores: list[int] | None) -> None:
    if cores:
        os.sched_setaffinity(0, cores)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        run_until_stopped(_serve(work, pipe), signals=[signal.SIGTERM])


async def _serve(work: Work[Task, Done], pipe: Connection) -> None:
    while True:
        try:
            pipe.send(await work(pipe.recv()))
        except KettingError as error:
            pipe.send(KettingError(str(error)))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)  # the reaper ends the players
