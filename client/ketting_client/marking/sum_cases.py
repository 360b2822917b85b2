"""The cases of the exercise `sompuzzel`.

Students compare errors as floats, and two equal errors can then differ in their last digit. So
outside the exercise's own example, a tie only decides a case where every formula ties too.
The exercise doesn't speak of a single column, or of a shift outside 0 to N - 1, so no case asks.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random

from ketting import sums
from ketting.sums.search import play_greedily
from ketting.sums.table import Move, Table, after_moves, column_sums, imbalance
from ketting_client.marking.exercise import Case, Exercise, Part, worked_out

_EXAMPLE = "the exercise's example"
_SEEDED = "another table"
_APART = "two puzzles don't share anything"
_NINE = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
_SOLVED = [[1, 2, 3], [6, 4, 5], [8, 9, 7]]
_TALL = [[4, 9], [3, 6], [8, 2], [2, 3], [1, 8], [8, 10], [6, 4], [3, 9], [6, 2]]
_SHAPES = ((3, 5), (5, 3), (4, 4), (5, 6))


def exercise() -> Exercise:
    rng = Random(1990)
    return (
        Part("SomPuzzel", tuple(_plain(rng))),
        Part("SomPuzzelRandom", tuple(_random(rng)), may_lack_str=True),
        Part("SomPuzzelGulzig", tuple(_greedy(rng)), may_lack_str=True),
    )


def _case(about: str, *lines: str, blames: str | None = None) -> Case:
    return Case(about, worked_out(lines, vars(sums)), blames)


def _plain(rng: Random) -> Iterator[Case]:
    def shown(about: str, table: Table, *moves: Move) -> Case:
        lines = (f"p = SomPuzzel({table})", *(f"p << {move}" for move in moves), "str(p)")
        return _case(about, *lines, blames="__lshift__" if moves else "__str__")

    def error(about: str, table: Table) -> Case:
        return _case(about, f"SomPuzzel({table}).fout()", blames="fout")

    nine = f"p = SomPuzzel({_NINE})"
    yield shown(_EXAMPLE, _NINE)
    yield error(_EXAMPLE, _NINE)
    yield shown(_EXAMPLE, _NINE, (1, 2), (2, 1))
    yield error("a solved table has no error", _SOLVED)
    yield error("the mean can be a fraction", [[1, 2, 3], [4, 5, 7]])
    yield shown("a shift of 0 changes nothing", _NINE, (0, 0))
    yield shown("moves add up", [[1, 2, 3, 4, 5], [-6, 70, 8, 8, 0]], (0, 1), (1, 4), (0, 2))
    yield _case("<< returns None", nine, "(p << (1, 2)) is None", "str(p)", blames="__lshift__")
    errors = ("p.fout()", "p << (1, 2)", "p.fout()", "p << (2, 1)", "p.fout()", "str(p)")
    yield _case("fout() follows the moves, and changes nothing", nine, *errors, blames="fout")
    other = ("q = SomPuzzel([[1, 2], [3, 5]])", "p << (0, 1)", "str(q)", "str(p)")
    yield _case(_APART, nine, *other, blames="__init__")
    given = (f"tabel = {_NINE}", "p = SomPuzzel(tabel)", "p << (1, 2)", "str(p)", "str(tabel)")
    yield _case("the caller's lists stay as they are", *given, blames="__init__")
    for height, width in _SHAPES[:2]:
        table = _table(rng, height, width)
        yield error(_SEEDED, table)
        yield shown(_SEEDED, table, *((a, rng.randint(1, width - 1)) for a in range(height)))


def _random(rng: Random) -> Iterator[Case]:
    def solved(about: str, table: Table, tries: int, seed: int, *then: str) -> Case:
        start = ("import random", f"random.seed({seed})", f"p = SomPuzzelRandom({table}, {tries})")
        return _case(about, *start, "p.solve()", *then)

    # The next number shows whether exactly the right ones were drawn.
    draw = "random.randint(0, 10**9)"
    yield solved(_EXAMPLE, _TALL, 100, 200, "str(p)")
    yield solved("it stops drawing once the table is solved", [[1, 3], [2, 2], [5, 7]], 30, 0, draw)
    yield solved("a solved table needs no try", _SOLVED, 10, 1, draw)
    yield solved("Z can be 0", _NINE, 0, 1, draw)
    yield solved("a try that is undone counts too", [[1, 2], [4, 4]], 7, 2, draw)
    yield solved("an equal error is no better", [[1, 9], [3, 3], [2, 8], [5, 5]], 12, 3, "str(p)")
    yield solved("it makes no more than Z tries", [[1, 9]] * 8, 3, 4, draw)
    yield solved("it goes on from where it was", [[1, 9]] * 8, 2, 5, "str(p)", draw)
    other = f"SomPuzzelRandom({_TALL}, 20).solve()"
    yield solved(_APART, [[1, 5], [2, 7], [3, 4]], 10, 6, other)
    for seed, shape in enumerate(_SHAPES):
        table = _fitting(rng, shape, partial(tries_are_clear, tries=40, seed=seed))
        yield solved(_SEEDED, table, 40, seed, "str(p)")


def _greedy(rng: Random) -> Iterator[Case]:
    def on(about: str, table: Table, *lines: str) -> Case:
        return _case(about, f"p = SomPuzzelGulzig({table})", *lines)

    best, solve = "p.beste_zet()", "p.solve()"
    yield on(_EXAMPLE, _NINE, best)
    yield on(_EXAMPLE, _NINE, solve, "str(p)")
    yield on("a solved table has no best move", _SOLVED, best, solve)
    yield on("an equal error is no better", [[1, 4], [3, 3], [2, 2]], best, solve)
    yield on("a tie goes to the lowest row", [[2, 2], [1, 5], [3, 7], [2, 6]], best)
    yield on("a tie goes to the smallest shift", [[1, 5, 1, 5], [1, 9, 2, 6], [0, 8, 5, 7]], best)
    yield on(
        "in a tie, the row comes before the shift",
        [[4, 5, 1], [2, 2, 5], [5, 2, 1], [5, 3, 1]],
        best,
    )
    yield on(
        "the smallest gain counts", [[3, 55, 28], [23, 10, 9], [5, 14, 42], [39, 25, 20]], best
    )
    table = _fitting(rng, (3, 4), steps_are_clear)
    yield on("beste_zet() changes nothing", table, best, "str(p)", best, solve)
    yield on(_APART, [[1, 5], [2, 7], [3, 4]], solve, f"SomPuzzelGulzig({_TALL}).solve()")
    for shape in _SHAPES:
        yield on(_SEEDED, _fitting(rng, shape, steps_are_clear), solve, "str(p)", best)


def _table(rng: Random, height: int, width: int) -> Table:
    return [[rng.randint(-5, 20) for _ in range(width)] for _ in range(height)]


def _fitting(rng: Random, shape: tuple[int, int], is_clear: Callable[[Table], bool]) -> Table:
    """Draw a table that takes several moves, none of which hangs on rounding."""
    while True:
        table = _table(rng, *shape)
        if len(play_greedily([*table])) > 1 and is_clear(table):
            return table


def tries_are_clear(table: Table, tries: int, seed: int) -> bool:
    """Tell whether rounding can change nothing in the random search."""
    rng = Random(seed)
    for _ in range(tries):
        move = rng.randint(0, len(table) - 1), rng.randint(1, len(table[0]) - 1)
        if not (table := _clear_best([table, after_moves(table, [move])])):
            return False
    return True


def steps_are_clear(table: Table) -> bool:
    """Tell whether rounding can change nothing in the greedy search."""
    moves = [(a, b) for a in range(len(table)) for b in range(len(table[0]))]
    while (best := _clear_best(after_moves(table, [move]) for move in moves)) not in ([], table):
        table = best
    return bool(best)


def _clear_best(tables: Iterable[Table]) -> Table:
    """Give the first with the lowest error, or [] if floats might see another as lower.

    Any formula gives the same float for the same column sums, and for two that changed places.
    """
    best, *rest = sorted(tables, key=imbalance)
    tied = (column_sums(each) for each in rest if imbalance(each) == imbalance(best))
    return best if len(best[0]) == 2 or all(each == column_sums(best) for each in tied) else []
