"""The complete search of a lattice for a point with distinct coordinates in a range.

The basis is made triangular, so that each level of the search chooses one letter and thereby
fixes some more. The search goes depth first, a batch of partial answers at a time.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ketting_client.solvers.letters.lattice import Lattice, Vector, nearest, plus, split

Points = NDArray[Any]
Words = Sequence[Sequence[int]]

_BATCH = 1024


class _Level(NamedTuple):
    step: Vector
    """What one more of this level's multiple adds to a point."""
    letter: int
    fixes: list[int]
    """The letters that no later level changes, `letter` among them."""


class Search:
    """For one lattice, in any number of ranges. `words` hold the coordinates of their letters."""

    def __init__(self, lattice: Lattice, words: Words) -> None:
        self._hopeless = lattice.twins() is not None
        self._levels = _triangular(lattice.basis, words)
        self._origin = _reduced(lattice.origin, self._levels)
        loose = {letter for level in self._levels for letter in level.fixes}
        self._fixed = [letter for letter in range(len(self._origin)) if letter not in loose]

    def within(self, low: int, high: int, rng: Random) -> Iterator[Vector | None]:
        """Yields None while it works, and solutions. If it ends without one, there is none."""
        if self._hopeless or any(not low <= self._origin[at] <= high for at in self._fixed):
            return
        points = np.array([self._origin], self._number_type(max(-low, high)))
        yield from self._descend(points, 0, self._fixed, (low, high), rng)

    def _number_type(self, bound: int) -> type:
        """Machine integers if nothing can overflow them, and else Python's."""
        largest = [abs(x) for x in self._origin]
        for step, letter, _ in self._levels:
            times = (bound + largest[letter]) // step[letter] + 1
            largest = plus(largest, times, [abs(x) for x in step])
        return np.int64 if max(*largest, 2 * bound * _BATCH**2) < 2**61 else object

    def _descend(
        self, points: Points, depth: int, fixed: list[int], span: tuple[int, int], rng: Random
    ) -> Iterator[Vector | None]:
        if depth == len(self._levels):
            yield points[0].tolist()
            return
        step, _, fixes = self._levels[depth]
        vector = np.array(step, points.dtype)
        first, counts = _multiples(points[:, fixes], vector[fixes], *span)
        ends = np.cumsum(counts)
        for batch in _scattered(int(ends[-1]), points.dtype, rng):
            parents = np.searchsorted(ends, batch, "right")
            times = (first + counts - ends)[parents] + batch
            children = points[parents] + times[:, None] * vector
            values = np.sort(children[:, fixed + fixes], axis=1)
            children = children[(values[:, 1:] != values[:, :-1]).all(axis=1)]
            if len(children):
                yield from self._descend(children, depth + 1, fixed + fixes, span, rng)
            yield None


def _multiples(values: Points, steps: Points, low: int, high: int) -> tuple[Points, Points]:
    """For each row of values, the first multiple of `steps` that fits the range, and how many."""
    rising = steps > 0
    below = np.where(rising, values - low, high - values) // abs(steps)
    above = np.where(rising, high - values, values - low) // abs(steps)
    first = -below.min(axis=1)
    return first, np.maximum(above.min(axis=1) - first + 1, 0)


def _scattered(count: int, number_type: np.dtype[Any], rng: Random) -> Iterator[Points]:
    """All numbers below `count`, in batches that are each spread over the whole range."""
    stride = 1
    if count > _BATCH:
        while math.gcd(stride := rng.randrange(count // 4, count), count) > 1:
            pass
    for start in range(0, count, _BATCH):
        batch = np.arange(min(_BATCH, count - start)).astype(number_type)
        yield (batch * stride + start * stride % count) % count


def _triangular(basis: list[Vector], words: Words) -> list[_Level]:
    levels: list[_Level] = []
    while basis:
        loose = _directions(basis)
        letter = _most_telling(loose, words)
        _, step, basis = split(basis, [letter])
        levels.append(_Level(step, letter, [at for at in loose if loose[at] == loose[letter]]))
    return [
        level._replace(step=_reduced(level.step, levels[depth + 1 :]))
        for depth, level in enumerate(levels)
    ]


def _directions(basis: list[Vector]) -> dict[int, tuple[int, ...]]:
    """How each letter that is still loose moves. Letters that move alike fix one another."""
    directions = {}
    for letter, column in enumerate(zip(*basis, strict=True)):
        if unit := math.gcd(*column):
            unit *= 1 if next(filter(None, column)) > 0 else -1
            directions[letter] = tuple(x // unit for x in column)
    return directions


def _most_telling(loose: dict[int, tuple[int, ...]], words: Words) -> int:
    """The letter that fixes the most others, or else brings the most words close to done."""
    alike = Counter(loose.values())
    urgency = dict.fromkeys(alike, 0.0)
    for word in words:
        open_ = {loose[letter] for letter in word if letter in loose}
        for direction in open_:
            urgency[direction] += 0.5 ** len(open_)
    return max(loose, key=lambda at: (alike[loose[at]], urgency[loose[at]]))


def _reduced(vector: Vector, levels: Sequence[_Level]) -> Vector:
    """The vector with whole steps taken out, to keep its numbers small."""
    for step, letter, _ in levels:
        vector = plus(vector, -nearest(vector[letter], step[letter]), step)
    return vector
