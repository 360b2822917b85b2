"""Intervals and the sequential test.

Games with one opening are not independent, so a sample is a whole set's mean score, from 0 to 1.
"""

import math
from collections import Counter

Samples = Counter[float]

Z_95 = 1.959964
# Both errors of the sequential test are 5%.
SPRT_BOUND = math.log(0.95 / 0.05)
# A few sets can't show how much sets vary, so the estimate starts from this many of the worst.
_PRIOR_SETS = 2
_RESERVED_MASS = 1e-3


def elo(expected_score: float) -> float:
    """Return the lead in rating that predicts this score."""
    if not 0 < expected_score < 1:
        return math.copysign(math.inf, expected_score - 0.5)
    return 400 * math.log10(expected_score / (1 - expected_score))


def mean(samples: Samples) -> float:
    return sum(value * times for value, times in samples.items()) / samples.total()


def interval(samples: Samples) -> tuple[float, float]:
    """Estimate the mean's 95% interval: Wilson's, for as many coin flips as vary this little.

    Unlike the mean ± 1.96 standard errors, it stays honest when every set has the same score.
    """
    sets, average = samples.total(), mean(samples)
    flips: float = sets
    if widest := average * (1 - average):
        squares = sum((value - average) ** 2 * times for value, times in samples.items())
        variance = (squares + _PRIOR_SETS * widest) / (sets - 1 + _PRIOR_SETS)
        flips *= widest / min(variance, widest)
    pull = Z_95**2 / flips
    centre, radius = average + pull / 2, math.sqrt(pull * widest + pull**2 / 4)
    low, high = (centre - radius) / (1 + pull), (centre + radius) / (1 + pull)
    return low if average > 0 else 0.0, high if average < 1 else 1.0


def log_likelihood_ratio(samples: Samples, elo0: float, elo1: float) -> float:
    """Weigh a lead of `elo1` against one of `elo0`, by the generalised SPRT's statistic."""
    return _log_likelihood(samples, elo1) - _log_likelihood(samples, elo0)


def _log_likelihood(samples: Samples, lead: float) -> float:
    """Compare the likeliest distribution with that lead to the one that was seen.

    It weights each value by 1 / (1 + tilt × (value − target)), with the tilt that makes the
    mean come out at the target. A trace of both extremes ensures that there is one.
    """
    target = 1 / (1 + 10 ** (-lead / 400))
    seen = [*samples.items(), (0.0, _RESERVED_MASS), (1.0, _RESERVED_MASS)]
    gaps = [(value - target, times) for value, times in seen]
    low, high, tilt = -1 / (1 - target), 1 / target, 0.0
    for _ in range(45):
        tilt = (low + high) / 2
        if sum(times * gap / (1 + tilt * gap) for gap, times in gaps) > 0:
            low = tilt
        else:
            high = tilt
    return -sum(times * math.log(1 + tilt * gap) for gap, times in gaps)
