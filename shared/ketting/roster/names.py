"""A roster: its names, and which of them a player is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.text import printable, quoted

MAX_ROSTER = 500
MAX_LISTED_NAME = 100

_MOST_WORDS = 8  # of a line whose words are combined in every way
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that have no accent to take off, but that a foreign keyboard lacks all the same.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": "", "’": ""}
)
_BETWEEN_WORDS = re.compile(r"[\s,._\-‐–()/・]+")


def clean_roster(names: Sequence[str]) -> list[str]:
    """The names with single spaces, and without blank ones. Namesakes are listed twice."""
    if len(names) > MAX_ROSTER:
        raise InvalidInput(Reason.ROSTER_TOO_LONG(n=MAX_ROSTER))
    for name in names:
        if len(name) > MAX_LISTED_NAME:
            raise InvalidInput(f"{quoted(name)} is longer than {MAX_LISTED_NAME} characters")
    cleaned = (printable(" ".join(name.split())) for name in names)
    return [name for name in cleaned if name]


def find_on_roster(roster: Sequence[str], name: str) -> str | None:
    """The one listed name that a player's name stands for.

    Case, accents, punctuation and the order of the words don't matter. As a listed name may be
    too long for a player, two of its words will do, if they fit nobody else.

    >>> find_on_roster(["Vries, Zoë Anna de", "Jan de Vries"], "zoe de vries")
    'Vries, Zoë Anna de'
    >>> find_on_roster(["Vries, Zoë Anna de", "Jan de Vries"], "de Vries")
    """
    found = _best_lines(roster, name)
    return found[0] if len(found) == 1 else None


def lines_of(roster: Sequence[str], names: Sequence[str], others: Sequence[str]) -> list[str]:
    """The lines of somebody who has gone by these names, of which the surest comes first.

    Those who have entered under the `others` keep their lines.

    >>> lines_of(["Li, Mei", "Li, Mei", "Jan"], ["mei li", "Jan"], ["Li, Mei", "Jan"])
    ['Li, Mei']
    """

    def is_free(line: str) -> bool:
        near = (other for other in others if _best_lines([line], other))
        return roster.count(line) > sum(line in _best_lines(roster, other) for other in near)

    own: list[str] = []
    for name in dict.fromkeys(names):
        if not any(_best_lines([line], name) or _best_lines([name], line) for line in own):
            free = list(filter(is_free, _best_lines(roster, name)))
            own += free if len(free) == 1 else []
    return own


def spellings(name: str) -> set[str]:
    """Two names have one of these in common if a roster takes them for the same whole name.

    >>> sorted(spellings("Vries, Zoë de"))
    ['de vries zoe', 'vrieszoede']
    """
    words = plain_words(name)
    return {"".join(words), " ".join(sorted(words))} if words else {name}


def names_within(line: str) -> Iterator[str]:
    """The names that could stand for a line.

    >>> list(names_within("Jan de Vries"))
    ['Jan de Vries', 'jan de', 'jan vries', 'de vries']
    """
    yield line
    words = plain_words(line)[:_MOST_WORDS]
    for count in range(len(words) - 1, 1, -1):
        yield from map(" ".join, combinations(words, count))


def _best_lines(roster: Sequence[str], name: str) -> list[str]:
    if name in roster:
        return [name]
    if not (own := plain_words(name)):
        return []
    listed = {line: plain_words(line) for line in roster}
    # Joined, since not every language puts a space between names.
    found = [line for line, words in listed.items() if "".join(words) == "".join(own)]
    found = found or [line for line, words in listed.items() if sorted(words) == sorted(own)]
    if not found and len(own) > 1:
        found = [line for line, words in listed.items() if Counter(own) <= Counter(words)]
    return found


def plain_words(name: str) -> list[str]:
    """The words in lower case, without accents and punctuation."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    return [word for word in _BETWEEN_WORDS.split(plain.translate(_PLAIN_LETTERS)) if word]
