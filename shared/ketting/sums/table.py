"""Tables, moves, and how far a table is from solved."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral

from ketting.errors import InvalidInput

Table = list[list[int]]
Rows = Sequence[Sequence[int]]
Move = tuple[int, int]

_SEQUENCES = list, tuple

MAX_SIDE = 200
MAX_SUM = 2**53 - 1


def copy_table(rows: Iterable[Iterable[int]]) -> Table:
    """A copy in plain lists, once it is known to be a rectangle of integers."""
    try:
        table = [list(row) for row in rows]
    except TypeError:
        raise InvalidInput("a table is a list of rows, each a list of integers") from None
    if not table or not table[0]:
        raise InvalidInput("the table is empty")
    for a, row in enumerate(table):
        if len(row) != len(table[0]):
            raise InvalidInput(
                f"the table is ragged: row {a} has length {len(row)} and row 0 {len(table[0])}"
            )
        for column, cell in enumerate(row):
            if not _is_integer(cell):
                raise InvalidInput(f"row {a}, column {column} of the table is not an integer")
    return [[int(cell) for cell in row] for row in table]


def check_limits(table: Rows) -> None:
    """Refuse a table that is too large for a room or a solver."""
    if max(len(table), len(table[0])) > MAX_SIDE:
        raise InvalidInput(
            f"the table is {len(table)}×{len(table[0])}, and the limit is {MAX_SIDE}×{MAX_SIDE}"
        )
    if sum(max(map(abs, row)) for row in table) > MAX_SUM:
        raise InvalidInput(f"the numbers are too large: a column's sum could pass ±{MAX_SUM}")


def check_move(move: object, height: int) -> Move:
    row, places = move if isinstance(move, _SEQUENCES) and len(move) == 2 else (None, None)
    if type(row) is not int or type(places) is not int:  # seldom, and an answer has many moves
        if not (_is_integer(row) and _is_integer(places)):
            raise InvalidInput("a move is two integers: a row, and the places to rotate it left")
        row, places = int(row), int(places)  # type: ignore[arg-type]
    if not 0 <= row < height:
        raise InvalidInput(f"there is no row {row}: the rows are 0 to {height - 1}")
    return row, places


def _is_integer(value: object) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def rotated(row: Sequence[int], places: int) -> list[int]:
    """The row, rotated to the left.

    >>> rotated([4, 5, 6], 1), rotated([4, 5, 6], -1)
    ([5, 6, 4], [6, 4, 5])
    """
    places %= len(row)
    return [*row[places:], *row[:places]]


def net_shifts(table: Rows, moves: Iterable[Sequence[int]]) -> list[int]:
    """How far each row has turned after all the moves."""
    shifts = [0] * len(table)
    for row, places in moves:
        shifts[row] = (shifts[row] + places) % len(table[0])
    return shifts


def moves_for(shifts: Iterable[int]) -> list[list[int]]:
    """One move for each row that has to turn, in the form of an answer."""
    return [[row, places] for row, places in enumerate(shifts) if places]


def after_moves(table: Rows, moves: Iterable[Sequence[int]]) -> Table:
    """A new table with the moves made.

    >>> after_moves([[1, 2, 3], [4, 5, 6]], [(1, 2)])
    [[1, 2, 3], [6, 4, 5]]
    """
    return list(map(rotated, table, net_shifts(table, moves)))


def column_sums(table: Rows) -> list[int]:
    return [sum(column) for column in zip(*table, strict=True)]


def imbalance(table: Rows) -> int:
    """The squared error times the width: an integer, so that it compares exactly."""
    sums = column_sums(table)
    return len(sums) * sum(s * s for s in sums) - sum(sums) ** 2


def error(table: Rows) -> float:
    """The distance of the column sums from their mean.

    >>> error([[1, 3], [1, 3]]), error([[1, 3], [3, 1]])
    (2.8284271247461903, 0.0)
    """
    return math.sqrt(imbalance(table) / len(table[0]))
