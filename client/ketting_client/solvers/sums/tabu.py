"""Greedy and tabu search: one move at a time, with all moves weighed in one matrix product."""

from collections.abc import Iterator
from operator import mul, sub
from random import Random

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ketting.sums.table import Rows, column_sums, rotated

Floats = NDArray[np.float64]
Shifts = NDArray[np.intp]

_MOVES_A_STEP = 1 << 15
_MOST_WALKERS = 256
_RANDOM_MOVE_CHANCE = 0.08


class Neighbourhood:
    """What each move does to the sum of the squared column sums."""

    def __init__(self, table: Rows) -> None:
        self.table = table
        self.height, self.width = len(table), len(table[0])
        self._rows = np.arange(self.height)
        # Centred rows keep the floats small, and move every column's sum alike.
        cells = np.array(table, np.int64)
        cells -= cells.sum(axis=1, dtype=np.float64, keepdims=True).astype(np.int64) // self.width
        self._turned: Floats = _rotations(cells.astype(np.float64)).copy()
        overlap = np.einsum("asj,aj->as", self._turned, self._turned[:, 0])
        # By row, shift now and shift next: half the squared length of the change.
        self._strides = _rotations(overlap[:, :1] - overlap)[:, -np.arange(self.width)]
        self._largest = float(np.abs(cells).max())

    def sums(self, shifts: Shifts) -> Floats:
        """Compute the centred column sums for each set of shifts."""
        sums: Floats = self._turned[self._rows, shifts].sum(axis=1)
        return sums

    def changes(self, shifts: Shifts, sums: Floats) -> Floats:
        """Compute half the change in ΣS², by set of shifts, row and that row's next shift."""
        changes = (sums @ self._turned.reshape(-1, self.width).T).reshape(
            len(sums), self.height, -1
        )
        changes -= changes[np.arange(len(sums))[:, None], self._rows, shifts][:, :, None]
        changes += self._strides[self._rows, shifts]
        return changes

    def greedy(self) -> list[int]:
        """Return the shifts that the exercise's greedy solver ends with."""
        shifts = [0] * self.height
        while move := self._best_move(shifts):
            row, places = move
            shifts[row] = (shifts[row] + places) % self.width
        return shifts

    def _best_move(self, shifts: list[int]) -> tuple[int, int] | None:
        """Find the best move. Quick floats make a shortlist, and exact integers choose from it."""
        now = np.array([shifts])
        sums = self.sums(now)
        changes = self.changes(now, sums)[0]
        rounding = 2.0**-49 * self.width**2 * self._largest * (np.abs(sums).max() + self._largest)
        shortlist = np.argwhere(changes <= min(changes.min(), -1) + rounding).tolist()
        table = list(map(rotated, self.table, shifts))
        exact_sums = column_sums(table)

        def weighed(a: int, shift: int) -> tuple[int, int, int]:
            places = (shift - shifts[a]) % self.width
            others = map(sub, exact_sums, table[a])
            return sum(map(mul, others, map(sub, rotated(table[a], places), table[a]))), a, places

        change, a, places = min((weighed(*move) for move in shortlist), default=(0, 0, 0))
        return (a, places) if change < 0 else None

    @property
    def walkers(self) -> int:
        return min(_MOST_WALKERS, max(1, _MOVES_A_STEP // (self.height * self.width)))

    def walk(self, start: list[int], rng: Random) -> Iterator[list[int] | None]:
        """Search without end, by many tabu walkers. A step yields its shifts if they set a record.

        Each walker makes its best move, uphill if need be, but never in the row it just moved.
        Now and then one moves at random, which keeps them apart and out of circles.
        """
        generator = np.random.default_rng(rng.getrandbits(64))
        walkers = np.arange(self.walkers)
        shifts = np.tile(start, (len(walkers), 1))
        sums = self.sums(shifts)
        record = sums[0].var()
        rows = generator.integers(self.height, size=len(walkers))
        while True:
            changes = self.changes(shifts, sums)
            changes[walkers[:, None], self._rows, shifts] = np.inf
            changes[walkers, rows] = np.inf
            moves = changes.reshape(len(walkers), -1).argmin(axis=1)
            at_random = np.flatnonzero(generator.random(len(walkers)) < _RANDOM_MOVE_CHANCE)
            moves[at_random] = generator.integers(self.height * self.width, size=len(at_random))
            rows, to = np.divmod(moves, self.width)
            sums += self._turned[rows, to] - self._turned[rows, shifts[walkers, rows]]
            shifts[walkers, rows] = to
            spreads = sums.var(axis=1)
            best = spreads.argmin()
            yield shifts[best].tolist() if spreads[best] < record else None
            record = min(record, spreads[best])


def _rotations(rows: Floats) -> Floats:
    """View each row at each shift."""
    return sliding_window_view(np.hstack((rows, rows[:, :-1])), rows.shape[1], axis=1)
