"""A cell as one byte: its owner, its capacity, and how many points it lacks to explode.

The upper four bits hold the owner, the next two `capacity - 1`, and the lowest two
`4 - missing`. No open cell comes out as zero, so untouched memory is wall.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ketting.chain.board import MAX_SEATS

WALL = 0
NOBODY = 0
RESIGNED = MAX_SEATS + 1
"""The owner of all cells whose seat is out."""
OWNERS = RESIGNED + 1

OWNER_SHIFT = 4
OWNER_BITS = 0xF0
CRITICAL = 0b11
"""These bits are all set in a cell that explodes with one more point."""
MAX_CAPACITY = 4
CODES = 256


class CellState(NamedTuple):
    owner: int
    capacity: int
    points: int

    @property
    def missing(self) -> int:
        return self.capacity - self.points

    @property
    def code(self) -> int:
        return self.owner << OWNER_SHIFT | (self.capacity - 1) << 2 | MAX_CAPACITY - self.missing


def all_states() -> Iterator[CellState]:
    """Every state that an open cell can be in on a settled board."""
    for capacity in range(1, MAX_CAPACITY + 1):
        yield CellState(NOBODY, capacity, 0)
        for owner in range(1, OWNERS):
            for points in range(1, capacity):
                yield CellState(owner, capacity, points)


def _after_a_point() -> np.ndarray:
    table = np.full((OWNERS, CODES), WALL, np.uint8)
    for state in all_states():
        points = (state.points + 1) % state.capacity
        for seat in range(1, OWNERS):
            table[seat, state.code] = CellState(
                seat if points else NOBODY, state.capacity, points
            ).code
    return table


AFTER_A_POINT = _after_a_point()
"""By seat and code: the cell once that seat has added a point. One that explodes is empty."""

POINTS = np.zeros(CODES, np.uint8)
POINTS[[state.code for state in all_states()]] = [state.points for state in all_states()]
