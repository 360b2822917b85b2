"""A contest's standings, and how sure each place is."""

import math
from collections.abc import Sequence

from msgspec import Struct

from ketting.scoring import places_by
from ketting_client.matches import statistics
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.tally import PlayerTotals, Tally

_DRAWS = 1000


class ContestRow(Struct, kw_only=True):
    """An entry's results, as `--json` and results.csv have them.

    `score` is the share of the points that it could have had, and decides the place. With endless
    games, that place would lie from `best_place` to `worst_place`, 19 times out of 20.
    """

    place: int | None = None
    name: str
    points: float = 0
    score: float | None = None
    best_place: int | None = None
    worst_place: int | None = None
    games: int = 0
    wins: int = 0
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    mean_move_ms: float | None = None
    max_move_ms: float | None = None
    language: str | None = None
    yardstick: bool = False
    problem: str | None = None
    first_fault: str | None = None
    student_id: str | None = None
    late: bool | None = None
    same_as: str | None = None
    #: Which attempt or version counted. The student reads it too.
    note: str | None = None


def standings(entrants: Sequence[ContestEntrant], tally: Tally) -> list[ContestRow]:
    """List the entries, best first. Those that are out or never played come last, unplaced."""
    everyone = [(_row(each, own), own) for each, own in zip(entrants, tally.players, strict=True)]
    playing = [(row, own) for row, own in everyone if own.rivals_met and not row.problem]
    scores = [own.points / own.rivals_met for _, own in playing]
    places = places_by([-score for score in scores])
    ranges = place_ranges([own.scores for _, own in playing])
    for (row, _), score, place, (best, worst) in zip(playing, scores, places, ranges, strict=True):
        row.place, row.score = place, round(score, 4)
        row.best_place, row.worst_place = min(best, place), max(worst, place)
    rows = (row for row, _ in everyone)
    return sorted(rows, key=lambda row: (row.place or math.inf, row.name.casefold()))


def _row(entrant: ContestEntrant, own: PlayerTotals) -> ContestRow:
    mean_ms = own.conduct.per_turn(own.conduct.total_ms)
    return ContestRow(
        name=entrant.name,
        points=own.points,
        games=own.places.total(),
        wins=own.wins,
        crashes=own.conduct.crashes,
        timeouts=own.conduct.timeouts,
        illegal=own.conduct.illegal,
        mean_move_ms=round(mean_ms, 1) if own.rivals_met else None,
        max_move_ms=round(own.conduct.longest_ms, 1) if own.places else None,
        language=entrant.language,
        yardstick=entrant.is_yardstick,
        problem=entrant.problem,
        first_fault=own.conduct.first_fault,
    )


def place_ranges(samples: Sequence[statistics.Samples]) -> list[tuple[int, int]]:
    """Find each player's middle 95% of places, drawing every score from its interval."""
    import numpy as np

    if len(samples) < 2:
        return [(1, 1)] * len(samples)
    low, high = np.array([statistics.interval(own) for own in samples]).T
    # What one player gains the others lose, so differences vary more than independent scores would.
    spread = (high - low) / (2 * statistics.Z_95) * math.sqrt(len(samples) / (len(samples) - 1))
    drawn = np.random.default_rng(0).normal((low + high) / 2, spread, (_DRAWS, len(samples)))
    places = (-drawn).argsort().argsort() + 1
    best, worst = np.quantile(places, [0.025, 0.975], axis=0, method="nearest")
    return [(int(one), int(other)) for one, other in zip(best, worst, strict=True)]
