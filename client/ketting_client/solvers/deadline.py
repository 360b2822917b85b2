"""The time that a solver has."""

import time
from collections.abc import Callable


class Deadline:
    """Solvers ask `passed()` every few milliseconds, which also lets `watcher` show progress."""

    def __init__(
        self,
        seconds: float,
        clock: Callable[[], float] = time.monotonic,
        watcher: Callable[[float], None] | None = None,
    ) -> None:
        self.seconds = seconds
        self._clock = clock
        self._watcher = watcher
        self._start = clock()

    def elapsed(self) -> float:
        return self._clock() - self._start

    def passed(self, share: float = 1) -> bool:
        """Whether this share of the time is gone."""
        elapsed = self.elapsed()
        if self._watcher:
            self._watcher(elapsed)
        return elapsed >= self.seconds * share

    def cut_short(self) -> None:
        self.seconds = 0
