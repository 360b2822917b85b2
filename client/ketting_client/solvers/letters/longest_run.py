"""How many words of a list can have their totals at once, and with how small values."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.clues import Clues, OutOfTime

Span = tuple[int, int]

_SMALL_GAP = 8


class LongestRun(NamedTuple):
    length: int
    """How many words, from the first, have their totals."""
    values: dict[str, int]
    blocker: str | None = None
    """Why the next word can't join. None if there is no next word, or if time ran out."""
    smallest: bool = False
    """Whether it is proved that no values for this run stay closer to zero."""

    @property
    def largest(self) -> int:
        return max(map(abs, self.values.values()), default=0)


def find_longest_run(
    words: Sequence[str], totals: Sequence[int], span: Span | None, deadline: Deadline, rng: Random
) -> LongestRun:
    """Find the longest run with distinct values, within `span` if there is one."""
    runs, blocker = [Clues()], None
    for word, total in zip(words, totals, strict=True):
        if (longer := runs[-1].adding(word, total)) is None:
            blocker = runs[-1].why_refused(word, total)
            break
        runs.append(longer)
    if span:
        longest = _longest_within(runs, span, deadline, rng)
    else:
        longest = LongestRun(len(runs) - 1, runs[-1].any_values(rng))
    if longest.length == len(runs) - 1:
        longest = longest._replace(blocker=blocker)
    return _smallest(longest, runs[longest.length], span, deadline, rng)


def _longest_within(
    runs: Sequence[Clues], span: Span, deadline: Deadline, rng: Random
) -> LongestRun:
    """Try all the words, and failing that one more at a time until the range has no room."""
    with suppress(OutOfTime):
        if (values := runs[-1].values(*span, deadline.part(0.5), rng)) is not None:
            return LongestRun(len(runs) - 1, values)
    longest = LongestRun(0, {})
    with suppress(OutOfTime):
        for run in range(1, len(runs)):
            if (values := runs[run].values(*span, deadline, rng)) is None:
                return longest._replace(blocker="no distinct values in the range give its total")
            longest = LongestRun(run, values)
    return longest


def _smallest(
    longest: LongestRun, clues: Clues, span: Span | None, deadline: Deadline, rng: Random
) -> LongestRun:
    """Close the gap between the largest value so far and a bound that is too tight.

    A bound that takes long to settle is passed over at first, because looser ones may be easy.
    """
    low, high = span or (-longest.largest, longest.largest)
    too_tight = tried = len(longest.values) // 2 - 1
    while too_tight + 1 < longest.largest:
        gap = longest.largest - tried
        # The search returns the smallest values that it meets, so a small gap needs no halving.
        bound = longest.largest - 1 if gap <= _SMALL_GAP else tried + min(gap // 2, tried + 2)
        time = deadline.part(0.2) if gap > 1 else deadline
        try:
            values = clues.values(max(low, -bound), min(high, bound), time, rng)
        except OutOfTime:
            if deadline.passed():
                return longest
            tried = bound
            continue
        if values is None:
            too_tight = tried = bound
        else:
            longest = longest._replace(values=values)
    return longest._replace(smallest=True)
