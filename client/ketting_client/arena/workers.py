"""Spreads an arena's games over processes, so that no two games share an interpreter."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import cast

from ketting.errors import KettingError
from ketting_client.arena.referee import Record, Referee
from ketting_client.arena.schedule import Pairing
from ketting_client.bots.process import run_until_stopped

_TIDY_SECONDS = 3


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def play_all(referee: Referee, pairings: Iterator[Pairing], jobs: int) -> Generator[Record]:
    """Yield the games as they finish. Ctrl-C is raised only once the caller has dealt with all
    that have."""
    if jobs > 1:
        yield from _play_in_workers(referee, pairings, jobs)
        return
    with asyncio.Runner() as runner:
        for pairing in pairings:
            record = runner.run(referee.play(pairing))
            with _ctrl_c_put_off():
                yield record


def _play_in_workers(referee: Referee, pairings: Iterator[Pairing], jobs: int) -> Iterator[Record]:
    context = multiprocessing.get_context("spawn")
    workers, busy = {}, []
    try:
        for pairing in islice(pairings, jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_work, args=(referee, theirs), daemon=True)
            worker.start()
            theirs.close()
            workers[ours] = worker
            busy.append(ours)
            ours.send(pairing)
        while busy:
            finished = cast(list[Connection], wait(busy))
            with _ctrl_c_put_off():
                for pipe in finished:
                    record = pipe.recv()
                    if following := next(pairings, None):
                        pipe.send(following)
                    else:
                        busy.remove(pipe)
                    yield record
    except KeyboardInterrupt:
        with _ctrl_c_put_off():
            for pipe in cast(list[Connection], wait(busy, timeout=0)):
                with suppress(EOFError, ConnectionError):  # it was still starting
                    yield pipe.recv()
        raise
    except (EOFError, ConnectionError):
        raise KettingError("one of the arena's own processes died") from None
    finally:
        for pipe, worker in workers.items():
            pipe.close()
            worker.terminate()
        for worker in workers.values():
            worker.join(_TIDY_SECONDS)
            worker.kill()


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


def _work(referee: Referee, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        run_until_stopped(_referee_games(referee, pipe), signals=[signal.SIGTERM])


async def _referee_games(referee: Referee, pipe: Connection) -> None:
    while True:
        pipe.send(await referee.play(pipe.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)  # the reaper ends the players
