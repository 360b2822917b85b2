"""How a seat has played, apart from how well."""

from msgspec import Struct


class Conduct(Struct, gc=False):
    """A seat's faults and times. `turns` and the times leave out what was stored without a time."""

    crashes: int = 0
    timeouts: int = 0  # on the room's clock, or as a runner's `fault`
    illegal: int = 0
    turns: int = 0
    total_ms: int = 0
    longest_ms: int = 0
    in_a_row: int = 0  # the latest turns that were crashes or timeouts

    def count(self, ending: str) -> None:
        """Note a turn's fault or outcome."""
        self.crashes += ending == "crash"
        self.timeouts += ending == "timeout"
        self.illegal += ending == "illegal"
        self.in_a_row = self.in_a_row + 1 if ending in ("crash", "timeout") else 0
