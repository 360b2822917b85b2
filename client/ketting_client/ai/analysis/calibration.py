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
# A small lead is partly the search's noise, so a large one counts for more than in proportion.
_LEAD_POWER = 1.25


@cache
def factors() -> dict[str, float]:
    found: dict[str, float] = json.loads(FILE.read_bytes())
    return found


def chances(ratings: Sequence[float], factor: float) -> list[float]:
    """Turn the ratings of the seats that are in into chances, by a softmax of their leads."""
    highest = max(ratings)
    leads = [factor * (highest - rating) ** _LEAD_POWER for rating in ratings]
    weights = [math.exp(-min(lead, _LARGEST_LEAD)) for lead in leads]
    return [weight / sum(weights) for weight in weights]
