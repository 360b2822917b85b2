"""Fresh tables with a planted solution. Few tables of random numbers have one."""

from random import Random
from typing import NamedTuple

from ketting.sums.puzzle import SumsPuzzle
from ketting.sums.search import play_greedily
from ketting.sums.table import Table, copy_table, imbalance, moves_for, rotated


class _SumsLevel(NamedTuple):
    sides: tuple[int, ...]
    highest: int
    beats_greedy: bool


_LEVELS = {
    "easy": _SumsLevel((3,), 9, beats_greedy=False),
    "medium": _SumsLevel((4,), 9, beats_greedy=True),
    "hard": _SumsLevel((5, 6), 9, beats_greedy=True),
    # Prime widths, because a composite one folds into a smaller puzzle.
    "bot": _SumsLevel((11, 13), 99, beats_greedy=True),
}


def generate_sums(level: str, rng: Random) -> tuple[SumsPuzzle, list[list[int]]]:
    sides, highest, beats_greedy = _LEVELS[level]
    side = rng.choice(sides)
    while True:
        table, solution = planted(side, side, highest, rng)
        best = copy_table(table)
        if beats_greedy:
            play_greedily(best)
        if imbalance(best):
            return SumsPuzzle(table), solution


def planted(height: int, width: int, highest: int, rng: Random) -> tuple[Table, list[list[int]]]:
    """A table of numbers from 1 to `highest`, and moves that solve it."""
    # A sum near the middle leaves the most columns to choose from.
    target = height * (highest + 1) // 2 + rng.randint(-(highest // 3), highest // 3)
    columns = [_column(height, highest, target, rng) for _ in range(width)]
    shifts = [0, *(rng.randrange(width) for _ in range(height - 1))]
    rows = zip(*columns, strict=True)
    table = [rotated(row, -places) for row, places in zip(rows, shifts, strict=True)]
    return table, moves_for(shifts)


def _column(height: int, highest: int, target: int, rng: Random) -> list[int]:
    """Draw a column with this sum. All are equally likely, so no row stands out as the fix-up."""
    while True:
        cells = [rng.randint(1, highest) for _ in range(height - 1)]
        if 1 <= (last := target - sum(cells)) <= highest:
            return [*cells, last]
