"""Which line of a roster each hand-in belongs to."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from ketting.roster.names import plain_words
from ketting_client.entries.collection import HandIn

_NUMBER = re.compile(r"(?<![^\W\d_])[a-z]?\d{4,}|\d{4,}", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"[a-z]?(\d{5,})")
# Moodle's grading worksheet writes a word before the number that its download has.
_PARTICIPANT = re.compile(r"(?i)^(?:participante?|deelnemer|teilnehmer/in) ?(?=\d+$)")
_MOST_WORDS = 8
_ALIKE = 0.85


class Listed(NamedTuple):
    """A line of a roster. `handles` are its other cells that nobody shares, such as a user name."""

    name: str
    student_id: str | None = None
    handles: tuple[str, ...] = ()


class Matching(NamedTuple):
    """By hand-in, as indexes: its line, or else the lines that it could be."""

    lines: dict[int, int]
    #: Those in `lines` for which only a part of the name speaks.
    guessed: set[int]
    doubts: dict[int, list[int]]


class _Person(NamedTuple):
    """A hand-in or a line, in the forms that are compared."""

    words: list[str]
    numbers: set[str]
    #: User names and addresses. A line also has there what may be a site's own number.
    handles: set[str]
    site_key: str = ""


def match(hand_ins: Sequence[HandIn], roster: Sequence[Listed]) -> Matching:
    """Pair those that fit each other and nobody else, going from the surest sign to the least."""
    lines = {at: _listed(line) for at, line in enumerate(roster)}
    authors = {at: _author(hand_in) for at, hand_in in enumerate(hand_ins)}
    found = Matching({}, set(), {})

    def fitting(fits: Callable[[_Person, _Person], bool]) -> dict[int, list[int]]:
        return {
            at: [number for number, line in lines.items() if fits(author, line)]
            for at, author in authors.items()
        }

    for fits in (_by_number, _by_name_and_key, _by_name, _by_part_of_name):
        options = fitting(fits)
        if fits is _by_number:  # a slip in a number must not hand one's work to another
            for at, named in fitting(_has_the_name).items():
                if options[at] and not set(options[at]) & set(named):
                    options[at] += named
        claims = Counter(number for numbers in options.values() for number in numbers)
        in_doubt = {number for numbers in found.doubts.values() for number in numbers}
        for at, numbers in options.items():
            if len(numbers) == 1 and claims[numbers[0]] == 1 and numbers[0] not in in_doubt:
                found.lines[at] = numbers[0]
                del authors[at], lines[numbers[0]]
                if fits is _by_part_of_name:
                    found.guessed.add(at)
            elif numbers:
                found.doubts[at] = numbers
                del authors[at]
    found.doubts.update({at: numbers for at, numbers in fitting(_looks_alike).items() if numbers})
    for numbers in found.doubts.values():
        numbers[:] = [number for number in numbers if number in lines] or numbers
    return found


def named_by(paths: Iterable[str], roster: Sequence[Listed]) -> list[int]:
    """List the lines that a file or folder at the top of a hand-in is named after."""
    tops = {PurePosixPath(path.partition("/")[0]).stem for path in paths}
    named = [_Person(_words(top), _plain(_NUMBER.findall(top)), set()) for top in tops]
    return [
        at
        for at, line in enumerate(map(_listed, roster))
        if any(_by_number(each, line) or _by_name(each, line) for each in named)
    ]


def _listed(line: Listed) -> _Person:
    numbers = _plain([line.student_id])
    handles = _plain(_PARTICIPANT.sub("", handle) for handle in line.handles)
    return _Person(_words(line.name), numbers, numbers | handles)


def _author(hand_in: HandIn) -> _Person:
    name, label = hand_in.name, hand_in.label
    user = label.user_name if label else name
    numbers = _plain([*_NUMBER.findall(name), user])
    handles = _plain([user]) if label or not name.isdigit() else set()
    return _Person(_words(name), numbers, handles, _plain_number(label.key) if label else "")


def _plain(texts: Iterable[str | None]) -> set[str]:
    return {_plain_number(text) for text in texts if text}


def _words(name: str) -> list[str]:
    return plain_words(_NUMBER.sub(" ", name.partition("@")[0]))


def _plain_number(text: str) -> str:
    """Make s0123456, 123456 and S0123456@school.example the same."""
    plain = text.casefold().partition("@")[0]
    return digits[1].lstrip("0") if (digits := _LONG_NUMBER.fullmatch(plain)) else plain


def _by_number(author: _Person, line: _Person) -> bool:
    return bool(author.numbers & line.numbers or author.handles & line.handles)


def _by_name_and_key(author: _Person, line: _Person) -> bool:
    """A site's own number only backs a name: it may equal a stranger's student number."""
    return author.site_key in line.handles and (
        _by_part_of_name(author, line) or _looks_alike(author, line)
    )


def _by_name(author: _Person, line: _Person) -> bool:
    return _has_the_name(author, line) and not _numbers_differ(author, line)


def _has_the_name(author: _Person, line: _Person) -> bool:
    """Whether the names differ only in order and in spaces left out. Ann Ali is not Anna Li."""
    own = "".join(author.words)
    if len(own) != sum(map(len, line.words)) or not _is_made_of(own, line.words):
        return False
    both_ways = (author.words, line.words), (line.words, author.words)
    return any(all(_is_made_of(word, parts) for word in words) for words, parts in both_ways)


def _by_part_of_name(author: _Person, line: _Person) -> bool:
    """Whether one name has all of the other, which leaves out a middle name, for one."""
    own = "".join(author.words)
    has_all = bool(line.words) and Counter(line.words) <= Counter(author.words)
    return (has_all or _is_made_of(own, line.words)) and not _numbers_differ(author, line)


def _looks_alike(author: _Person, line: _Person) -> bool:
    own = "".join(author.words)
    turned = ("".join(line.words[at:] + line.words[:at]) for at in range(len(line.words)))
    return bool(difflib.get_close_matches(own, list(turned), 1, _ALIKE))


def _numbers_differ(author: _Person, line: _Person) -> bool:
    """Whether both have a student number of one kind, which is not the same."""
    own, listed = ({n for n in it.numbers if n.isdigit() and len(n) > 4} for it in (author, line))
    return not own & listed and bool(set(map(len, own)) & set(map(len, listed)))


def _is_made_of(squeezed: str, words: list[str]) -> bool:
    """Whether it is some of the words in any order, without spaces, as Canvas writes a name."""
    words = words[:_MOST_WORDS]
    return any(
        squeezed == word or _is_made_of(squeezed[len(word) :], words[:at] + words[at + 1 :])
        for at, word in enumerate(words)
        if squeezed.startswith(word)
    )
