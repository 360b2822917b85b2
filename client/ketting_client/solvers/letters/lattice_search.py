"""The complete search of a lattice for a point with distinct coordinates in a range.

Each level of the search chooses one letter and thereby fixes some more. The search goes depth
first, a batch of partial answers at a time.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ketting_client.solvers.letters.basis import Words, reduced, triangular
from ketting_client.solvers.letters.lattice import Lattice, LatticeVector, plus

Numbers = NDArray[Any]

_BATCH = 256
_NARROWINGS = 3


class _BoundedLevel(NamedTuple):
    """A level in one range: `points @ forms` must come to lie between `lows` and `highs`."""

    step: Numbers
    forms: Numbers
    lows: Numbers
    highs: Numbers
    fixed: list[int]


class LatticeSearch:
    """Searches the lattice on which the words have their totals, if it has no `equal_pair`."""

    def __init__(self, lattice: Lattice, words: Words, totals: Sequence[int]) -> None:
        self._levels = triangular(lattice.basis, words)
        self._origin = reduced(lattice.origin, self._levels)
        letters = range(len(self._origin))
        loose = {letter for level in self._levels for letter in level.fixes}
        self._fixed = [letter for letter in letters if letter not in loose]
        self._words, self._totals = words, totals
        self._counts = np.zeros((len(letters), len(words)), np.int64)
        for at, word in enumerate(words):
            self._counts[:, at] = np.bincount(word, minlength=len(letters))

    def anywhere(self, rng: Random) -> LatticeVector:
        """Find a solution in no particular range, which takes no search."""
        spread = 1
        while True:
            point = self._origin
            for level in self._levels:
                point = plus(point, rng.randint(-spread, spread), level.step)
            if len(set(point)) == len(point):
                return point
            spread += 1 + spread // 2

    def within(self, low: int, high: int, rng: Random) -> Iterator[LatticeVector | None]:
        """Yield solutions, and None while working. If it ends without one, there is none."""
        if any(not low <= self._origin[at] <= high for at in self._fixed):
            return
        if not self._levels:
            yield self._origin
            return
        origin: Numbers = np.array(self._origin, self._number_type(max(-low, high)))
        lows, highs = self._letter_ranges(origin, low, high)
        if (lows <= highs).all():
            yield from _descend(origin[None], list(self._stages(lows, highs)), rng)

    def _number_type(self, bound: int) -> type:
        """Choose machine integers if nothing can overflow them, and else Python's."""
        largest = [abs(x) for x in self._origin]
        for step, letter, _ in self._levels:
            times = (bound + largest[letter]) // step[letter] + 1
            largest = plus(largest, times, [abs(x) for x in step])
        return np.int64 if max(*largest, bound) * _BATCH**2 < 2**60 else object

    def _letter_ranges(self, origin: Numbers, low: int, high: int) -> tuple[Numbers, Numbers]:
        """Narrow each letter's range by what the others in its words can make up for."""
        lows, highs = np.full_like(origin, low), np.full_like(origin, high)
        lows[self._fixed] = highs[self._fixed] = origin[self._fixed]
        totals = np.array(self._totals, origin.dtype)
        holds, counts = self._counts.T > 0, np.maximum(self._counts.T, 1)
        for _ in range(_NARROWINGS):
            room = highs - lows
            up, down = (
                np.where(holds, slack[:, None] // counts, room).min(axis=0)
                for slack in (totals - lows @ self._counts, highs @ self._counts - totals)
            )
            lows, highs = np.maximum(lows, highs - down), np.minimum(highs, lows + up)
            if (lows > highs).any() or (highs - lows == room).all():
                break
        return lows, highs

    def _stages(self, lows: Numbers, highs: Numbers) -> Iterator[_BoundedLevel]:
        for level, (forms, fixed) in zip(self._levels, self._bounded, strict=True):
            step = np.array(level.step, lows.dtype)
            yield _BoundedLevel(step, forms, lows @ forms, highs @ forms, fixed)

    @cached_property
    def _bounded(self) -> list[tuple[Numbers, list[int]]]:
        """Bound the letters that a level fixes, and what each word's loose letters owe."""
        loose_counts = self._counts.copy()
        alone = np.identity(len(self._origin), np.int64)
        loose_counts[self._fixed] = 0
        fixed, bounded = self._fixed, []
        for step, _, fixes in self._levels:
            fixed = fixed + fixes
            loose_counts[fixes] = 0
            moves = [at for at, word in enumerate(self._words) if _moves(word, fixes, step)]
            bounded.append((np.hstack((alone[:, fixes], loose_counts[:, moves])), fixed))
        return bounded


def _moves(word: Sequence[int], fixes: list[int], step: LatticeVector) -> bool:
    """Whether a step changes what the word's fixed letters are worth."""
    return sum(step[letter] for letter in word if letter in fixes) != 0


def _descend(
    points: Numbers, stages: list[_BoundedLevel], rng: Random
) -> Iterator[LatticeVector | None]:
    if not stages:
        yield points[abs(points).max(axis=1).argmin()].tolist()
        return
    stage = stages[0]
    first, counts = _multiples(points, stage)
    ends = np.cumsum(counts)
    for batch in _scattered(int(ends[-1]), points.dtype, rng):
        parents = np.searchsorted(ends, batch, "right")
        times = (first + counts - ends)[parents] + batch
        children = points[parents] + times[:, None] * stage.step
        values = np.sort(children[:, stage.fixed], axis=1)
        children = children[(values[:, 1:] != values[:, :-1]).all(axis=1)]
        yield None
        if len(children):
            yield from _descend(children, stages[1:], rng)


def _multiples(points: Numbers, stage: _BoundedLevel) -> tuple[Numbers, Numbers]:
    """Find each point's first multiple of the step that keeps it in bounds, and how many do."""
    values, steps = points @ stage.forms, stage.step @ stage.forms
    under, over = values - stage.lows, stage.highs - values
    back = (np.where(steps > 0, under, over) // abs(steps)).min(axis=1)
    forth = (np.where(steps > 0, over, under) // abs(steps)).min(axis=1)
    return -back, np.maximum(back + forth + 1, 0)


def _scattered(count: int, number_type: np.dtype[Any], rng: Random) -> Iterator[Numbers]:
    """Yield all numbers below `count`, in batches that are each spread over the whole range."""
    stride = 1
    if count > _BATCH:
        while math.gcd(stride := rng.randrange(count // 4, count), count) > 1:
            pass
    for start in range(0, count, _BATCH):
        batch = np.arange(min(_BATCH, count - start)).astype(number_type)
        yield (batch * stride + start * stride % count) % count
