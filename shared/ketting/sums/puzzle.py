"""The sum puzzle as a room shows and judges it."""

from typing import ClassVar

import msgspec

from ketting.errors import InvalidInput
from ketting.sums.search import small_solution
from ketting.sums.table import (
    Table,
    after_moves,
    check_limits,
    check_move,
    copy_table,
    error,
    moves_for,
    net_shifts,
)

MAX_MOVES = 10_000


class SumsPuzzle(msgspec.Struct, frozen=True, tag_field="kind", tag="sums"):
    """Rotate the rows until all columns have the same sum.

    >>> puzzle = SumsPuzzle([[1, 2], [1, 2]])
    >>> puzzle.miss([[1, 1]]), puzzle.canonical([[1, 5], [0, 2]])
    (0.0, [[1, 1]])
    """

    table: Table

    attempts: ClassVar[int | None] = None

    def canonical(self, answer: object) -> list[list[int]]:
        """The same answer with at most one move a row."""
        if not isinstance(answer, list | tuple):
            raise InvalidInput("the answer must be a list of moves, such as [[1, 2], [2, 1]]")
        if len(answer) > MAX_MOVES:
            raise InvalidInput(f"the answer has {len(answer)} moves, and the limit is {MAX_MOVES}")
        moves = (check_move(move, len(self.table)) for move in answer)
        return moves_for(net_shifts(self.table, moves))

    def miss(self, answer: object) -> float:
        """The error that the moves leave."""
        return error(after_moves(self.table, self.canonical(answer)))

    def check(self) -> None:
        """Refuse a puzzle that breaks the rules or the limits."""
        check_limits(copy_table(self.table))

    def known_solution(self) -> list[list[int]] | None:
        """A solution, if one can be had at once."""
        shifts = small_solution(self.table)
        return None if shifts is None else moves_for(shifts)
