"""Ratings from places, by the Bradley-Terry rule of Weng and Lin (2011).

OpenSkill's models don't serve for more than two seats: one can rate a shared first place below a
third, and another counts every pair at a table as a whole game.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from ketting.scoring import points_against

PROVISIONAL_GAMES = 10

_START = 1000
_POINTS_PER_UNIT = 40
_FIRST_SIGMA = 25 / 3
_LUCK = 25 / 6  # how much one game's performance varies
_DRIFT = 0.2  # how much a skill may change from game to game


class Skill(NamedTuple):
    """An estimate of a player's strength, and how unsure it is."""

    mu: float = 25.0
    sigma: float = _FIRST_SIGMA

    @property
    def rating(self) -> int:
        """What the player is almost surely worth, so that one lucky game tops no board."""
        return round(_START + _POINTS_PER_UNIT * (self.mu - 3 * self.sigma))

    @property
    def strength(self) -> float:
        """The best guess, in rating points, for finding an even match."""
        return _POINTS_PER_UNIT * self.mu


class _Seat(NamedTuple):
    mu: float
    variance: float
    place: int


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Everyone's skill after one game. Equal places are a tie."""
    variances = [min(skill.sigma**2 + _DRIFT**2, _FIRST_SIGMA**2) for skill in skills]
    table = list(map(_Seat, (skill.mu for skill in skills), variances, places))
    return [
        _after_game(skill, table[seat], table[:seat] + table[seat + 1 :])
        for seat, skill in enumerate(skills)
    ]


def _after_game(before: Skill, own: _Seat, rivals: Sequence[_Seat]) -> Skill:
    """The mean of a duel with each rival, so that a table of any size counts as one game."""
    gains, learnt = zip(*(_duel(own, rival) for rival in rivals), strict=True)
    gain, sigma = fmean(gains), math.sqrt(own.variance * (1 - fmean(learnt)))
    if gain >= 0:  # or the drift could make an easy win cost a point
        sigma = min(sigma, before.sigma + gain / 4)
    return Skill(own.mu + gain, sigma)


def _duel(own: _Seat, rival: _Seat) -> tuple[float, float]:
    """What it adds to mu, and the share of the variance that it takes away."""
    spread = math.sqrt(own.variance + rival.variance + 2 * _LUCK**2)
    expected = 1 / (1 + math.exp((rival.mu - own.mu) / spread))
    score = points_against(own.place, rival.place)
    learnt = (own.variance / spread**2) ** 1.5 * expected * (1 - expected)
    return own.variance / spread * (score - expected), learnt
