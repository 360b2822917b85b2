"""Pick one number from each list so that they add up to zero, modulo 2⁶⁴.

This is a meet in the middle in little memory, after Schroeppel and Shamir. The lists are merged
into four. Each half of the search is then all sums of two lists, and those are made and compared
one residue at a time. The work stays the square root of the number of choices.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indices = NDArray[np.intp]

# These three bound the memory, and the time between two yields.
_LONGEST_LIST = 1 << 17
_USUAL_BATCH = 1 << 15
_LARGEST_BATCH = 1 << 19


def zero_sums(lists: Sequence[Hashes]) -> Iterator[list[int] | None]:
    """Yield every choice that adds up to zero, as an index into each list.

    In between it yields None, so that the caller can watch the time.
    """
    # Once it has freed a large block, glibc keeps smaller ones instead of fetching fresh pages
    # for each batch. That halves the time.
    np.empty(_LARGEST_BATCH * 16, np.uint8)
    quarters = [_Merged() for _ in range(4)]
    spare = []
    for row, hashes in enumerate(lists):
        shortest = min(quarters, key=lambda quarter: len(quarter.sums))
        if len(shortest.sums) * len(hashes) <= _LONGEST_LIST:
            shortest.add(row, hashes)
        else:
            spare.append(row)
    a, c, b, d = quarters
    # Making a batch takes a pass over a whole list, so smaller batches than that gain nothing.
    batch = max(_USUAL_BATCH, 2 * len(a.sums))
    residues = 1 << (len(a.sums) * len(b.sums) // batch).bit_length()
    left = _Pairs(a.sums, b.sums, residues)

    for picks in product(*(range(len(lists[row])) for row in spare)):
        chosen = dict(zip(spare, picks, strict=True))
        offset = np.uint64(sum(int(lists[row][pick]) for row, pick in chosen.items()) % 2**64)
        right = _Pairs(-(c.sums + offset), -d.sums, residues)
        for residue in range(residues):
            for match in _matches(left, right, residue):
                if match is None:
                    yield None
                    continue
                for quarter, index in zip((a, b, c, d), match, strict=True):
                    chosen |= quarter.picks(index)
                yield [chosen[row] for row in range(len(lists))]


class _Merged:
    """All sums of one number from each of some lists."""

    def __init__(self) -> None:
        self.sums: Hashes = np.zeros(1, np.uint64)
        self._lengths: dict[int, int] = {}

    def add(self, row: int, hashes: Hashes) -> None:
        self.sums = (hashes[:, None] + self.sums).ravel()
        self._lengths[row] = len(hashes)

    def picks(self, index: int) -> dict[int, int]:
        """Return what each list gave to the sum at `index`."""
        picks = {}
        for row, length in self._lengths.items():
            index, picks[row] = divmod(index, length)
        return picks


class _Pairs:
    """The sums of a number from `first` and one from `second`, by their lowest bits."""

    def __init__(self, first: Hashes, second: Hashes, residues: int) -> None:
        self._mask = residues - 1
        self._first = first
        self._first_residues = first.view(np.int64) & self._mask
        second_residues = second.view(np.int64) & self._mask
        self._order = np.argsort(second_residues)
        self._second = second[self._order]
        self._counts = np.bincount(second_residues, minlength=residues)
        self._starts = np.cumsum(self._counts) - self._counts

    def batches(self, residue: int) -> Iterator[tuple[Hashes, Indices, Indices]]:
        """Yield the sums with this residue and their terms' places, in one batch if they fit."""
        wanted = (residue - self._first_residues) & self._mask
        counts = self._counts[wanted]
        ends = np.cumsum(counts)
        gaps = self._starts[wanted] - (ends - counts)
        begin = done = 0
        while done < ends[-1]:
            end = int(np.searchsorted(ends, done + _LARGEST_BATCH, "right"))
            firsts = np.repeat(np.arange(begin, end), counts[begin:end])
            seconds = gaps[firsts] + np.arange(done, ends[end - 1])
            yield self._first[firsts] + self._second[seconds], firsts, seconds
            begin, done = end, int(ends[end - 1])

    def terms(self, first: int, second: int) -> tuple[int, int]:
        """Return the indices into the two lists, for places from a batch."""
        return int(first), int(self._order[second])


def _matches(left: _Pairs, right: _Pairs, residue: int) -> Iterator[tuple[int, ...] | None]:
    for ours, a, b in left.batches(residue):
        for theirs, c, d in right.batches(residue):
            for i, j in _equal(ours, theirs):
                yield *left.terms(a[i], b[i]), *right.terms(c[j], d[j])
            yield None
    yield None


def _equal(ours: Hashes, theirs: Hashes) -> Iterator[tuple[int, int]]:
    """Find the places of equal numbers. Sieving first is several times faster than sorting."""
    likely_theirs = _sieve(theirs, ours, skip=0)
    likely_ours = _sieve(ours, theirs[likely_theirs], skip=16)
    likely_theirs = likely_theirs[_sieve(theirs[likely_theirs], ours[likely_ours], skip=24)]
    places = defaultdict(list)
    for j, number in zip(likely_theirs.tolist(), theirs[likely_theirs].tolist(), strict=True):
        places[number].append(j)
    for i, number in zip(likely_ours.tolist(), ours[likely_ours].tolist(), strict=True):
        for j in places.get(number, ()):
            yield i, j


def _sieve(numbers: Hashes, known: Hashes, skip: int) -> Indices:
    """Find the numbers that share some bits, `skip` from the top, with a known one."""
    bits = (len(numbers) + len(known)).bit_length() + 3
    shift, mask = 64 - skip - bits, (1 << bits) - 1
    seen = np.zeros(1 << bits, np.bool_)
    seen[(known.view(np.int64) >> shift) & mask] = True
    return np.flatnonzero(seen.take((numbers.view(np.int64) >> shift) & mask))
