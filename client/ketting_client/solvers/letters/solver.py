"""Solving a `letters` puzzle exactly."""

from collections.abc import Sequence
from random import Random

from ketting.puzzles import LettersPuzzle
from ketting.words.values import alphabet_of
from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.lattice import Lattice
from ketting_client.solvers.letters.repair import completed, repaired
from ketting_client.solvers.letters.search import Search

_EXACT_SHARE = 0.9
_LAST_REPAIRS = 20_000


class OutOfTime(Exception):
    """The search was stopped before it had found or ruled out a solution."""


class Clues:
    """Words with their totals, eliminated once and then searched in any range."""

    def __init__(self, words: Sequence[str], totals: Sequence[int]) -> None:
        self._alphabet = alphabet_of(words)
        spelled = [[self._alphabet.index(letter) for letter in word] for word in words]
        lattice: Lattice | None = Lattice.everything(len(self._alphabet))
        for terms, total in zip(spelled, totals, strict=True):
            lattice = lattice and lattice.where(terms, total)
        self._search = Search(lattice, spelled, totals) if lattice else None

    def any_values(self, rng: Random) -> dict[str, int] | None:
        """Distinct values of any size, or None if there are none."""
        point = self._search.anywhere(rng) if self._search else None
        return None if point is None else dict(zip(self._alphabet, point, strict=True))

    def values(self, low: int, high: int, deadline: Deadline, rng: Random) -> dict[str, int] | None:
        """Distinct values in the range for the words' letters, or None if there are none."""
        if self._search is None or high - low + 1 < len(self._alphabet):
            return None
        for point in self._search.within(low, high, rng):
            if point is not None:
                return dict(zip(self._alphabet, point, strict=True))
            if deadline.passed():
                raise OutOfTime
        return None


def best_values(puzzle: LettersPuzzle, deadline: Deadline, rng: Random) -> list[int]:
    """A solution, or else values with few wrong totals."""
    clues = Clues(puzzle.words, puzzle.totals)
    try:
        known = clues.values(puzzle.low, puzzle.high, deadline.part(_EXACT_SHARE), rng)
    except OutOfTime:
        known = None
    if known is None:
        return repaired(puzzle, _LAST_REPAIRS, deadline, rng)
    return list(completed(puzzle, known, rng).values())
