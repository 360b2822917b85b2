from collections import Counter
from itertools import combinations
from random import Random

import pytest

from ketting_server.pairing.swiss import pair_swiss, usual_swiss_rounds


def play(entrants, seats, rounds, seed=0):
    """Every table and the byes, after games that are won at random."""
    rng, names = Random(seed), [str(number) for number in range(entrants)]
    points, byes, earlier = Counter(), Counter(), []
    for _ in range(rounds):
        tables, resting = pair_swiss(
            sorted(names, key=points.__getitem__)[::-1], seats, earlier, byes
        )
        assert Counter([*resting, *(name for table in tables for name in table)]) == Counter(names)
        points.update(rng.choice(table) for table in tables)
        byes.update(resting)
        earlier += tables
    return earlier, byes


def test_neighbours_meet_unless_that_leaves_a_repeat():
    def pairs(*earlier):
        return {"".join(sorted(table)) for table in pair_swiss("abcd", 2, earlier, {})[0]}

    assert pairs() == {"ab", "cd"}
    assert pairs(("c", "d")) == {"ac", "bd"}


def test_the_bye_is_for_the_lowest_who_has_had_fewest():
    assert pair_swiss("abc", 2, [], {})[1] == ["c"]
    assert pair_swiss("abc", 2, [], {"c": 1})[1] == ["b"]


@pytest.mark.parametrize("entrants", [2, 3, 4, 9, 12, 25, 40, 100])
@pytest.mark.parametrize("seed", range(3))
def test_nobody_meets_twice_rests_twice_or_mostly_moves_first(entrants, seed):
    tables, byes = play(entrants, 2, usual_swiss_rounds(entrants), seed)
    assert len({frozenset(table) for table in tables}) == len(tables)
    assert max(byes.values(), default=0) <= 1
    first, second = (Counter(table[seat] for table in tables) for seat in (0, 1))
    assert all(abs(first[name] - second[name]) <= 3 for name in first | second)


def test_more_rounds_than_rivals_repeat_evenly():
    tables, _ = play(4, 2, 9)
    assert set(Counter(map(frozenset, tables)).values()) == {3}


def test_larger_tables_are_full_and_mostly_new():
    tables, byes = play(30, 4, 4)
    met = Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))
    assert ({len(table) for table in tables}, set(byes.values())) == ({4}, {1})
    assert len(met) >= 0.9 * met.total()
