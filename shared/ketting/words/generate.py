"""Fresh word puzzles from a list of words and secret values."""

from collections.abc import Callable, Sequence
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple

from ketting.words.clues import ladder, web
from ketting.words.puzzle import LettersPuzzle, SortedPuzzle, SortPuzzle, ValuesPuzzle, WordsPuzzle
from ketting.words.values import alphabet_of, is_sorted, sort_words, word_values


class _WordsLevel(NamedTuple):
    words: int
    lengths: range
    values: range


_GIVEN_VALUES = {
    "easy": _WordsLevel(3, range(3, 5), range(1, 10)),
    "medium": _WordsLevel(5, range(4, 7), range(1, 21)),
    "hard": _WordsLevel(7, range(5, 10), range(-20, 21)),
    "bot": _WordsLevel(50, range(3, 10), range(-999, 1000)),
}
_SECRET_VALUES = {
    "easy": _WordsLevel(5, range(1, 5), range(1, 10)),
    "medium": _WordsLevel(5, range(2, 5), range(1, 10)),
    "hard": _WordsLevel(8, range(3, 6), range(1, 21)),
    "bot": _WordsLevel(26, range(4, 10), range(1, 27)),
}
_FEWEST_BOT_CLUES = 18

Generated = tuple[WordsPuzzle, Any]


def generate_values(vocabulary: Sequence[str], level: str, rng: Random) -> Generated:
    puzzle = ValuesPuzzle(*_draw(vocabulary, _GIVEN_VALUES[level], rng))
    return puzzle, puzzle.known_solution()


def generate_sorted(vocabulary: Sequence[str], level: str, rng: Random) -> Generated:
    """Make a list that is as often in order as not, and when not, then only just."""
    descending, strict, in_order = (rng.random() < 0.5 for _ in range(3))
    for _ in range(100):  # A list of anagrams allows only one of the two answers.
        alphabet, values, words = _draw(vocabulary, _GIVEN_VALUES[level], rng)
        words = sort_words(words, alphabet, values, descending)
        # Under `strict`, a tie is already the one flaw.
        if not in_order and is_sorted(word_values(words, alphabet, values), descending, strict):
            at = rng.randrange(len(words) - 1)
            words[at], words[at + 1] = words[at + 1], words[at]
        puzzle = SortedPuzzle(alphabet, values, words, descending, strict)
        if puzzle.known_solution() == in_order:
            break
    return puzzle, puzzle.known_solution()


def generate_sort(vocabulary: Sequence[str], level: str, rng: Random) -> Generated:
    alphabet, values, words = _draw(vocabulary, _GIVEN_VALUES[level], rng)
    descending = rng.random() < 0.5
    solution = sort_words(words, alphabet, values, descending)
    while words == solution:
        rng.shuffle(words)
    return SortPuzzle(alphabet, values, words, descending), solution


def generate_letters(vocabulary: Sequence[str], level: str, rng: Random) -> Generated:
    size, _, span = _SECRET_VALUES[level]
    pool = _fitting(vocabulary, _SECRET_VALUES[level])
    if level == "bot":
        words = rng.sample(pool, min(len(pool), rng.randint(_FEWEST_BOT_CLUES, size)))
        alphabet = alphabet_of([*words, ascii_uppercase])
    else:
        words = (
            ladder(pool, size, rng) if level == "easy" else web(pool, size, level != "hard", rng)
        )
        alphabet = alphabet_of(words)
    high = max(span[-1], len(alphabet))
    values = rng.sample(range(1, high + 1), len(alphabet))
    return LettersPuzzle(alphabet, words, word_values(words, alphabet, values), 1, high), values


GENERATORS: dict[str, Callable[[Sequence[str], str, Random], Generated]] = {
    "values": generate_values,
    "sorted": generate_sorted,
    "sort": generate_sort,
    "letters": generate_letters,
}


def _draw(
    vocabulary: Sequence[str], level: _WordsLevel, rng: Random
) -> tuple[str, list[int], list[str]]:
    """An alphabet, its values and some words."""
    pool = _fitting(vocabulary, level)
    words = rng.sample(pool, min(len(pool), level.words))
    alphabet = alphabet_of(words)
    return alphabet, rng.choices(level.values, k=len(alphabet)), words


def _fitting(vocabulary: Sequence[str], level: _WordsLevel) -> Sequence[str]:
    """The words of the level's lengths, or all of a list that has few such words."""
    fitting = [word for word in vocabulary if len(word) in level.lengths]
    return fitting if len(fitting) >= 3 * level.words else vocabulary
