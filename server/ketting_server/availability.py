"""Whether this node takes requests and its clocks count, and who is told when that changes."""

from collections.abc import Callable


class Availability:
    """Tracks whether all of a node's conditions for serving hold. Reading changes nothing."""

    def __init__(self) -> None:
        self.on_pause: list[Callable[[], None]] = []
        self.on_resume: list[Callable[[], None]] = []
        self._conditions: list[Callable[[], bool]] = []
        self._announced = True

    def require(self, condition: Callable[[], bool]) -> None:
        """Add a condition. Whoever changes it calls `announce`."""
        self._conditions.append(condition)

    def holds(self) -> bool:
        for condition in self._conditions:  # noqa: SIM110 (a generator is too dear for each move)
            if not condition():
                return False
        return True

    def announce(self, after_gap: bool = False) -> None:
        """Tell the listeners of a change. `after_gap`: an outage has come and gone unannounced."""
        available = self.holds()
        if available != self._announced or (available and after_gap):
            self._announced = available
            for listener in self.on_resume if available else self.on_pause:
                listener()
