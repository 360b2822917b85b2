import math
import tracemalloc
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting.puzzles import SumsPuzzle
from ketting.sums import SomPuzzelGulzig
from ketting.sums.generate import planted
from ketting.sums.table import error, imbalance, net_shifts, rotated
from ketting_client.solvers.sums import exact, meet_in_middle
from ketting_client.solvers.sums.solver import solve_table
from ketting_client.solvers.sums.tabu import Neighbourhood
from tests.client.solvers.clocks import after, never
from tests.shared.sums.tables import least_imbalance, tables

huge_cells = st.builds(lambda a, b: a * 2**48 + b, st.integers(-2, 2), st.integers(0, 2))


def random_table(side, seed):
    """Its total divides evenly, so only a search can tell that it has no solution."""
    rng = Random(seed)
    table = [[rng.randint(1, 99) for _ in range(side)] for _ in range(side)]
    table[0][0] -= sum(map(sum, table)) % side
    return table


@given(tables() | tables(huge_cells))
def test_a_small_table_is_solved_or_proved_impossible_with_the_least_error(table):
    outcome = solve_table(table, never(), Random(0))
    least = least_imbalance(table)
    assert outcome.impossible == (least > 0)
    assert outcome.error == SumsPuzzle(table).miss(outcome.moves)
    assert outcome.error == pytest.approx(math.sqrt(least / len(table[0])))


@given(tables(height=6) | tables(huge_cells, height=6))
def test_the_fast_greedy_is_the_exercises(table):
    assert Neighbourhood(table).greedy() == net_shifts(table, SomPuzzelGulzig(table).solve())


@pytest.mark.parametrize("overhead", [0, 1, 5000])
def test_folding_loses_no_solution(monkeypatch, overhead):
    # Small tables fold only when a search costs little to set up.
    monkeypatch.setattr(exact, "_OVERHEAD", overhead)
    rng = Random(overhead)
    for width, highest in product((4, 6, 8, 9, 12), (2, 3, 9)):
        table, _ = planted(4, width, highest, rng)
        if rng.random() < 0.5:
            table.append([1, 2] * (width // 2) if width % 2 == 0 else [5] * width)
        found = next(filter(None, exact.search(table, rng)), None)
        if found:
            assert imbalance(list(map(rotated, table, found))) == 0
        else:
            assert least_imbalance(table) > 0


@pytest.mark.parametrize("scale", [1, 2**20, 0x9E3779B97F4A7C15])
def test_matching_finds_every_zero_sum_when_memory_is_tight(monkeypatch, scale):
    for limit, size in {"_LONGEST_LIST": 4, "_USUAL_BATCH": 2, "_LARGEST_BATCH": 4}.items():
        monkeypatch.setattr(meet_in_middle, limit, size)
    rng = Random(scale)
    lists = [[rng.randint(-3, 3) for _ in range(size)] for size in (3, 4, 1, 4, 3, 2, 3)]
    hashes = [np.array([x * scale % 2**64 for x in each], np.uint64) for each in lists]
    choices = product(*(range(len(each)) for each in lists))
    expected = [list(picks) for picks in choices if not sum(map(list.__getitem__, lists, picks))]
    assert sorted(filter(None, meet_in_middle.zero_sums(hashes))) == expected != []


@pytest.mark.parametrize(
    ("height", "width"), [(10, 10), (11, 11), (12, 12), (15, 15), (16, 16), (3, 97), (40, 4)]
)
def test_planted_tables_are_solved(height, width):
    table, _ = planted(height, width, 99, Random(0))
    assert SumsPuzzle(table).miss(solve_table(table, never(), Random(0)).moves) == 0


def test_thirteen_by_thirteen_takes_little_memory():
    table, _ = planted(13, 13, 99, Random(0))
    tracemalloc.start()
    try:
        assert solve_table(table, never(), Random(0)).error == 0
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_no_solution_is_claimed_only_after_the_whole_search():
    table = random_table(11, seed=0)
    assert not solve_table(table, after(20), Random(0)).impossible
    assert not any(exact.search(table, Random(0)))


def test_beyond_reach_it_improves_on_greedy_and_tells_so():
    table, told = random_table(23, seed=0), []
    greedy = SumsPuzzle(table).miss(SomPuzzelGulzig(table).solve())
    assert solve_table(table, after(0), Random(0)).error == greedy < error(table)
    outcome = solve_table(table, after(80), Random(0), told.append)
    assert not outcome.impossible
    assert told == sorted(told, reverse=True)
    assert told[0] == greedy > told[-1] == outcome.error
