"""All integer solutions of some linear equations, found by exact elimination."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

LatticeVector = list[int]


class Lattice(NamedTuple):
    """The points `origin` plus any whole multiples of the `basis` vectors."""

    origin: LatticeVector
    basis: list[LatticeVector]

    def widened(self, extra: int) -> "Lattice":
        """Add so many more coordinates, which take any value."""
        if not extra:
            return self
        old, new = [0] * len(self.origin), [0] * extra
        units = [[*old, *new[:at], 1, *new[at + 1 :]] for at in range(extra)]
        return Lattice(self.origin + new, units + [vector + new for vector in self.basis])

    def reach(self, terms: Sequence[int]) -> tuple[int, int]:
        """Return (base, step), where the sum of these coordinates takes values base + k·step."""
        step, _, _ = split(self.basis, terms)
        return _sum(self.origin, terms), step

    def where(self, terms: Sequence[int], total: int) -> "Lattice | None":
        """Keep the points whose coordinates at `terms` add up to `total`, if there are any."""
        step, mover, rest = split(self.basis, terms)
        short = total - _sum(self.origin, terms)
        if not step:
            return None if short else self
        if short % step:
            return None
        return Lattice(plus(self.origin, short // step, mover), rest)

    def equal_pair(self) -> tuple[int, int] | None:
        """Find two coordinates that are equal at every point.

        Without any, some point has all its coordinates distinct, because no lattice is covered
        by finitely many thinner ones.
        """
        columns = list(zip(self.origin, *self.basis, strict=True))
        if len(set(columns)) == len(columns):
            return None
        pairs = combinations(range(len(columns)), 2)
        return next((i, j) for i, j in pairs if columns[i] == columns[j])


def split(
    basis: Sequence[LatticeVector], terms: Sequence[int]
) -> tuple[int, LatticeVector, list[LatticeVector]]:
    """Rewrite a basis so that only one vector changes the sum at `terms`, by Euclid's algorithm.

    Returns what that vector adds (0 if there is none), the vector, and the others.
    """
    moving = [(_sum(vector, terms), vector) for vector in basis]
    rest = []
    while True:
        rest += [vector for step, vector in moving if not step]
        moving = sorted((pair for pair in moving if pair[0]), key=lambda pair: abs(pair[0]))
        if not moving:
            return 0, [], rest
        (step, mover), *others = moving
        if not others:
            return abs(step), mover if step > 0 else [-x for x in mover], rest
        moving = [(step, mover)]
        for other_step, other in others:
            times = nearest(other_step, step)
            moving.append((other_step - times * step, plus(other, -times, mover)))


def plus(vector: LatticeVector, times: int, other: LatticeVector) -> LatticeVector:
    return [x + times * y for x, y in zip(vector, other, strict=True)]


def nearest(numerator: int, denominator: int) -> int:
    """Divide, rounding to the nearest integer."""
    return (2 * numerator + denominator) // (2 * denominator)


def _sum(vector: LatticeVector, terms: Sequence[int]) -> int:
    return sum(map(vector.__getitem__, terms))
