"""Choosing the words whose totals give away every letter's value.

Where a list has too few words that fit together, a letter by itself serves as a clue.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random

from ketting.words.values import alphabet_of

_TRIES = 40


def ladder(words: Sequence[str], rungs: int, rng: Random) -> list[str]:
    """Clues that each bring in one new letter, as O, BOB, BEE and ODD do."""
    return min((_climb(words, rungs, rng) for _ in range(5)), key=_bare_letters)


def _climb(words: Sequence[str], rungs: int, rng: Random) -> list[str]:
    clues: list[str] = []
    known: set[str] = set()
    while len(clues) < rungs or len(clues[-1]) == 1:
        news = {word: new for word in words if (new := set(word) - known)}
        if not news:
            break
        steps = [word for word, new in news.items() if len(new) == 1]
        longer = [word for word in steps if len(word) > 1]
        if steps:
            clues.append(rng.choice(longer or steps))
        else:
            nearest = min(_shuffled(list(news), rng), key=lambda word: len(news[word]))
            clues.append(rng.choice(sorted(news[nearest])))
        known.update(clues[-1])
    return clues


def web(words: Sequence[str], size: int, by_pairs: bool, rng: Random) -> list[str]:
    """Clues for about `size` letters that say nothing alone, but together fix every value.

    With `by_pairs`, taking one clue from another always shows the next letter.
    """
    letters = {word: frozenset(word) for word in words if len(set(word)) > 1}
    woven = []
    for _ in range(_TRIES):
        clues = _weave(letters, size, rng)
        if not _bare_letters(clues) and len(clues) >= size and (not by_pairs or _pairs_do(clues)):
            return clues
        woven.append(clues)
    return min(woven, key=_bare_letters)


def _weave(letters: dict[str, frozenset[str]], size: int, rng: Random) -> list[str]:
    unused = _shuffled(list(letters), rng)
    clues = _Independent()
    known: set[str] = set()
    while unused and not len(clues.words) == len(known) >= size:
        word = min(unused, key=lambda word: len(letters[word] - known)) if known else unused[0]
        if len(clues.words) >= 2 and len(known | letters[word]) > size + 1:
            break
        unused.remove(word)
        clues.add(word)
        known |= letters[word]
    for letter in _shuffled(sorted(known), rng):
        clues.add(letter)
    return _shuffled(clues.words, rng)


class _Independent:
    """Words of which no total follows from the others."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._rows: dict[str, dict[str, int]] = {}

    def add(self, word: str) -> None:
        """Keep the word if anything is left of it after eliminating the others."""
        left: dict[str, int] = Counter(word)
        for pivot, row in self._rows.items():
            if times := left.get(pivot):
                left = {
                    letter: count
                    for letter in left | row
                    if (count := left.get(letter, 0) * row[pivot] - row.get(letter, 0) * times)
                }
        if left:
            self._rows[min(left)] = left
            self.words.append(word)


def _pairs_do(clues: Sequence[str]) -> bool:
    """Whether each letter in turn follows from one clue or from the difference of two."""
    facts = [set(clue) for clue in clues] + [
        {letter for letter in a + b if a.count(letter) != b.count(letter)}
        for a, b in combinations(clues, 2)
    ]
    unknown = set(alphabet_of(clues))
    while found := [left for fact in facts if len(left := fact & unknown) == 1]:
        unknown.difference_update(*found)
    return not unknown


def _bare_letters(clues: Sequence[str]) -> int:
    return sum(len(clue) == 1 for clue in clues)


def _shuffled(items: Sequence[str], rng: Random) -> list[str]:
    return rng.sample(items, len(items))
