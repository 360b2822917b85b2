from collections import Counter
from itertools import accumulate, combinations, permutations
from random import Random

import pytest

from ketting_server.pairing.matching import most_pairs, nearest_pairs
from ketting_server.pairing.swiss import pair_swiss, usual_swiss_rounds


def rounds_of(entrants, seats, rounds, seed=0, churn=0.0):
    """Yield who is present, the earlier tables and each round, with games won at random."""
    rng, names = Random(seed), [str(number) for number in range(entrants)]
    points, byes, earlier, late = Counter(), Counter(), [], set()
    for left in range(rounds, 0, -1):
        if len(names) > 2 and rng.random() < churn:
            names.remove(rng.choice(names))
        if rng.random() < churn:
            names.append(f"late {left}")
            late.add(names[-1])
        ranked = sorted(rng.sample(names, len(names)), key=lambda name: -points[name])
        tables, resting = pair_swiss(ranked, seats, earlier, byes, left, late)
        assert Counter([*resting, *(name for table in tables for name in table)]) == Counter(names)
        byes.update(resting)
        assert all(byes[name] <= min(map(byes.__getitem__, names)) + 1 for name in resting)
        yield [name for name in names if name not in resting], earlier, tables, resting
        points.update(rng.choice(table) if seed % 2 else max(table) for table in tables)
        earlier = earlier + tables


def play(entrants, seats, rounds, seed=0):
    """Every table, and the byes."""
    played = list(rounds_of(entrants, seats, rounds, seed))
    tables = [table for _, _, tables, _ in played for table in tables]
    return tables, Counter(name for *_, resting in played for name in resting)


def seats_of(name, tables):
    return [table.index(name) for table in tables if name in table]


def alternates(seats):
    leads = accumulate(1 - 2 * seat for seat in seats)
    runs = zip(seats, seats[1:], seats[2:], strict=False)
    return all(abs(lead) <= 2 for lead in leads) and all(len(set(run)) > 1 for run in runs)


def pairings(names, fits):
    """Every way to pair them all, the nearest first."""
    if not names:
        yield []
    for other in names[1:]:
        if fits(names[0], other):
            rest = pairings([name for name in names[1:] if name != other], fits)
            yield from ([(names[0], other), *pairs] for pairs in rest)


def check_faultless(entrants, rounds, seed):
    tables, _ = play(entrants, 2, rounds, seed)
    assert len(set(map(frozenset, tables))) == len(tables), seed
    assert all(alternates(seats_of(str(name), tables)) for name in range(entrants)), seed


def test_neighbours_meet_unless_that_leaves_a_repeat():
    def pairs(*earlier):
        return {"".join(sorted(table)) for table in pair_swiss("abcd", 2, earlier, {})[0]}

    assert pairs() == {"ab", "cd"}
    assert pairs(("c", "d")) == {"ac", "bd"}


def test_the_bye_is_for_the_lowest_who_has_had_fewest():
    assert pair_swiss("abc", 2, [], {})[1] == ["c"]
    assert pair_swiss("abc", 2, [], {"c": 1})[1] == ["b"]


def test_a_late_entrant_rests_last_but_before_anybody_rests_twice():
    assert pair_swiss("abc", 2, [], {}, missed={"c"})[1] == ["b"]
    assert pair_swiss("abc", 2, [], {"a": 1, "b": 1}, missed={"c"})[1] == ["c"]


def test_the_bye_moves_up_if_that_saves_a_repeat():
    assert pair_swiss("abc", 2, [("a", "b")], {})[1] != ["c"]


@pytest.mark.parametrize("entrants", [*range(2, 26), 40, 100])
def test_nobody_meets_twice_rests_twice_or_keeps_a_seat(entrants):
    for seed in range(20 if entrants < 9 else 3):
        check_faultless(entrants, usual_swiss_rounds(entrants), seed)


@pytest.mark.parametrize("entrants", range(7, 13))
def test_that_holds_until_all_have_met_all(entrants):
    for seed in range(2):
        check_faultless(entrants, entrants - 1 + entrants % 2, seed)


