"""Letter values by substitution and repair: quick, and with no promise of a solution."""

from random import Random

from ketting.puzzles import LettersPuzzle
from ketting_client.solvers.deadline import Deadline

_ACCEPT_WORSE = 0.03


def repaired(puzzle: LettersPuzzle, repairs: int, deadline: Deadline, rng: Random) -> list[int]:
    """Repair so many times, and return the values that had the fewest wrong totals."""
    values = best = _substituted(puzzle, rng)
    wrong = _wrong(puzzle, values)
    fewest = len(wrong)
    for _ in range(repairs):
        if not wrong or deadline.passed():
            break
        word, short = rng.choice(wrong)
        letter = rng.choice(word)
        value = values[letter] + short // word.count(letter)
        if not puzzle.low <= value <= puzzle.high:
            value = rng.randint(puzzle.low, puzzle.high)
        # Whichever letter had the value gets the old one in return.
        tried = {at: values[letter] if held == value else held for at, held in values.items()}
        tried[letter] = value
        still_wrong = _wrong(puzzle, tried)
        if rng.random() < _ACCEPT_WORSE ** max(0, len(still_wrong) - len(wrong)):
            values, wrong = tried, still_wrong
            if len(wrong) < fewest:
                best, fewest = values, len(wrong)
    return [best[letter] for letter in puzzle.alphabet]


def completed(puzzle: LettersPuzzle, known: dict[str, int], rng: Random) -> dict[str, int]:
    """Give the letters without a value unused ones."""
    drawn = rng.sample(range(puzzle.low, puzzle.high + 1), len(puzzle.alphabet))
    taken = set(known.values())
    unused = (value for value in drawn if value not in taken)
    return {at: known[at] if at in known else next(unused) for at in puzzle.alphabet}


def _substituted(puzzle: LettersPuzzle, rng: Random) -> dict[str, int]:
    """Work out each letter that is the last unknown of a word, and guess the rest."""
    known: dict[str, int] = {}
    before = -1
    while before < len(known):
        before = len(known)
        for word, total in zip(puzzle.words, puzzle.totals, strict=True):
            unknown = [letter for letter in word if letter not in known]
            if len(set(unknown)) == 1:
                value = (total - sum(known.get(letter, 0) for letter in word)) // len(unknown)
                if puzzle.low <= value <= puzzle.high and value not in known.values():
                    known[unknown[0]] = value
    return completed(puzzle, known, rng)


def _wrong(puzzle: LettersPuzzle, values: dict[str, int]) -> list[tuple[str, int]]:
    """List the words with a wrong total, and what each is short of."""
    return [
        (word, short)
        for word, total in zip(puzzle.words, puzzle.totals, strict=True)
        if (short := total - sum(map(values.__getitem__, word)))
    ]
