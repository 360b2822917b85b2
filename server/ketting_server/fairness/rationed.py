"""The changes that requests ask for. Moves wait for them, so a commit takes only a few."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from ketting_server.fairness.queue import FairQueue
from ketting_server.fairness.share import Share

T = TypeVar("T")

_SECONDS_PER_COMMIT = 0.001
_MOST_PER_COMMIT = 8
_LONGEST_REST_SECONDS = 0.05


class Rationed(Generic[T]):
    def __init__(self, on_ready: Callable[[], None]) -> None:
        self._on_ready = on_ready
        self._waiting: FairQueue[T] = FairQueue()
        self._ration = 1
        self._is_resting = False

    def add(self, share: Share, change: T) -> None:
        self._waiting.push(share, change)
        self._offer()

    def take(self) -> list[T]:
        taken: list[T] = []
        while self._waiting and len(taken) < self._ration and not self._is_resting:
            taken.append(self._pop())
        return taken

    def take_all(self) -> list[T]:
        taken = []
        while self._waiting:
            taken.append(self._pop())
        return taken

    def note(self, seconds: Sequence[float]) -> None:
        """Fit the ration to the last one's times. After a slow one, commits are for moves alone."""
        if total := sum(seconds):
            fitting = int(_SECONDS_PER_COMMIT * len(seconds) / total)
            self._ration = min(max(fitting, 1), _MOST_PER_COMMIT)
        if total > 2 * _SECONDS_PER_COMMIT:
            self._is_resting = True
            asyncio.get_running_loop().call_later(min(total, _LONGEST_REST_SECONDS), self._end_rest)
        self._offer()

    def _pop(self) -> T:
        _, change = self._waiting.pop()
        self._waiting.charge(1)
        return change

    def _end_rest(self) -> None:
        self._is_resting = False
        self._offer()

    def _offer(self) -> None:
        if self._waiting and not self._is_resting:
            self._on_ready()
