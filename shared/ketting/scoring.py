"""Points, wins and places, for every kind of match.

`places` are by seat, and seats count from 1.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

#: The place of a seat that did not turn up, or was disqualified.
NO_SHOW = 0


def points_against(place: int, rival_place: int) -> float:
    """Return what a seat takes from one rival: a point if it beat them, and half for a tie.

    A no-show takes nothing, even from another.

    >>> [points_against(2, rival) for rival in (1, 2, 3, NO_SHOW)], points_against(NO_SHOW, NO_SHOW)
    ([0.0, 0.5, 1.0, 1.0], 0.0)
    """
    if place == NO_SHOW:
        return 0.0
    return 0.5 if place == rival_place else float(place < rival_place or rival_place == NO_SHOW)


def points(places: Sequence[int]) -> list[float]:
    """Return what each seat takes from all its rivals.

    >>> points([1, 3, 1, NO_SHOW])
    [2.5, 1.0, 2.5, 0.0]
    """
    return [
        math.fsum(points_against(own, rival) for at, rival in enumerate(places) if at != index)
        for index, own in enumerate(places)
    ]


def winner(places: Sequence[int]) -> int | None:
    """Return the seat that has first place to itself, if there is one.

    >>> winner([2, 1]), winner([1, 1, 3]), winner([])
    (2, None, None)
    """
    return places.index(1) + 1 if places.count(1) == 1 else None


def places_by(keys: Sequence[Any]) -> tuple[int, ...]:
    """Place the lowest key first. Equal keys share their place.

    >>> places_by([5, 2, 5, 9])
    (2, 1, 2, 4)
    """
    order = sorted(keys)
    return tuple(bisect_left(order, key) + 1 for key in keys)


def round_points(answers: Sequence[tuple[float | None, int]], true_or_false: bool) -> list[int]:
    """Score a race's round: a point for solving, and one for each rival further off or later.

    Each seat gives how far off it was (None without an answer), and when it got there. With only
    `true_or_false` to choose from, a wrong answer is worth no more than none.

    >>> round_points([(0, 9), (0, 4), (3, 1), (None, 0)], true_or_false=False)
    [3, 4, 1, 0]
    >>> round_points([(1, 1), (None, 0)], true_or_false=True)
    [0, 0]
    """
    ranks = [
        (math.inf, 0) if miss is None or (miss and true_or_false) else (miss, when)
        for miss, when in answers
    ]
    order = sorted(ranks)
    return [(own[0] == 0) + len(order) - bisect_right(order, own) for own in ranks]


def solving_points(misses: Sequence[float | None]) -> list[int]:
    """Score a race's round in which speed earns nothing.

    >>> solving_points([0, 3, None])
    [1, 0, 0]
    """
    return [int(miss == 0) for miss in misses]


def race_places(scores: Sequence[int], resigned: Sequence[int]) -> tuple[int, ...]:
    """Place a race's seats by score, and then those that resigned: the earlier, the worse.

    >>> race_places([0, 5, 9, 0], resigned=[3, 2])
    (1, 3, 4, 1)
    """
    gone = {seat: order for order, seat in enumerate(reversed(resigned), 1)}
    return places_by([(gone.get(seat, 0), -score) for seat, score in enumerate(scores, 1)])
