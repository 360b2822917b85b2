"""What some words and their totals say about the letters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.basis import Words
from ketting_client.solvers.letters.lattice import Lattice, LatticeVector
from ketting_client.solvers.letters.lattice_search import LatticeSearch


class OutOfTime(Exception):
    """The search was stopped before it had found or ruled out a solution."""


@dataclass(frozen=True)
class Clues:
    """Words that some distinct integers, of whatever size, give their totals."""

    _letters: str = ""
    _words: Words = ()
    _totals: Sequence[int] = ()
    _lattice: Lattice = field(default_factory=lambda: Lattice([], []))

    def adding(self, word: str, total: int) -> "Clues | None":
        """Add one more clue, or return None if no distinct integers fit them all."""
        letters, terms, wider = self._extended(word)
        lattice = wider.where(terms, total)
        if lattice is None or lattice.equal_pair():
            return None
        return Clues(letters, (*self._words, terms), (*self._totals, total), lattice)

    def why_refused(self, word: str, total: int) -> str:
        """Say why `adding` refused this word."""
        letters, terms, lattice = self._extended(word)
        base, step = lattice.reach(terms)
        if not step:
            return f"the words before it make it worth {base}, not {total}"
        # No integers give this total, but fractions do, and scaling by `step` makes those whole.
        # If two letters are equal even then, that is the more helpful reason to give.
        scaled = lattice._replace(origin=[x * step for x in lattice.origin])
        narrowed = scaled.where(terms, total * step)
        if pair := narrowed and narrowed.equal_pair():
            first, second = sorted(letters[at] for at in pair)
            return f"a total of {total} would force {first} = {second}"
        offset = f"{base % step} more than " if base % step else ""
        return f"it can only be {offset}a multiple of {step}, and {total} is not"

    def any_values(self, rng: Random) -> dict[str, int]:
        return self._named(self._search.anywhere(rng))

    def values(self, low: int, high: int, deadline: Deadline, rng: Random) -> dict[str, int] | None:
        """Find distinct values in the range for the words' letters, or None if there are none."""
        if high - low + 1 < len(self._letters):
            return None
        for point in self._search.within(low, high, rng):
            if point is not None:
                return self._named(point)
            if deadline.passed():
                raise OutOfTime
        return None

    @cached_property
    def _search(self) -> LatticeSearch:
        return LatticeSearch(self._lattice, self._words, self._totals)

    def _extended(self, word: str) -> tuple[str, list[int], Lattice]:
        """Add a word's letters, and return them with the word's coordinates and the new lattice."""
        letters = "".join(dict.fromkeys(self._letters + word))
        terms = [letters.index(letter) for letter in word]
        return letters, terms, self._lattice.widened(len(letters) - len(self._letters))

    def _named(self, point: LatticeVector) -> dict[str, int]:
        return dict(sorted(zip(self._letters, point, strict=True)))
