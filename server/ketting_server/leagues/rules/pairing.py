"""Who plays next before the final: those whose result tells most about the order."""

from bisect import bisect
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ketting_server.leagues.rules.rating import expected_gain
from ketting_server.leagues.rules.records import Elo

#: A version goes first until it has played this many games.
FIRST_GAMES = 3
#: With this many, even games bring a rating's margin down to 40 points, and a worker may rest.
ENOUGH_GAMES = 300


class Candidate(NamedTuple):
    """A version that could play next. `games` includes those that are `under_way`."""

    rating: Elo
    games: int
    under_way: int = 0


def next_table(candidates: Sequence[Candidate], seats: int, rng: Random) -> list[int]:
    """Choose who plays next, as indices into `candidates`, by seat."""
    ratings = [each.rating for each in candidates]
    means = sorted(rating.mean for rating in ratings)
    # Chance keeps two close rivals from meeting only each other.
    weights = [
        _crowding(each.rating, means) * rng.uniform(0.8, 1) / (1 + each.under_way)
        for each in candidates
    ]

    def gain(own: int, rival: int) -> float:
        return weights[own] * expected_gain(ratings[own], ratings[rival])

    everyone = range(len(candidates))
    if (fewest := min(each.games for each in candidates)) < FIRST_GAMES:
        first = rng.choice([at for at in everyone if candidates[at].games == fewest])
    else:
        first = max(everyone, key=lambda at: gain(at, at))  # against its equal
    others = (at for at in everyone if at != first)
    rivals = sorted(others, key=lambda at: gain(first, at) + gain(at, first), reverse=True)
    table = [first, *rivals[: seats - 1]]
    rng.shuffle(table)
    return table


def _crowding(own: Elo, means: Sequence[float]) -> float:
    """How many places a point of rating is worth here. Doubt about a lone leader changes none."""
    reach = 2 * own.deviation
    return (bisect(means, own.mean + reach) - bisect(means, own.mean - reach)) / reach
