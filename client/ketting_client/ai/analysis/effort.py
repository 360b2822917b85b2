"""How much a search may do."""

import time
from typing import NamedTuple

from ketting.chain import Board

_UNLIMITED = 1 << 62
# The searches' speeds are those on a board of up to this many cells. A larger one takes longer.
_USUAL_CELLS = 100


class Effort(NamedTuple):
    """Milliseconds on the clock or, if not `timed`, the work that an idle core does in them.

    Work gives the same answer every time, however busy the machine is.
    """

    ms: float
    timed: bool = False

    def part(self, share: float) -> "Effort":
        return Effort(self.ms * share, self.timed)

    def limits(self, board: Board, nodes_per_ms: int) -> tuple[int, int]:
        """Return the most nodes, and the deadline, for a search that starts now."""
        if self.timed:
            return _UNLIMITED, time.monotonic_ns() + int(self.ms * 1e6)
        return int(self.ms * nodes_per_ms * min(1, _USUAL_CELLS / len(board.cells))), _UNLIMITED
