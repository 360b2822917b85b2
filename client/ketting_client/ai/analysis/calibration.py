"""From a search's ratings to chances that come true as often as they say."""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

#: For each file of weights, the factor for its ratings. `bench/calibration.py --fit` writes it.
FILE = Path(__file__).parents[1] / "weights" / "calibration.json"

# Only a proof is certain, so a seat that is still in keeps about one chance in a thousand.
_LARGEST_LEAD = math.log(1000)


@cache
def factors() -> dict[str, float]:
    found: dict[str, float] = json.loads(FILE.read_bytes())
    return found


def chances(ratings: Sequence[float], factor: float) -> list[float]:
    """The softmax of the ratings of the seats that are still in."""
    highest = max(ratings)
    weights = [math.exp(-min(factor * (highest - rating), _LARGEST_LEAD)) for rating in ratings]
    return [weight / sum(weights) for weight in weights]
