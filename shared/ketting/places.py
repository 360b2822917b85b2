"""The places at the end of a race."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any


def race_places(scores: Sequence[int], resigned: Sequence[int]) -> tuple[int, ...]:
    """By score, and then the seats that resigned: the earlier, the worse.

    >>> race_places([0, 5, 9, 0], resigned=[3, 2])
    (1, 3, 4, 1)
    """
    gone = {seat: order for order, seat in enumerate(reversed(resigned), 1)}
    return places_by([(gone.get(seat, 0), -score) for seat, score in enumerate(scores, 1)])


def places_by(keys: Sequence[Any]) -> tuple[int, ...]:
    """The lowest key is first, and equal ones share their place."""
    order = sorted(keys)
    return tuple(bisect_left(order, key) + 1 for key in keys)
