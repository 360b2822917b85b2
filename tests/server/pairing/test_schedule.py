from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting_server.pairing.schedule import board_turn, make_schedule, usual_rounds


def tables_of(schedule):
    return [table for tables in schedule for table in tables]


def spread(counts):
    counts = list(counts)
    return max(counts) - min(counts)


def meetings(schedule, entrants):
    met = Counter(pair for table in tables_of(schedule) for pair in permutations(table, 2))
    return [met[pair] for pair in combinations(range(entrants), 2)]


def check_fair(schedule, entrants, seats):
    games = Counter()
    for tables in schedule:
        playing = [entrant for table in tables for entrant in table]
        assert {len(table) for table in tables} == {seats}
        assert len(set(playing)) == len(playing) > entrants - seats
        assert set(playing) <= set(range(entrants))
        games.update(playing)
        assert spread(games[entrant] for entrant in range(entrants)) <= 1
    sat = Counter(place for table in tables_of(schedule) for place in enumerate(table))
    for entrant in range(entrants):
        assert spread(sat[seat, entrant] for seat in range(seats)) <= 1


@pytest.mark.parametrize("entrants", [2, 3, 4, 11, 12, 99, 100])
def test_two_seats_play_a_round_robin_in_both_orders(entrants):
    schedule = make_schedule(entrants, 2, usual_rounds(entrants, 2), Random(0))
    assert sorted(tables_of(schedule)) == list(permutations(range(entrants), 2))
    assert set(meetings(schedule[: len(schedule) // 2], entrants)) == {1}


def test_two_seats_are_fair_for_any_number_of_rounds():
    for entrants in range(2, 14):
        for rounds in range(1, 3 * entrants):
            schedule = make_schedule(entrants, 2, rounds, Random(0))
            assert len(schedule) == rounds
            check_fair(schedule, entrants, 2)
            assert spread(meetings(schedule, entrants)) <= 1


@given(st.integers(2, 20), st.integers(3, 9), st.integers(1, 10), st.integers(0, 99))
def test_larger_tables_share_byes_and_seats_fairly(entrants, seats, rounds, seed):
    schedule = make_schedule(entrants, seats, rounds, Random(seed))
    assert len(schedule) == rounds
    check_fair(schedule, entrants, min(seats, entrants))


@pytest.mark.parametrize(
    ("entrants", "seats", "rounds", "fewest", "most"),
    [(9, 3, 4, 1, 1), (12, 4, 8, 1, 3), (30, 3, 6, 0, 1), (30, 4, 8, 0, 2), (100, 9, 18, 0, 4)],
)
def test_rivals_are_spread_evenly(entrants, seats, rounds, fewest, most):
    schedule = make_schedule(entrants, seats, rounds, Random(1))
    check_fair(schedule, entrants, seats)
    met = meetings(schedule, entrants)
    assert (min(met), max(met)) == (fewest, most)


def test_the_same_entrants_do_not_keep_resting_together():
    schedule = make_schedule(12, 9, 12, Random(1))
    benches = {frozenset(range(12)) - frozenset(table) for table in tables_of(schedule)}
    assert len(benches) == 12


def test_a_return_game_is_on_the_board_of_the_first():
    assert [board_turn(number, 4, 2) for number in range(9)] == [0, 1, 2, 0, 1, 2, 1, 2, 3]
    assert [board_turn(number, 2, 2) for number in range(4)] == [0, 0, 1, 1]
    assert [board_turn(number, 4, 3) for number in range(4)] == [0, 1, 2, 3]
