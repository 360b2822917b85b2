from math import comb
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from ketting.protocol import Fixture
from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.pairing.schedule import make_schedule
from ketting_server.pairing.standings import count_byes, standings


def game(names, *places, round_=1):
    return Fixture(round_, tuple(names), "room" if places else None, places or None)


def rows(names, *fixtures):
    return {row.name: row for row in standings([Entrant(name, False) for name in names], fixtures)}


def column(table, field):
    return {name: getattr(row, field) for name, row in table.items()}


def test_a_point_for_each_rival_beaten_and_half_for_a_tie():
    table = rows("dcba", game("abcd", 1, 2, 2, 4))
    assert column(table, "points") == {"a": 3, "b": 1.5, "c": 1.5, "d": 0}
    assert list(column(table, "place").items()) == [("a", 1), ("c", 2), ("b", 2), ("d", 4)]
    assert column(table, "wins") == {"a": 1, "b": 0, "c": 0, "d": 0}


def test_a_shared_first_place_is_no_win():
    assert column(rows("ab", game("ab", 1, 1)), "wins") == {"a": 0, "b": 0}


def test_no_shows_lose_to_everyone_who_came_and_take_nothing_from_each_other():
    table = rows("abcd", game("abcd", 0, 2, 1, 0))
    assert column(table, "points") == {"a": 0, "b": 2, "c": 3, "d": 0}
    assert column(table, "forfeits") == {"a": 1, "b": 0, "c": 0, "d": 1}
    assert set(column(table, "games").values()) == {1}


def test_the_points_of_those_beaten_break_a_tie():
    first = game("ab", 1, 2), game("cd", 1, 2)
    table = rows("abcd", *first, game("ac", 2, 1, round_=2), game("bd", 1, 2, round_=2))
    assert column(table, "points") == {"c": 2, "a": 1, "b": 1, "d": 0}
    assert column(table, "tiebreak") == {"c": 1, "a": 1, "b": 0, "d": 0}
    assert column(table, "place") == {"c": 1, "a": 2, "b": 3, "d": 4}


def test_then_the_wins_do():
    first = game("ab", 1, 1), game("cd", 1, 2)
    table = rows("abcd", *first, game("ba", 1, 1, round_=2), game("dc", 1, 2, round_=2))
    assert {(row.points, row.tiebreak) for row in table.values()} == {(1, 1)}
    assert column(table, "place") == {"c": 1, "d": 1, "a": 3, "b": 3}


def test_an_extra_bye_counts_as_an_average_game_once_the_others_are_played():
    first = game("ab", 1, 1)
    table = rows("abc", first, game("ac", 2, 1, round_=2))
    assert column(table, "points") == {"c": 2, "b": 1, "a": 0.5}
    assert count_byes("abc", [first, game("ac", 2, 1, round_=2)], 2) == {"a": 0, "b": 1, "c": 1}
    later = game("ac", round_=2), game("bc", round_=3), game("ab", round_=4)
    assert column(rows("abc", first, *later), "points") == {"a": 0.5, "b": 0.5, "c": 0}


def test_a_removed_entrant_takes_no_place_and_their_games_stand():
    entrants = [Entrant("a", False, Status.REMOVED), Entrant("b", False), Entrant("c", False)]
    table = standings(entrants, [game("ab", 1, 2), game("bc", 1, 2), game("ca", 2, 1)])
    assert [(row.name, row.place, row.points) for row in table] == [
        ("b", 1, 1), ("c", 2, 0), ("a", 0, 2),
    ]  # fmt: skip


def test_before_the_start_everyone_shares_first_place():
    assert column(rows("ab"), "place") == {"a": 1, "b": 1}


@given(st.integers(1, 4), st.integers(2, 4), st.integers(1, 5), st.integers(0, 999))
def test_each_pair_at_a_table_shares_one_point_and_places_follow_merit(tables, seats, rounds, seed):
    rng, names = Random(seed), "abcdefghijklmnop"[: tables * seats]
    fixtures = [
        game([names[each] for each in table], *rng.choices([1, 2, 3], k=seats), round_=number)
        for number, round_ in enumerate(make_schedule(len(names), seats, rounds, rng), 1)
        for table in round_
    ]
    table = list(rows(names, *fixtures).values())
    assert {row.games for row in table} == {rounds}
    assert set(count_byes(names, fixtures, seats).values()) == {0}
    assert sum(row.points for row in table) == len(fixtures) * comb(seats, 2)
    merits = [(row.points, row.tiebreak, row.wins) for row in table]
    assert merits == sorted(merits, reverse=True)
    assert [row.place for row in table] == [merits.index(merit) + 1 for merit in merits]