@pytest.mark.bulk
def test_that_holds_for_every_size_of_a_tournament_and_the_largest_league():
    for entrants in [*range(26, 101), 499, 500]:
        check_faultless(entrants, usual_swiss_rounds(entrants), entrants)


@pytest.mark.parametrize("entrants", range(3, 10))
def test_with_removals_and_late_entries_no_round_has_a_fault_that_it_could_avoid(entrants):
    def check(playing, earlier, tables):
        def is_new(*pair):
            return set(pair) not in map(set, earlier)

        def is_fair(*table):
            had = [seats_of(name, earlier) for name in table]
            return all(alternates([*it, at]) or not alternates(it) for at, it in enumerate(had))

        def can_be_good(one, other):
            return is_new(one, other) and (is_fair(one, other) or is_fair(other, one))

        assert all(is_new(*table) for table in tables) or not any(pairings(playing, is_new))
        assert all(is_fair(*table) for table in tables) or not any(pairings(playing, can_be_good))

    for seed in range(3):
        for *drawn, _ in rounds_of(entrants, 2, usual_swiss_rounds(entrants), seed, churn=0.3):
            check(*drawn)


def test_a_tournament_that_was_paired_badly_goes_on():
    triangles = [pair for three in ("abc", "def") for pair in combinations(three, 2)]
    earlier = [(one, other) for one in "abc" for other in "def"]
    tables, _ = pair_swiss("abcdef", 2, earlier, {}, 2)
    assert sum(tuple(sorted(table)) in triangles for table in tables) == 2


def test_pairs_are_found_whenever_there_are_any_and_are_the_nearest():
    rng, names = Random(0), list("abcdefghij")
    for _ in range(400):
        edges = set(map(frozenset, rng.sample(list(combinations(names, 2)), rng.randint(9, 20))))

        def fits(*pair, edges=edges):
            return frozenset(pair) in edges

        partners, nearest = most_pairs(names, fits, {}), next(pairings(names, fits), None)
        assert all(fits(*pair) and partners[pair[1]] == pair[0] for pair in partners.items())
        assert (len(partners) == len(names)) == bool(nearest)
        assert not nearest or nearest_pairs(names, fits, partners) == nearest


@pytest.mark.parametrize("seats", [3, 4, 6])
def test_larger_tables_share_their_seats_evenly(seats):
    for entrants in range(seats, 30, 2):
        tables, _ = play(entrants, seats, usual_swiss_rounds(entrants), entrants)
        for name in range(entrants):
            had = Counter(seats_of(str(name), tables))
            assert all(had[one] - had[other] <= 2 for one, other in permutations(range(seats), 2))


@pytest.mark.parametrize("seats", [3, 4])
def test_a_larger_table_has_no_repeat_that_its_round_could_avoid(seats):
    def can_be_seated(left, is_new):
        tables = ((left[0], *rest) for rest in combinations(left[1:], seats - 1)) if left else ()
        rests = ([it for it in left if it not in table] for table in tables if is_new(table))
        return not left or any(can_be_seated(rest, is_new) for rest in rests)

    for entrants in range(2 * seats, 20):
        for playing, earlier, tables, _ in rounds_of(entrants, seats, 6, entrants):
            met = {pair for table in earlier for pair in permutations(table, 2)}

            def is_new(table, met=met):
                return met.isdisjoint(combinations(table, 2))

            assert all(map(is_new, tables)) or not can_be_seated(playing, is_new), entrants


def test_more_rounds_than_rivals_repeat_evenly():
    tables, _ = play(4, 2, 9)
    assert set(Counter(map(frozenset, tables)).values()) == {3}


def test_larger_tables_are_full_and_mostly_new():
    tables, byes = play(30, 4, 4)
    met = Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))
    assert ({len(table) for table in tables}, set(byes.values())) == ({4}, {1})
    assert len(met) >= 0.9 * met.total()
