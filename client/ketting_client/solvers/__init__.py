"""The built-in puzzle solvers, by level. NumPy is imported only when a level needs it."""

from importlib import import_module
from random import Random
from typing import Any

from ketting.errors import InvalidInput
from ketting.protocol.names import HOUSE_LEVELS
from ketting.puzzles import LettersPuzzle, Puzzle, SortedPuzzle, SortPuzzle, SumsPuzzle
from ketting.sums.search import try_at_random
from ketting.sums.table import copy_table
from ketting.text import quoted
from ketting_client.solvers.deadline import Deadline

LEVELS = HOUSE_LEVELS

_RANDOM_TRIES = 100
_TABU_STEPS = {"easy": 0, "medium": 5, "hard": None}
_REPAIRS = {"easy": 0, "medium": 2000}


def prepare(level: str) -> None:
    """Do the slow imports, so that the first puzzle doesn't pay for them."""
    _check(level)
    if level != "random":
        import_module(f"{__name__}.sums.solver")
        import_module(f"{__name__}.letters.solver")


def solve(puzzle: Puzzle, level: str, think_ms: float, seed: int | None = None) -> Any:
    """Find the best well-formed answer that this level can in time. Safe in any thread.

    >>> solve(SumsPuzzle([[1, 2], [1, 2]]), "max", think_ms=1000) in ([[0, 1]], [[1, 1]])
    True
    """
    _check(level)
    deadline, rng = Deadline(think_ms / 1000), Random(seed)
    if level == "random":
        return _guess(puzzle, deadline, rng)
    if isinstance(puzzle, SumsPuzzle):
        from ketting_client.solvers.sums.solver import lower_error, solve_table

        if level in _TABU_STEPS:
            return lower_error(puzzle.table, _TABU_STEPS[level], deadline, rng).moves
        return solve_table(puzzle.table, deadline, rng).moves
    if isinstance(puzzle, LettersPuzzle):
        from ketting_client.solvers.letters.repair import repaired
        from ketting_client.solvers.letters.solver import best_values

        if level in _REPAIRS:
            return repaired(puzzle, _REPAIRS[level], deadline, rng)
        return best_values(puzzle, deadline, rng)
    return puzzle.known_solution()


def _check(level: str) -> None:
    if level not in LEVELS:
        raise InvalidInput(f"there is no level {quoted(level)}: choose from {', '.join(LEVELS)}")


def _guess(puzzle: Puzzle, deadline: Deadline, rng: Random) -> Any:
    match puzzle:
        case SumsPuzzle():
            moves = []
            for move in try_at_random(copy_table(puzzle.table), _RANDOM_TRIES, rng.randint):
                if move:
                    moves.append(move)
                if deadline.passed():
                    break
            return puzzle.canonical(moves)
        case LettersPuzzle():
            return rng.sample(range(puzzle.low, puzzle.high + 1), len(puzzle.alphabet))
        case SortedPuzzle():
            return rng.random() < 0.5
        case SortPuzzle():
            return rng.sample(puzzle.words, len(puzzle.words))
        case _:
            totals = puzzle.word_values()
            return [rng.randint(min(totals), max(totals)) for _ in totals]
