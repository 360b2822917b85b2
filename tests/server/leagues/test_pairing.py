"""Ratings, and who plays next."""

from random import Random

import pytest

from bench.league import at_random, games_needed
from ketting.protocol.settings import LeagueSettings
from ketting_server.leagues.rules.agenda import Claimant, Drop, next_step
from ketting_server.leagues.rules.pairing import ENOUGH_GAMES, Candidate, next_table
from ketting_server.leagues.rules.rating import rate
from ketting_server.leagues.rules.records import (
    Author,
    Build,
    Contender,
    Elo,
    Field,
    JobLease,
    LeaguePlan,
    LeagueStage,
    Moment,
    StoredGame,
    StoredLeague,
    StoredVersion,
    VersionTally,
)

LEAGUE = StoredLeague(
    "code",
    "teacher",
    [],
    LeagueStage.OPEN,
    LeaguePlan("", LeagueSettings(), [()]),
    None,
    None,
    0,
    0,
    0,
)


def field(games):
    """Of two entrants, who both play their second version."""
    rest = (Build.GOOD, "bot.py", 1, 0, None, Elo(), VersionTally(games), JobLease())
    return Field(
        {name: Author(name, name, None, False, 2, 2) for name in "ab"},
        {
            Contender(name, 2): StoredVersion(f"entry-{name}", Contender(name, 2), *rest)
            for name in "ab"
        },
    )


def test_the_rule_gives_the_figures_of_glickmans_example():
    """His player of 1500 ± 200 ends at 1464 ± 151, having played the three games at once."""
    own = Elo(1500, 200)
    for rival, place in (Elo(1400, 30), 1), (Elo(1550, 100), 2), (Elo(1700, 300), 2):
        own, _ = rate([own, rival], [place, 3 - place])
    assert own == pytest.approx((1464, 151.4), abs=1)


def test_a_better_place_never_rates_lower():
    means = [rating.mean for rating in rate([Elo()] * 5, [1, 1, 3, 4, 4])]
    assert means[0] == means[1] > means[2] > means[3] == means[4]
    assert sum(means) == pytest.approx(5 * 1500)


def test_the_doubtful_meet_their_equals():
    sure = [Candidate(Elo(mean, 30), 100) for mean in (600, 1000, 1400, 1500, 2400)]
    everyone = [*sure, Candidate(Elo(1020, 200), 4)]
    tables = [next_table(everyone, 2, Random(seed)) for seed in range(20)]
    assert {tuple(table) for table in tables} == {(1, 5), (5, 1)}
    assert sorted(next_table(everyone[:3], 9, Random(1))) == [0, 1, 2]


def test_it_finds_the_order_sooner_than_chance_does():
    chosen, random = (
        sum(games_needed(pairing, seed) for seed in range(12))
        for pairing in (next_table, at_random)
    )
    assert chosen < 0.8 * random


def test_a_worker_rests_once_the_ratings_are_sure_unless_it_is_eager():
    def step(games, **worker):
        return next_step(LEAGUE, field(games), [], Claimant("key", **worker), 0, Random(1))

    assert isinstance(step(ENOUGH_GAMES - 1), StoredGame)
    assert step(ENOUGH_GAMES) is None
    assert isinstance(step(ENOUGH_GAMES, eager=True), StoredGame)
    assert step(0, unable={"entry-a"}) is None


def test_a_game_is_played_again_once_its_lease_is_over_unless_it_is_outdated():
    def step(version, now):
        game = StoredGame(
            7, 0, 0, 0, [Contender("a", version), Contender("b", 2)], lease=JobLease("other", 1000)
        )
        return next_step(LEAGUE, field(0), [game], Claimant("key"), Moment(now, 1000), Random(1))

    assert (step(2, now=999).number, step(2, now=1000).number) == (0, 7)
    assert isinstance(step(1, now=1000), Drop)
