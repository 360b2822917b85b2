"""The complete search for shifts that solve a table.

Give the columns random weights that sum to zero, and hash each rotation of a row to its weighted
sum. The hashes of a solution then add up to zero. So a solution is never missed, and the rare
choice that adds up by chance is caught by checking it.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from ketting.sums.table import Rows, imbalance, rotated
from ketting_client.solvers.sums.meet_in_middle import Hashes, zero_sums

Shifts = list[int]

# What it costs to set up a search, in sums compared.
_OVERHEAD = 5_000


def search(table: Rows, rng: Random) -> Iterator[Shifts | None]:
    """Yield any solution, and None while working. If it ends without one, there is none."""
    width = len(table[0])
    rows = _reduced(table)
    if sum(map(sum, rows)) % width:
        return
    # Turning all rows together changes nothing, so one row can stay.
    options = [range(1), *(range(_period(row)) for row in rows[1:])]
    for shifts in _candidates(np.array(rows, np.uint64), options, width, rng):
        solves = shifts is not None and not imbalance(list(map(rotated, rows, shifts)))
        yield shifts if solves else None


def _reduced(table: Rows) -> Rows:
    """Make the table with the same solutions and the smallest numbers."""
    rows = [[cell - low for cell in row] for row, low in zip(table, map(min, table), strict=True)]
    unit = math.gcd(*(cell for row in rows for cell in row)) or 1
    return [[cell // unit for cell in row] for row in rows]


def _period(row: Sequence[int]) -> int:
    """Count the row's different rotations."""
    return next(p for p in range(1, len(row) + 1) if not len(row) % p and rotated(row, p) == row)


def _candidates(
    rows: Hashes, options: Sequence[range], width: int, rng: Random
) -> Iterator[Shifts | None]:
    """Yield shifts modulo `width` that even out the table when folded to that many columns.

    A solution also solves every narrower fold. Those are far cheaper to solve, and each of their
    solutions leaves only a few shifts a row.
    """
    hashes = _hashes(rows, width, rng)
    choices = [shifts[:width] for shifts in options]
    budget = _cost(choices)
    fold = max((d for d in range(2, width) if width % d == 0), default=None)
    if fold:
        for folded in _candidates(rows, options, fold, rng):
            if folded is None:
                yield None
                continue
            left = [shifts[at::fold] for shifts, at in zip(choices, folded, strict=True)]
            budget -= _cost(left)
            if budget < 0:
                break  # The fold has too many solutions to be of help.
            yield from _among(hashes, left)
        else:
            return
    yield from _among(hashes, choices)


def _hashes(rows: Hashes, width: int, rng: Random) -> Hashes:
    """Hash each row at each shift. The weights repeat every `width` columns, to fold it."""
    weights = [rng.getrandbits(64) for _ in range(width - 1)]
    weights.append(-sum(weights) % 2**64)
    places = np.arange(rows.shape[1])[:, None] - np.arange(width)
    return rows @ np.array(weights, np.uint64)[places % width]


def _among(hashes: Hashes, choices: Sequence[range]) -> Iterator[Shifts | None]:
    lists = [row[c.start : c.stop : c.step] for row, c in zip(hashes, choices, strict=True)]
    for picks in zero_sums(lists):
        yield picks and [shifts[pick] for shifts, pick in zip(choices, picks, strict=True)]


def _cost(choices: Sequence[range]) -> int:
    return _OVERHEAD + math.isqrt(math.prod(map(len, choices)))
