"""Solving a table: the exact search and the local one, sharing the time."""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from ketting.sums.table import Rows, imbalance, moves_for, rotated
from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.sums import exact
from ketting_client.solvers.sums.tabu import Neighbourhood

# Most tables that the exact search can finish take it less than this, in seconds.
_HEAD_START = 1.0
_MOST_PATIENCE = 3000


class BestMoves(NamedTuple):
    moves: list[list[int]]
    error: float
    impossible: bool = False
    """Whether it is proved that no solution exists."""


def solve_table(
    table: Rows, deadline: Deadline, rng: Random, improved: Callable[[float], None] | None = None
) -> BestMoves:
    """Find a solution, or else the lowest error. `improved` is told each lower error."""
    best = _Best(table, rng, improved)
    # From the greedy position, the rows that the search can't take on at once start out well.
    start = best.shifts
    complete = exact.search(list(map(rotated, table, start)), rng)
    head_start, local_seconds = min(_HEAD_START, deadline.seconds / 2), 0.0
    while best.imbalance and not deadline.passed():
        now = deadline.elapsed()
        if local_seconds < (now - head_start) / 2:
            best.step()
            local_seconds += deadline.elapsed() - now
            continue
        try:
            shifts = next(complete)
        except StopIteration:
            best.settle(None, deadline)
            return best.outcome()._replace(impossible=True)
        if shifts:
            # Turning all rows back with the first saves a move.
            turns = (a + b - start[0] for a, b in zip(start, shifts, strict=True))
            best.offer([places % len(table[0]) for places in turns])
    return best.outcome()


def lower_error(table: Rows, steps: int | None, deadline: Deadline, rng: Random) -> BestMoves:
    """Solve greedily, and then take so many steps of local search, or as many as help."""
    best = _Best(table, rng)
    best.settle(steps, deadline)
    return best.outcome()


class _Best:
    """The best shifts so far, which are the greedy solver's to begin with."""

    def __init__(
        self, table: Rows, rng: Random, improved: Callable[[float], None] | None = None
    ) -> None:
        self._table, self._improved = table, improved
        self._neighbourhood = Neighbourhood(table)
        self.shifts = self._neighbourhood.greedy()
        self.imbalance = self._imbalance(self.shifts)
        self._walk = self._neighbourhood.walk(self.shifts, rng)
        self._report()

    def offer(self, shifts: list[int]) -> bool:
        """Keep the shifts if they are better."""
        if (offered := self._imbalance(shifts)) >= self.imbalance:
            return False
        self.shifts, self.imbalance = shifts, offered
        self._report()
        return True

    def step(self) -> bool:
        """Take one step of the local search, and tell whether it helped."""
        shifts = next(self._walk)
        return shifts is not None and self.offer(shifts)

    def settle(self, steps: int | None, deadline: Deadline) -> None:
        """Search locally until nothing better can exist, or nothing better has come for long."""
        height, width = self._neighbourhood.height, self._neighbourhood.width
        # At best, `over` columns are one higher than the rest.
        over = sum(map(sum, self._table)) % width
        floor = over * (width - over)
        patience = min(_MOST_PATIENCE, 50 + width ** (height - 1) // self._neighbourhood.walkers)
        taken = idle = 0
        while self.imbalance > floor and taken != steps and idle < patience:
            if deadline.passed():
                return
            taken += 1
            idle = 0 if self.step() else idle + 1

    def outcome(self) -> BestMoves:
        return BestMoves(
            moves_for(self.shifts), math.sqrt(self.imbalance / self._neighbourhood.width)
        )

    def _imbalance(self, shifts: list[int]) -> int:
        return imbalance(list(map(rotated, self._table, shifts)))

    def _report(self) -> None:
        if self._improved:
            self._improved(self.outcome().error)
