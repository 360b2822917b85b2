"""Searches that need nothing but Python: random, greedy, and exact for small tables."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import mul, sub

from ketting.sums.table import Move, Rows, Table, column_sums, imbalance, rotated

NO_MOVE: Move = (0, 0)


def best_move(table: Rows) -> Move:
    """The move that lowers the error most: on a tie the first, and `NO_MOVE` if none does."""
    sums = column_sums(table)
    best, best_gain = NO_MOVE, 0
    for a, row in enumerate(table):
        # A rotation changes ΣS² only through the row's product with the other rows' sums.
        others = list(map(sub, sums, row))
        now = _dot(others, row)
        for places in range(1, len(row)):
            if (gain := now - _dot(others, rotated(row, places))) > best_gain:
                best, best_gain = (a, places), gain
    return best


def play_greedily(table: Table) -> list[Move]:
    """Make the best move, in place, until none helps."""
    moves = []
    while (move := best_move(table)) != NO_MOVE:
        a, places = move
        table[a] = rotated(table[a], places)
        moves.append(move)
    return moves


def try_at_random(
    table: Table, tries: int, randint: Callable[[int, int], int]
) -> Iterator[Move | None]:
    """Try random moves in place. Each try yields its move if that helped and was kept."""
    lowest = imbalance(table)
    for _ in range(tries):
        # The exercise stops at an error of 0.1, and the smallest one above zero is √½.
        if lowest == 0:
            return
        a = randint(0, len(table) - 1)
        places = randint(1, len(table[0]) - 1)
        before, table[a] = table[a], rotated(table[a], places)
        if (now := imbalance(table)) < lowest:
            lowest = now
            yield a, places
        else:
            table[a] = before
            yield None


def small_solution(table: Rows) -> list[int] | None:
    """Shifts that solve a table of up to about 7×7. None also when it is larger."""
    width, half = len(table[0]), (len(table) + 1) // 2
    target, rest = divmod(sum(map(sum, table)), width)
    if rest or not _is_small(table):
        return None
    wanted = [target - cell for cell in table[0]]
    upper = {tuple(sums): shifts for shifts, sums in _all_sums(table[1:half], width)}
    for shifts, sums in _all_sums(table[half:], width):
        if (match := upper.get(tuple(map(sub, wanted, sums)))) is not None:
            return [0, *match, *shifts]
    return None


def has_solution(table: Rows) -> bool | None:
    """Whether the table can be solved, or None where a short search can't tell.

    >>> has_solution([[1, 2], [1, 2]]), has_solution([[1, 5], [1, 3]])
    (True, False)
    """
    spreads = [max(row) - min(row) for row in table]
    # The other rows can't make up for a row that is more uneven than all of them together.
    if sum(map(sum, table)) % len(table[0]) or 2 * max(spreads) > sum(spreads):
        return False
    if _is_small(table):
        return small_solution(table) is not None
    return True if imbalance(table) == 0 else None


def _is_small(table: Rows) -> bool:
    height, width = len(table), len(table[0])
    return bool(width ** (height // 2) * height * width <= 20_000)


def _all_sums(rows: Rows, width: int) -> Iterator[tuple[Sequence[int], list[int]]]:
    for shifts in product(range(width), repeat=len(rows)):
        yield shifts, column_sums([[0] * width, *map(rotated, rows, shifts)])


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    total: int = sum(map(mul, left, right))
    return total
