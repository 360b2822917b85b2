"""Ratings from places, by OpenSkill's Plackett-Luce model."""

from collections.abc import Sequence
from typing import NamedTuple

PROVISIONAL_GAMES = 10

_START = 1000
_POINTS_PER_UNIT = 40


class Skill(NamedTuple):
    """An estimate of a player's strength, and how unsure it is."""

    mu: float = 25.0
    sigma: float = 25 / 3

    @property
    def rating(self) -> int:
        """What the player is almost surely worth, so that one lucky game tops no board."""
        return round(_START + _POINTS_PER_UNIT * (self.mu - 3 * self.sigma))

    @property
    def strength(self) -> float:
        """The best guess, in rating points, for finding an even match."""
        return _POINTS_PER_UNIT * self.mu


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Everyone's skill after one game. Equal places are a tie."""
    from openskill.models import PlackettLuce  # slow to import, and most games are not rated

    model = PlackettLuce(limit_sigma=True)  # or an easy win could cost a point
    teams = [[model.rating(skill.mu, skill.sigma)] for skill in skills]
    return [Skill(new.mu, new.sigma) for (new,) in model.rate(teams, ranks=list(places))]
