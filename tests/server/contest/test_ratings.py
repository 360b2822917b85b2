import json
import re
from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ketting_server.contest.ratings import Skill, rate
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
    assert rate(skills, [0, *places[1:]])[0].rating >= skills[0].rating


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
