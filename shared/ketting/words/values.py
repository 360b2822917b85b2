"""The values of words, and their order."""

import operator
from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral

from ketting.errors import InvalidInput
from ketting.text import quoted


def check_alphabet(alphabet: str) -> None:
    seen = set()
    for letter in alphabet:
        if not letter.isupper():
            raise InvalidInput(f"{quoted(letter)} in the alphabet is not a capital")
        if letter in seen:
            raise InvalidInput(f"{quoted(letter)} is in the alphabet twice")
        seen.add(letter)


def alphabet_of(words: Iterable[str]) -> str:
    """The letters that the words use, in order."""
    return "".join(sorted(set().union(*words)))


def word_values(words: Iterable[str], alphabet: str, values: Sequence[int]) -> list[int]:
    """What each word is worth.

    >>> word_values(["BOB", "BEE"], "BEO", [1, 4, 3])
    [5, 9]
    """
    worth = _worth(alphabet, values)
    totals = []
    for word in words:
        try:
            totals.append(sum(worth[letter] for letter in word))
        except KeyError as stray:
            letter = quoted(stray.args[0])
            raise InvalidInput(f"{letter} in {quoted(word)} is not in the alphabet") from None
    return totals


def _worth(alphabet: str, values: Sequence[int]) -> dict[str, int]:
    check_alphabet(alphabet)
    if len(values) != len(alphabet):
        raise InvalidInput(
            f"the alphabet has {len(alphabet)} letters, but there are {len(values)} values"
        )
    for letter, value in zip(alphabet, values, strict=True):
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise InvalidInput(f"the value of {letter} is not an integer")
    return dict(zip(alphabet, map(int, values), strict=True))


def is_sorted(numbers: Iterable[float], descending: bool = False, strict: bool = False) -> bool:
    precedes = operator.lt if strict else operator.le
    return all(precedes(b, a) if descending else precedes(a, b) for a, b in pairwise(numbers))


def sort_words(
    words: Sequence[str], alphabet: str, values: Sequence[int], descending: bool = False
) -> list[str]:
    """The words by value, and equal ones alphabetically. `descending` reverses both."""
    ranked = sorted(zip(word_values(words, alphabet, values), words, strict=True))
    return [word for _, word in (reversed(ranked) if descending else ranked)]
