"""The order in which to choose letters: a triangular basis for a lattice."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ketting_client.solvers.letters.lattice import LatticeVector, nearest, plus, split

Words = Sequence[Sequence[int]]
"""Each word as the coordinates of its letters."""


class BasisLevel(NamedTuple):
    step: LatticeVector
    """What one more of this level's multiple adds to a point."""
    letter: int
    fixes: list[int]
    """The letters that no later level changes, `letter` among them."""


def triangular(basis: list[LatticeVector], words: Words) -> list[BasisLevel]:
    levels: list[BasisLevel] = []
    while basis:
        loose = _directions(basis)
        letter = _most_constraining(loose, words)
        _, step, basis = split(basis, [letter])
        levels.append(BasisLevel(step, letter, [at for at in loose if loose[at] == loose[letter]]))
    return [
        level._replace(step=reduced(level.step, levels[depth + 1 :]))
        for depth, level in enumerate(levels)
    ]


def _directions(basis: list[LatticeVector]) -> dict[int, tuple[int, ...]]:
    """Work out how each loose letter moves. Letters that move alike fix one another."""
    directions = {}
    for letter, column in enumerate(zip(*basis, strict=True)):
        if unit := math.gcd(*column):
            unit *= 1 if next(filter(None, column)) > 0 else -1
            directions[letter] = tuple(x // unit for x in column)
    return directions


def _most_constraining(loose: dict[int, tuple[int, ...]], words: Words) -> int:
    """Pick the letter that fixes the most others, or else nearly finishes the most words."""
    alike = Counter(loose.values())
    urgency = dict.fromkeys(alike, 0.0)
    for word in words:
        open_ = {loose[letter] for letter in word if letter in loose}
        for direction in open_:
            urgency[direction] += 0.5 ** len(open_)
    return max(loose, key=lambda at: (alike[loose[at]], urgency[loose[at]]))


def reduced(vector: LatticeVector, levels: Sequence[BasisLevel]) -> LatticeVector:
    """Take whole steps out of the vector, to keep its numbers small."""
    for step, letter, _ in levels:
        vector = plus(vector, -nearest(vector[letter], step[letter]), step)
    return vector
