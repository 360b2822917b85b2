"""The four kinds of word puzzle as a room shows and judges them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import ClassVar

import msgspec

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.text import quoted
from ketting.words.search import small_solution
from ketting.words.values import alphabet_of, is_sorted, sort_words, word_values

MAX_LETTERS = 64
MAX_WORDS = 200
MAX_WORD_LENGTH = 40
MAX_NUMBER = 2**53 - 1


class _GivenValues(msgspec.Struct, frozen=True, tag_field="kind"):
    """A question about words whose letters' values are given."""

    alphabet: str
    values: list[int]
    words: list[str]

    def word_values(self) -> list[int]:
        return word_values(self.words, self.alphabet, self.values)

    def check(self) -> None:
        """Refuse a puzzle that breaks the rules or the limits."""
        _check_words(self.words, self.alphabet)
        _check_size(self.values, "a letter's value")
        _check_size(self.word_values(), "a word's value")


class ValuesPuzzle(_GivenValues, frozen=True, tag="values"):
    """What is each word worth?"""

    attempts: ClassVar[int | None] = 3

    def canonical(self, answer: object) -> list[int | None]:
        """Check an answer, in which None is a value that was left open."""
        given = list(answer) if isinstance(answer, list | tuple) else []
        _integers([0 if each is None else each for each in given], len(self.words), "word")
        return given

    def miss(self, answer: object) -> int:
        """How many values are wrong."""
        return _differences(self.canonical(answer), self.known_solution())

    def known_solution(self) -> list[int]:
        return self.word_values()


class SortedPuzzle(_GivenValues, frozen=True, tag="sorted"):
    """Are the words' values in order?"""

    descending: bool = False
    strict: bool = False

    attempts: ClassVar[int | None] = 1

    def canonical(self, answer: object) -> bool:
        if not isinstance(answer, bool):
            raise InvalidInput("the answer must be true or false")
        return answer

    def miss(self, answer: object) -> int:
        return int(self.canonical(answer) != self.known_solution())

    def known_solution(self) -> bool:
        return is_sorted(self.word_values(), self.descending, self.strict)


class SortPuzzle(_GivenValues, frozen=True, tag="sort"):
    """Put the words in order of value."""

    descending: bool = False

    attempts: ClassVar[int | None] = 3

    def canonical(self, answer: object) -> list[str]:
        count = len(self.words)
        if not isinstance(answer, list | tuple) or len(answer) != count:
            raise InvalidInput(f"the answer must be a list of all {count} words")
        unused = Counter(self.words)
        for place, word in enumerate(answer, 1):
            if not isinstance(word, str):
                raise InvalidInput(f"item {place} of the answer is not a word")
            if word not in unused:
                raise InvalidInput(f"{quoted(word)} is not one of the words")
            if not unused[word]:
                raise InvalidInput(f"{quoted(word)} is in the answer too often")
            unused[word] -= 1
        return list(answer)

    def miss(self, answer: object) -> int:
        """How many words are out of place."""
        return _differences(self.canonical(answer), self.known_solution())

    def known_solution(self) -> list[str]:
        return sort_words(self.words, self.alphabet, self.values, self.descending)


class LettersPuzzle(msgspec.Struct, frozen=True, tag_field="kind", tag="letters"):
    """Give the letters distinct values from `low` to `high` so that each word has its total.

    >>> puzzle = LettersPuzzle("BEO", ["O", "BOB", "BEE"], [3, 5, 9], 1, 9)
    >>> puzzle.miss([1, 4, 3]), puzzle.miss([1, 5, 3])
    (0, 1)
    """

    alphabet: str
    words: list[str]
    totals: list[int]
    low: int
    high: int

    attempts: ClassVar[int | None] = None

    def canonical(self, answer: object) -> list[int]:
        values = _integers(answer, len(self.alphabet), "letter")
        holders: dict[int, str] = {}
        for letter, value in zip(self.alphabet, values, strict=True):
            if not self.low <= value <= self.high:
                raise InvalidInput(f"{letter} is {value}, outside {self.low} to {self.high}")
            if value in holders:
                raise InvalidInput(
                    f"{holders[value]} and {letter} are both {value}: values must be distinct"
                )
            holders[value] = letter
        return values

    def miss(self, answer: object) -> int:
        """How many words have the wrong total."""
        totals = word_values(self.words, self.alphabet, self.canonical(answer))
        return _differences(totals, self.totals)

    def check(self) -> None:
        """Refuse a puzzle that breaks the rules or the limits."""
        _check_words(self.words, self.alphabet)
        check_clues(self.words, self.totals)
        _check_size((self.low, self.high), "low or high")
        if self.high - self.low + 1 < len(self.alphabet):
            raise InvalidInput(
                f"{self.low} to {self.high} has too few values for {len(self.alphabet)} letters"
            )

    def known_solution(self) -> list[int] | None:
        """A solution, if one can be had at once."""
        return small_solution(self.alphabet, self.words, self.totals, self.low, self.high)


WordsPuzzle = ValuesPuzzle | SortedPuzzle | SortPuzzle | LettersPuzzle


def check_clues(words: Sequence[str], totals: Sequence[int]) -> None:
    """Refuse words and totals that break the limits."""
    _check_words(words, alphabet_of(words))
    if len(totals) != len(words):
        raise InvalidInput(f"there are {len(words)} words, but {len(totals)} totals")
    _check_size(totals, "a total")


def _check_words(words: Sequence[str], alphabet: str) -> None:
    if not 1 <= len(words) <= MAX_WORDS:
        raise InvalidInput(f"a puzzle has 1 to {MAX_WORDS} words, not {len(words)}")
    if not 1 <= len(alphabet) <= MAX_LETTERS:
        raise InvalidInput(f"an alphabet has 1 to {MAX_LETTERS} letters, not {len(alphabet)}")
    for word in words:
        if not 1 <= len(word) <= MAX_WORD_LENGTH:
            raise InvalidInput(Reason.WORD_LENGTH(n=MAX_WORD_LENGTH, word=word))
    word_values(words, alphabet, range(len(alphabet)))  # Names a letter that doesn't belong.


def _check_size(numbers: Iterable[int], what: str) -> None:
    if any(abs(number) > MAX_NUMBER for number in numbers):
        raise InvalidInput(f"{what} is beyond ±{MAX_NUMBER}")


def _integers(answer: object, count: int, each: str) -> list[int]:
    if not isinstance(answer, list | tuple) or len(answer) != count:
        raise InvalidInput(f"the answer must be a list of {count} integers, one for each {each}")
    for place, number in enumerate(answer, 1):
        if type(number) is not int:
            raise InvalidInput(f"item {place} of the answer is not an integer")
    _check_size(answer, "a number in the answer")
    return list(answer)


def _differences(given: Iterable[object], right: Iterable[object]) -> int:
    return sum(a != b for a, b in zip(given, right, strict=True))
