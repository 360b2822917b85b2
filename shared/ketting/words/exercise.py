"""The course exercise's functions, under their Dutch names."""

from collections.abc import Iterable, Sequence

from ketting.words.values import is_sorted, sort_words, word_values


def woordwaarde(woord: str, alfabet: str, waarden: Sequence[int]) -> int:
    """The sum of the values of a word's letters.

    >>> woordwaarde("BOB", "BEO", [1, 4, 3])
    5
    """
    return word_values([woord], alfabet, waarden)[0]


def woordwaarden(woorden: str, alfabet: str, waarden: Sequence[int]) -> tuple[int, ...]:
    """The value of each word in a list with commas.

    >>> woordwaarden("BOB,BEE", "BEO", [1, 4, 3])
    (5, 9)
    """
    return tuple(word_values(_split(woorden), alfabet, waarden))


def isgesorteerd(reeks: Iterable[float], dalend: bool = False, strikt: bool = False) -> bool:
    """Whether the numbers rise, or with `dalend` fall. `strikt` forbids repeats.

    >>> isgesorteerd([1, 2, 2]), isgesorteerd([1, 2, 2], strikt=True)
    (True, False)
    """
    return is_sorted(reeks, dalend, strikt)


def sorteer(woorden: str, alfabet: str, waarden: Sequence[int], dalend: bool = False) -> list[str]:
    """The words by value, and equal ones alphabetically. `dalend` reverses both.

    >>> sorteer("BEE,EB,BOB", "BEO", [1, 4, 3])
    ['BOB', 'EB', 'BEE']
    """
    return sort_words(_split(woorden), alfabet, waarden, dalend)


def _split(words: str) -> list[str]:
    return words.split(",") if words else []
