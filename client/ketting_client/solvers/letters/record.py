"""The record for a list of words: how many can be right at once, and with how small values."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.clues import Clues, OutOfTime

Span = tuple[int, int]

_SMALL_GAP = 8


class Record(NamedTuple):
    run: int
    """How many words, from the first, have their totals."""
    values: dict[str, int]
    blocker: str | None = None
    """Why the next word can't join. None if there is no next word, or if time ran out."""
    smallest: bool = False
    """Whether it is proved that no values for this run stay closer to zero."""

    @property
    def largest(self) -> int:
        return max(map(abs, self.values.values()), default=0)


def find_record(
    words: Sequence[str], totals: Sequence[int], span: Span | None, deadline: Deadline, rng: Random
) -> Record:
    """The longest run with distinct values, within `span` if there is one."""
    runs, blocker = [Clues()], None
    for word, total in zip(words, totals, strict=True):
        if (longer := runs[-1].adding(word, total)) is None:
            blocker = runs[-1].objection(word, total)
            break
        runs.append(longer)
    if span:
        record = _longest_within(runs, span, deadline, rng)
    else:
        record = Record(len(runs) - 1, runs[-1].any_values(rng))
    if record.run == len(runs) - 1:
        record = record._replace(blocker=blocker)
    return _smallest(record, runs[record.run], span, deadline, rng)


def _longest_within(runs: Sequence[Clues], span: Span, deadline: Deadline, rng: Random) -> Record:
    """Try all the words, and failing that one more at a time until the range has no room."""
    with suppress(OutOfTime):
        if (values := runs[-1].values(*span, deadline.part(0.5), rng)) is not None:
            return Record(len(runs) - 1, values)
    record = Record(0, {})
    with suppress(OutOfTime):
        for run in range(1, len(runs)):
            if (values := runs[run].values(*span, deadline, rng)) is None:
                return record._replace(blocker="no distinct values in the range give its total")
            record = Record(run, values)
    return record


def _smallest(
    record: Record, clues: Clues, span: Span | None, deadline: Deadline, rng: Random
) -> Record:
    """Close the gap between the largest value so far and a bound that is too tight.

    A bound that takes long to settle is passed over at first, because looser ones may be easy.
    """
    low, high = span or (-record.largest, record.largest)
    too_tight = tried = len(record.values) // 2 - 1
    while too_tight + 1 < record.largest:
        gap = record.largest - tried
        # The search returns the smallest values that it meets, so a small gap needs no halving.
        bound = record.largest - 1 if gap <= _SMALL_GAP else tried + min(gap // 2, tried + 2)
        time = deadline.part(0.2) if gap > 1 else deadline
        try:
            values = clues.values(max(low, -bound), min(high, bound), time, rng)
        except OutOfTime:
            if deadline.passed():
                return record
            tried = bound
            continue
        if values is None:
            too_tight = tried = bound
        else:
            record = record._replace(values=values)
    return record._replace(smallest=True)
