import math
from collections import Counter
from random import Random

import pytest

from ketting import scoring
from ketting_client.matches import statistics


def test_a_score_is_the_share_of_rivals_beaten():
    assert [each / 3 for each in scoring.points((1, 2, 2, 4))] == [1, 0.5, 0.5, 0]


def test_elo_is_the_logistic_scale():
    assert statistics.elo(10 / 11) == pytest.approx(400)
    assert (statistics.elo(0), statistics.elo(0.5), statistics.elo(1)) == (-math.inf, 0, math.inf)


def test_sets_that_go_wholly_one_way_count_as_one_coin_flip_each():
    # Wilson's interval for 8 of 10 and for 10 of 10.
    assert statistics.interval(Counter({1.0: 8, 0.0: 2})) == pytest.approx((0.490, 0.943), abs=1e-3)
    assert statistics.interval(Counter({1.0: 10})) == pytest.approx((0.722, 1), abs=1e-3)


def test_sets_that_all_split_leave_a_narrow_interval_but_not_an_empty_one():
    low, high = statistics.interval(Counter({0.5: 50}))
    assert 0.45 < low < 0.49
    assert 0.51 < high < 0.55


@pytest.mark.parametrize("sets", [5, 20, 100])
@pytest.mark.parametrize(
    "chances",
    [(0.25, 0.5, 0.25), (0.5, 0, 0.5), (0.02, 0.88, 0.1), (0.01, 0.18, 0.81)],
    ids=["independent", "the opening favours a player", "it favours a seat", "lopsided"],
)
def test_the_interval_covers_the_truth(chances, sets):
    rng, truth = Random(1), chances[1] / 2 + chances[2]
    runs = (Counter(rng.choices((0, 0.5, 1), chances, k=sets)) for _ in range(1000))
    covered = sum(low <= truth <= high for low, high in map(statistics.interval, runs))
    assert covered >= 925


def test_the_ratio_is_walds_when_there_are_only_wins_and_losses():
    wald = 30 * math.log((10 / 11) / 0.5) + 10 * math.log((1 / 11) / 0.5)
    ratio = statistics.log_likelihood_ratio(Counter({1.0: 30, 0.0: 10}), 0, 400)
    assert ratio == pytest.approx(wald, abs=0.01)


@pytest.mark.parametrize(("lead", "right"), [(0, -1), (120, 1)])
def test_the_sequential_test_errs_about_one_time_in_twenty(lead, right):
    rng, chance = Random(2), 1 / (1 + 10 ** (-lead / 400))

    def verdict():
        samples, ratio = Counter(), 0
        while abs(ratio) < statistics.SPRT_BOUND:
            samples[sum(rng.random() < chance for _ in range(2)) / 2] += 1
            ratio = statistics.log_likelihood_ratio(samples, 0, 120)
        return math.copysign(1, ratio)

    assert sum(verdict() != right for _ in range(150)) <= 12
