"""Solving a `letters` puzzle exactly."""

from random import Random

from ketting.puzzles import LettersPuzzle
from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.clues import Clues, OutOfTime
from ketting_client.solvers.letters.repair import completed, repaired

_EXACT_SHARE = 0.9
_LAST_REPAIRS = 20_000


def best_values(puzzle: LettersPuzzle, deadline: Deadline, rng: Random) -> list[int]:
    """Find a solution, or else values with few wrong totals."""
    known = _solution(puzzle, deadline.part(_EXACT_SHARE), rng)
    if known is None:
        return repaired(puzzle, _LAST_REPAIRS, deadline, rng)
    return list(completed(puzzle, known, rng).values())


def _solution(puzzle: LettersPuzzle, deadline: Deadline, rng: Random) -> dict[str, int] | None:
    clues = Clues()
    for word, total in zip(puzzle.words, puzzle.totals, strict=True):
        if (more := clues.adding(word, total)) is None:
            return None
        clues = more
    try:
        return clues.values(puzzle.low, puzzle.high, deadline, rng)
    except OutOfTime:
        return None
