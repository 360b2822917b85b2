"""A version's rating on the Elo scale, by Glickman's rule (1999).

A program does not get better or worse, so unlike a player's rating, this one only gets surer.
"""

import math
from collections.abc import Sequence

from ketting.scoring import points_against
from ketting_server.leagues.rules.records import Elo

_PER_POINT = math.log(10) / 400


def successor(earlier: Elo) -> Elo:
    """Rate a new version: probably about as strong as the last, but it may be anything."""
    return Elo(earlier.mean)


def rate(ratings: Sequence[Elo], places: Sequence[int]) -> list[Elo]:
    """Everyone's rating after one game. Equal places are a tie."""
    # The duels at one table say much the same, so each counts for less than a game.
    weight, rated = 2 / len(ratings), []
    for seat, (own, place) in enumerate(zip(ratings, places, strict=True)):
        precision, surprise = own.deviation**-2, 0.0
        for other, rival in enumerate(ratings):
            if other != seat:
                slope, chance = _odds(own, rival)
                score = points_against(place, places[other])
                precision += weight * slope**2 * chance * (1 - chance)
                surprise += weight * slope * (score - chance)
        rated.append(Elo(own.mean + surprise / precision, precision**-0.5))
    return rated


def expected_gain(own: Elo, rival: Elo) -> float:
    """By how much a game against that rival would lessen the variance of a rating."""
    slope, chance = _odds(own, rival)
    return own.deviation**2 - 1 / (own.deviation**-2 + slope**2 * chance * (1 - chance))


def _odds(own: Elo, rival: Elo) -> tuple[float, float]:
    """How much a point of rating matters against that rival, and the chance of winning."""
    slope = _PER_POINT / math.sqrt(1 + 3 * (_PER_POINT * rival.deviation / math.pi) ** 2)
    return slope, (1 + math.tanh(slope * (own.mean - rival.mean) / 2)) / 2
