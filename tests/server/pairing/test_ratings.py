import json
import re
from itertools import pairwise, permutations, product
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting_server.pairing.ratings import Skill, rate
from tests.support.needs import ROOT

SKILLS = st.builds(Skill, st.floats(0, 60), st.floats(0.5, 25 / 3))
GAMES = st.lists(st.tuples(SKILLS, st.integers(1, 9)), min_size=2, max_size=9)


def first_ratings(*places):
    return [skill.rating for skill in rate([Skill()] * len(places), places)]


def test_a_rating_is_a_cautious_estimate_that_starts_at_1000():
    assert Skill().rating == 1000
    assert Skill(mu=30, sigma=2).rating == 1000 + 40 * (30 - 3 * 2)


@pytest.mark.parametrize("seats", [*range(2, 10), 64])
def test_a_better_place_is_worth_more(seats):
    after = [skill.mu for skill in rate([Skill()] * seats, range(1, seats + 1))]
    assert after == sorted(set(after), reverse=True)


def check_order(skill, steps_down):
    """`steps_down` says of each seat after the first whether it is behind the one before."""
    places = [1]
    for seat, is_behind in enumerate(steps_down, 2):
        places.append(seat if is_behind else places[-1])
    after = rate([skill] * len(places), places)
    for is_behind, (better, worse) in zip(steps_down, pairwise(after), strict=True):
        assert better.mu > worse.mu if is_behind else better == worse
        assert better.rating >= worse.rating


def test_every_way_to_share_places_at_2_to_9_seats_keeps_their_order():
    for seats in range(2, 10):
        for steps_down in product([False, True], repeat=seats - 1):
            check_order(Skill(), steps_down)


@given(
    SKILLS, st.integers(1, 63).flatmap(lambda n: st.lists(st.booleans(), min_size=n, max_size=n))
)
def test_so_does_a_race_of_up_to_64_equals(skill, steps_down):
    check_order(skill, steps_down)


@pytest.mark.parametrize("seats", [3, 9, 64])
def test_a_large_table_moves_nobody_further_than_a_duel(seats):
    first, *_, last = first_ratings(*range(1, seats + 1))
    assert [first, last] == first_ratings(1, 2)


def improver_and_newcomer(seed):
    """Their ratings in a field of twelve, 100 games after one has gained 300 points."""
    rng = Random(seed)
    strengths = [*range(-275, 276, 50), 0, 300]
    skills, field, improver, newcomer = [Skill()] * 14, range(12), 12, 13

    def play(one, other):
        wins = rng.random() < 1 / (1 + 10 ** ((strengths[other] - strengths[one]) / 400))
        skills[one], skills[other] = rate([skills[one], skills[other]], [2 - wins, 1 + wins])

    for game in range(600):
        strengths[improver] = 300 if game >= 500 else 0
        for player in (improver, newcomer) if game >= 500 else (improver,):
            play(player, rng.choice(field))
        play(*rng.sample(field, 2))
    return skills[improver], skills[newcomer]


def test_a_player_who_improves_catches_up_with_a_newcomer_of_that_strength():
    runs = [improver_and_newcomer(seed) for seed in range(40)]
    assert abs(fmean(new.rating - old.rating for old, new in runs)) < 100
    assert abs(fmean(new.strength - old.strength for old, new in runs)) < 100
    assert sum(abs(new.rating - old.rating) < 100 for old, new in runs) == 30  # as the docs say


def test_sigma_grows_back_from_what_a_release_stored():
    assert all(skill.sigma > 1 for skill in rate([Skill(30, 1)] * 2, [1, 2]))


def test_a_shared_place_is_worth_the_same_to_equals():
    first, second, third, last = first_ratings(1, 2, 2, 4)
    assert first > second == third > last


def test_a_draw_moves_unequal_players_towards_each_other():
    strong, weak = rate([Skill(35, 3), Skill(15, 3)], [1, 1])
    assert 15 < weak.mu < strong.mu < 35


def test_an_upset_counts_for_more_than_an_expected_win():
    skills = [Skill(35, 3), Skill(15, 3)]
    assert rate(skills, [2, 1])[1].mu - 15 > 5 * (rate(skills, [1, 2])[0].mu - 35) > 0


@given(GAMES)
def test_a_win_never_costs_points(game):
    skills, places = zip(*game, strict=True)
    assert rate(skills, [1, *(place + 1 for place in places[1:])])[0].rating >= skills[0].rating


def test_not_even_a_win_that_was_certain():
    champion, beginner = Skill(60, 1), Skill(0, 1)
    for _ in range(20):
        champion, beginner = rate([champion, beginner], [1, 2])
    assert champion.rating >= Skill(60, 1).rating


def test_the_seat_does_not_matter():
    game = [(Skill(30, 2), 2), (Skill(20, 8), 2), (Skill(25, 5), 1), (Skill(28, 3), 4)]
    outcomes = set()
    for order in permutations(game):
        skills, places = zip(*order, strict=True)
        after = (skill.rating for skill in rate(skills, places))
        outcomes.add(frozenset(zip(skills, after, strict=True)))
    assert len(outcomes) == 1


def test_ratings_find_the_true_order_from_tables_of_any_size():
    rng, skills = Random(1), [Skill()] * 9
    for _ in range(200):
        table = rng.sample(range(9), rng.randint(2, 9))
        table.sort(key=lambda player: rng.gauss(player, 1))
        after = rate([skills[player] for player in table], range(1, len(table) + 1))
        for player, skill in zip(table, after, strict=True):
            skills[player] = skill
    ratings = [skill.rating for skill in skills]
    assert ratings == sorted(ratings, reverse=True)


def test_the_examples_in_the_docs():
    page = (ROOT / "docs" / "ratings.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| (1, [\d, ]+) \| ([\d, ]+) \|$", page, flags=re.MULTILINE)
    assert len(examples) == 4
    for places, ratings in examples:
        assert first_ratings(*json.loads(f"[{places}]")) == json.loads(f"[{ratings}]")
