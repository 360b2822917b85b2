"""Spreads games or builds over processes, so that no two games share an interpreter."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Coroutine, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar, cast

from ketting.errors import KettingError
from ketting_client.bots.bot_process import run_until_stopped
from ketting_client.sandbox.trouble import MachineTrouble, machine_errors

Task = TypeVar("Task")
Done = TypeVar("Done")
Work = Callable[[Task], Coroutine[Any, Any, Done]]

_TIDY_SECONDS = 3
_TRIES = 3
_DIED = "one of Ketting's own processes was ended"


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def do_all(
    work: Work[Task, Done], tasks: Iterator[Task], jobs: int, own_cores: bool = False
) -> Generator[Done]:
    """Yield the results as they come. Ctrl-C is raised only once the caller has dealt with all
    that have. With `own_cores`, the cores are shared out between the jobs.

    A task that the machine breaks off is done again. The third time, `MachineTrouble` is raised.
    """
    if jobs > 1:
        yield from _do_in_workers(work, tasks, jobs, own_cores)
        return
    with asyncio.Runner() as runner:
        for task in tasks:
            result = runner.run(_persisting(work, task))
            with _ctrl_c_put_off():
                yield result


def _do_in_workers(
    work: Work[Task, Done], tasks: Iterator[Task], jobs: int, own_cores: bool
) -> Iterator[Done]:
    workers: list[_Worker] = []
    busy: list[_Worker] = []

    def answered(timeout: float | None = None) -> list[_Worker]:
        pipes = wait([worker.pipe for worker in busy], timeout)
        return [worker for worker in busy if worker.pipe in pipes]

    try:
        for job, task in enumerate(islice(tasks, jobs)):
            workers.append(_Worker(work, _share_of_cores(job, jobs) if own_cores else None))
            busy.append(workers[-1])
            workers[-1].give(task)
        while busy:
            finished = answered()
            with _ctrl_c_put_off():
                for worker in finished:
                    try:
                        result = worker.result()
                    except _Died:
                        worker.start_again()
                        continue
                    if following := next(tasks, None):
                        worker.give(following)
                    else:
                        busy.remove(worker)
                    yield result
    except KeyboardInterrupt:
        with _ctrl_c_put_off():
            for worker in answered(timeout=0):
                with suppress(_Died):  # it was still starting
                    yield worker.result()
        raise
    finally:
        for worker in workers:
            worker.pipe.close()
            worker.process.terminate()
        for worker in workers:
            worker.end()


class WorkProcess:
    """A worker process with its share of the cores, for a caller that finds its own tasks."""

    def __init__(self, job: int, jobs: int) -> None:
        self._worker = _Worker(_call, _share_of_cores(job, jobs))
        self._waiting = ThreadPoolExecutor(1)

    async def do(self, work: Callable[[], Coroutine[Any, Any, Done]]) -> Done:
        """Do the work, and again if the machine breaks it off, as `do_all` does."""
        in_thread = partial(asyncio.get_running_loop().run_in_executor, self._waiting)
        await in_thread(self._worker.give, work)
        while True:
            try:
                return cast(Done, await in_thread(self._worker.result))
            except _Died:
                self._worker.start_again()

    def close(self) -> None:
        self._worker.process.terminate()
        self._worker.end()
        self._waiting.shutdown()
        self._worker.pipe.close()


class _Died(Exception):
    pass


class _Worker:
    """A process that does one task at a time."""

    def __init__(self, work: Work[Any, Any], cores: list[int] | None) -> None:
        self._work, self._cores = work, cores
        self._start()

    def give(self, task: object) -> None:
        self._task, self._tries = task, 0
        self._send()

    def result(self) -> Any:
        try:
            result = self.pipe.recv()
        except (EOFError, OSError):
            raise _Died from None
        if isinstance(result, KettingError):
            raise result
        return result

    def start_again(self) -> None:
        """Give the task to a new process, as this one has died."""
        if self._tries == _TRIES:
            raise MachineTrouble(_DIED) from None
        self.pipe.close()
        self.end()
        self._start()
        self._send()

    def end(self) -> None:
        self.process.join(_TIDY_SECONDS)
        self.process.kill()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        arguments = (self._work, theirs, self._cores)
        self.process = context.Process(target=_work, args=arguments, daemon=True)
        self.process.start()
        theirs.close()

    def _send(self) -> None:
        self._tries += 1
        with suppress(ConnectionError):  # it has died, as `result` is going to find
            self.pipe.send(self._task)


async def _persisting(work: Work[Task, Done], task: Task) -> Done:
    for _ in range(_TRIES - 1):
        with suppress(MachineTrouble), machine_errors():
            return await work(task)
    with machine_errors():
        return await work(task)


async def _call(work: Callable[[], Coroutine[Any, Any, Done]]) -> Done:
    return await work()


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
            pipe.send(await _persisting(work, pipe.recv()))
        except MachineTrouble as trouble:
            pipe.send(trouble)
        except KettingError as error:
            pipe.send(KettingError(str(error)))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)  # the reaper ends the players
