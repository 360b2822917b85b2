"""The course exercise's classes, under their Dutch names."""

import random
from collections.abc import Iterable

from ketting.sums.search import NO_MOVE, best_move, play_greedily, try_at_random
from ketting.sums.table import Move, check_move, copy_table, error, rotated


class SomPuzzel:
    """A table whose rows rotate.

    >>> puzzel = SomPuzzel([[1, 2, 3], [4, 5, 6], [7, 8, 9]])
    >>> puzzel << (1, 2)
    >>> puzzel << (2, 1)
    >>> print(puzzel, puzzel.fout())
    [[1, 2, 3], [6, 4, 5], [8, 9, 7]] 0.0
    """

    def __init__(self, table: Iterable[Iterable[int]]) -> None:
        self._table = copy_table(table)

    def __str__(self) -> str:
        return str(self._table)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def __lshift__(self, move: Move) -> None:
        """For the move (a, b), rotate row a by b places to the left."""
        row, places = check_move(move, len(self._table))
        self._table[row] = rotated(self._table[row], places)

    def fout(self) -> float:
        """The error, which is 0 when all columns have the same sum."""
        return error(self._table)


class SomPuzzelRandom(SomPuzzel):
    """Solves by at most `Z` tries, drawn from the global `random`."""

    def __init__(self, table: Iterable[Iterable[int]], Z: int) -> None:
        super().__init__(table)
        self._tries = Z

    def solve(self) -> list[Move]:
        """Keep every try that lowers the error, and return those moves."""
        return [move for move in try_at_random(self._table, self._tries, random.randint) if move]


class SomPuzzelGulzig(SomPuzzel):
    """Solves by always making the move that helps most.

    >>> SomPuzzelGulzig([[1, 2, 3], [4, 5, 6], [7, 8, 9]]).solve()
    [(0, 1), (1, 2), (0, 0)]
    """

    def beste_zet(self) -> Move:
        """The move that leaves the smallest error, or (0, 0) if none lowers it."""
        return best_move(self._table)

    def solve(self) -> list[Move]:
        """Make the best move while there is one, and return the moves, closed by (0, 0)."""
        return [*play_greedily(self._table), NO_MOVE]
