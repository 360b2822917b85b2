"""A room's clock."""

import asyncio
from collections.abc import Callable, Hashable

from ketting_server import metrics

Stage = tuple[Hashable, int] | None  # what the clock runs for, and its milliseconds

#: What is left of a long stage after an outage, at the least.
MOMENT_MS = 60_000

# A timer this late means that the server stood still, which is not the players' fault.
_FROZEN_SECONDS = 1.0
_WATCH_SECONDS = 0.5


class RoomClock:
    """Times a stage. Set when that is decided, it runs only once the players have been shown it."""

    __slots__ = ("_deadline", "_loop", "_timer", "_timer_at", "is_long", "on_expiry", "stage")

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        #: Only set while its room runs, as it refers back to that.
        self.on_expiry: Callable[[], None] | None = None
        self.stage: Stage = None
        self.is_long = False  # then an outage gives back no time that was spent before it
        self._loop = loop
        self._deadline: float | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = 0.0

    @property
    def left_ms(self) -> int:
        if self._deadline is None:
            return self.stage[1] if self.stage else 0
        return max(round(1000 * (self._deadline - self._loop.time())), 0)

    @property
    def spent_ms(self) -> int:
        """The time that the stage has taken: more than it has, once it is past its deadline."""
        if self._deadline is None or self.stage is None:
            return 0
        return self.stage[1] + round(1000 * (self._loop.time() - self._deadline))

    @property
    def expired(self) -> bool:
        return self._deadline is not None and self._timer is None

    def set(self, stage: Stage) -> int:
        """Set the clock to a stage, and return the milliseconds left."""
        if stage == self.stage:
            return self.left_ms
        self.stage, self._deadline = stage, None
        return stage[1] if stage else 0

    def run(self, stage: Stage) -> None:
        """Start, unless the clock has been set to a later stage or is running."""
        if stage and stage == self.stage and self._deadline is None:
            self._deadline = self._loop.time() + stage[1] / 1000
            # Most turns end early, so the last turn's timer is left to find the new deadline.
            if self._timer is None or self._deadline < self._timer_at:
                self._arm(self._deadline)

    def restart(self) -> None:
        """Give a running stage its full time again, or a long one at least a moment."""
        if self._deadline is None:
            return
        if self.is_long:
            self.leave(max(self.left_ms, MOMENT_MS))
        else:
            self._deadline = None
            self.run(self.stage)

    def leave(self, left_ms: int) -> None:
        """Run with this much of the stage left."""
        if self.stage:
            self._deadline = self._loop.time() + min(left_ms, self.stage[1]) / 1000
            self._arm(self._deadline)

    def resume_at(self, when: float) -> None:
        """Go on after an outage, from which the players may not be back before `when`."""
        self.restart()

    def stop(self) -> None:
        self.stage = self._deadline = self.on_expiry = None
        self._disarm()

    def _arm(self, when: float) -> None:
        self._disarm()
        self._timer, self._timer_at = self._loop.call_at(when, self._fire), when
        metrics.CLOCKS.inc()

    def _disarm(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
            metrics.CLOCKS.dec()

    def _fire(self) -> None:
        self._disarm()
        if self._deadline is None:
            return
        if self._deadline > self._timer_at:
            self._arm(self._deadline)
        elif self._loop.time() - self._deadline > _FROZEN_SECONDS:
            self.restart()
        elif self.on_expiry:
            self.on_expiry()


class BankClock(RoomClock):
    """Times turns that draw on a bank. That time doesn't come back, so none passes in an outage."""

    __slots__ = ("_not_before",)

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(loop)
        self._not_before = 0.0

    @property
    def left_ms(self) -> int:
        return max(self.stage[1] - self.spent_ms, 0) if self.stage else 0

    @property
    def spent_ms(self) -> int:
        self._give_back_standstill()
        return max(super().spent_ms, 0)

    def run(self, stage: Stage) -> None:
        if stage and stage == self.stage and self._deadline is None:
            self._deadline = self._latest_deadline(stage[1])
            if self._timer is None or self._deadline < self._timer_at:
                self._arm(self._deadline)

    def resume_at(self, when: float) -> None:
        self._not_before = when
        self.restart()

    def _arm(self, when: float) -> None:
        # Only a timer that is late shows that the server stood still in the middle of a turn.
        super()._arm(when if self.is_long else min(when, self._loop.time() + _WATCH_SECONDS))

    def _fire(self) -> None:
        self._give_back_standstill()
        super()._fire()

    def _give_back_standstill(self) -> None:
        late = 0 if self.is_long else self._loop.time() - self._timer_at
        if late > _WATCH_SECONDS and self._timer and self.stage and self._deadline is not None:
            given_back = self._deadline + late + _WATCH_SECONDS
            self._deadline = min(given_back, self._latest_deadline(self.stage[1]))
            self._arm(self._deadline)

    def _latest_deadline(self, ms: int) -> float:
        return max(self._loop.time(), self._not_before) + ms / 1000
