"""The record for a list of words: how many can be right at once, and with how small values."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ketting.words.values import alphabet_of
from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.lattice import Lattice
from ketting_client.solvers.letters.solver import Clues, OutOfTime

Span = tuple[int, int]


class Record(NamedTuple):
    run: int
    """How many words, from the first, have their totals."""
    values: dict[str, int]
    blocker: str | None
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
    run, blocker = _unbounded_run(words, totals)
    clues = Clues(words[:run], totals[:run])
    try:
        values = clues.values(*span, deadline.part(0.5), rng) if span else clues.any_values(rng)
    except OutOfTime:
        values = None
    if values is not None:
        return _smallest(Record(run, values, blocker), clues, span, deadline, rng)
    assert span, "elimination has shown that values of some size exist"
    record = _bounded_run(words[:run], totals[:run], span, deadline, rng)
    if record.run == run:
        record = record._replace(blocker=blocker)
    return _smallest(record, Clues(words[: record.run], totals[: record.run]), span, deadline, rng)


def _unbounded_run(words: Sequence[str], totals: Sequence[int]) -> tuple[int, str | None]:
    """Elimination alone settles this, and shows the reason."""
    alphabet = alphabet_of(words)
    lattice = Lattice.everything(len(alphabet))
    for run, (word, total) in enumerate(zip(words, totals, strict=True)):
        narrower = lattice.where([alphabet.index(letter) for letter in word], total)
        if narrower is None or narrower.twins():
            return run, _blocker(lattice, alphabet, word, total)
        lattice = narrower
    return len(words), None


def _blocker(lattice: Lattice, alphabet: str, word: str, total: int) -> str:
    terms = [alphabet.index(letter) for letter in word]
    base, step = lattice.reach(terms)
    if not step:
        return f"the words before it make it worth {base}, not {total}"
    # Scaled up, the total is within reach. Letters that are equal even then say the most.
    scaled = Lattice([x * step for x in lattice.origin], lattice.basis).where(terms, total * step)
    if twins := scaled and scaled.twins():
        return f"a total of {total} would force {alphabet[twins[0]]} = {alphabet[twins[1]]}"
    offset = f"{base % step} more than " if base % step else ""
    return f"it can only be {offset}a multiple of {step}, and {total} is not"


def _bounded_run(
    words: Sequence[str], totals: Sequence[int], span: Span, deadline: Deadline, rng: Random
) -> Record:
    """Take on one word after another, until the range has no room for it."""
    record = Record(0, {}, None)
    while record.run < len(words) and not deadline.passed():
        run = record.run + 1
        try:
            values = Clues(words[:run], totals[:run]).values(*span, deadline, rng)
        except OutOfTime:
            break
        if values is None:
            reason = f"a total of {totals[run - 1]} leaves no distinct values in the range"
            return record._replace(blocker=reason)
        record = Record(run, values, None)
    return record


def _smallest(
    record: Record, clues: Clues, span: Span | None, deadline: Deadline, rng: Random
) -> Record:
    """Bisect between the largest value so far and a bound that is too tight.

    A bound that takes long to settle is passed over at first, because looser ones may be easy.
    """
    low, high = span or (-record.largest, record.largest)
    too_tight = tried = len(record.values) // 2 - 1
    while too_tight + 1 < record.largest:
        last_chance = tried + 1 >= record.largest
        bound = min((tried + record.largest) // 2, 2 * tried + 2, record.largest - 1)
        time = deadline if last_chance else deadline.part(0.2)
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
