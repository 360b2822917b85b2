"""The time that a solver has."""

import time
from collections.abc import Callable


class Deadline:
    """A solver's time. It asks `passed()` every few milliseconds, which also calls `watcher`."""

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
        self._whole: Deadline | None = None

    def elapsed(self) -> float:
        return self._clock() - self._start

    def passed(self) -> bool:
        elapsed = self.elapsed()
        if self._watcher:
            self._watcher(elapsed)
        return elapsed >= self.seconds or (self._whole is not None and self._whole.passed())

    def part(self, share: float) -> "Deadline":
        """Make a deadline for this share of the time that is left."""
        part = Deadline((self.seconds - self.elapsed()) * share, self._clock)
        part._whole = self
        return part

    def cut_short(self) -> None:
        self.seconds = 0
