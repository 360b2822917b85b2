import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting import InvalidInput
from ketting.sums import SomPuzzel, SomPuzzelGulzig, SomPuzzelRandom
from ketting.sums.table import after_moves, imbalance
from tests.shared.sums.tables import tables
from tests.support.needs import vectors

VECTORS = vectors("sums")


@pytest.mark.parametrize("case", VECTORS["shift"])
def test_shift_vectors(case):
    puzzle = SomPuzzel(case["table"])
    assert (puzzle << tuple(case["move"])) is None
    assert str(puzzle) == str(case["after"])
    assert puzzle.fout() == pytest.approx(case["error"])


@pytest.mark.parametrize("case", VECTORS["greedy"])
def test_greedy_vectors(case):
    puzzle = SomPuzzelGulzig(case["table"])
    assert puzzle.beste_zet() == tuple(case["moves"][0])
    assert str(puzzle) == str(case["table"])
    assert puzzle.solve() == list(map(tuple, case["moves"]))
    assert str(puzzle) == str(case["after"])


@pytest.mark.parametrize("case", VECTORS["random"])
def test_random_vectors(case):
    puzzle = SomPuzzelRandom(case["table"], case["tries"])
    random.seed(case["seed"])
    assert puzzle.solve() == list(map(tuple, case["moves"]))
    assert str(puzzle) == str(case["after"])


def test_a_solved_table_draws_nothing():
    before = random.getstate()
    assert SomPuzzelRandom([[1, 2], [2, 1]], 10).solve() == []
    assert random.getstate() == before


@given(tables())
def test_the_best_move_is_the_first_of_the_lowest(table):
    moves = [(a, b) for a in range(len(table)) for b in range(len(table[0]))]
    best = min(moves, key=lambda move: imbalance(after_moves(table, [move])))
    assert SomPuzzelGulzig(table).beste_zet() == best


@given(st.integers())
def test_any_shift_works_and_leaves_the_callers_lists_alone(places):
    row = [1, 2, 3]
    puzzle = SomPuzzel([row, row])
    puzzle << (1, places)
    assert str(puzzle) == str([[1, 2, 3], [row[(at + places) % 3] for at in range(3)]])
    assert row == [1, 2, 3]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([[1, 2], [3, 4], [5]], "ragged: row 2 has length 1"),
        ([], "empty"),
        ([[]], "empty"),
        ([1, 2], "list of rows"),
        ([[1, 2.5]], "row 0, column 1"),
        ([[True]], "not an integer"),
    ],
)
def test_a_bad_table_is_named(table, cause):
    with pytest.raises(InvalidInput, match=cause):
        SomPuzzel(table)


@pytest.mark.parametrize("row", [-1, 2])
def test_a_missing_row_is_named(row):
    with pytest.raises(InvalidInput, match=f"no row {row}"):
        SomPuzzel([[1, 2], [3, 4]]) << (row, 1)
