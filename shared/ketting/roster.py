"""A roster: who may enter, read from a school's file, and which of them a player is."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.spreadsheet import read_rows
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

# The headings of the columns that hold a name, as `_words` spells them.
_HEADINGS = {
    "whole": (
        "full name, display name, student name, pupil name, student, pupil, learner, participant,"
        " volledige naam, naam leerling, leerlingnaam, leerling, deelnemer, nom complet,"
        " nom prenom, prenom nom, nom et prenom, nom de leleve, eleve, eleves, etudiant"
    ),
    "first": "first name, firstname, given name, forename, first, roepnaam, voornaam, prenom",
    "middle": "tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels, tussenv, tv",
    "last": (
        "last name, lastname, surname, family name, last, achternaam, familienaam, nom de famille"
    ),
    "any": "name, names, naam, namen, nom, noms",
}
_PART_OF = {heading: part for part, known in _HEADINGS.items() for heading in known.split(", ")}
_ROWS_ABOVE_HEADINGS = 20
_NO_PART_OF_A_NAME = re.compile(r"[0-9@]|^[a-z]$|^(?:true|false)$", re.IGNORECASE)


def read_roster(data: bytes | str) -> list[str]:
    r"""The names in a list, or in a CSV file or workbook with other columns beside them.

    >>> read_roster("Class 6B\nNr;Achternaam;Tussenvoegsel;Roepnaam\n1;Vries;de;Jan\n2;Li;;Mei")
    ['Jan de Vries', 'Mei Li']
    """
    rows = [line.cells for line in read_rows(data)]
    if len(rows) > 2 * MAX_ROSTER:
        raise InvalidInput(Reason.ROSTER_TOO_LONG(n=MAX_ROSTER))
    headings = [_name_columns(row) for row in rows[:_ROWS_ABOVE_HEADINGS]]
    if columns := max(headings, key=len, default=[]):
        heading = rows[at := headings.index(columns)]
        rows = [row for row in rows[at + 1 :] if row != heading]
        if len(heading) == 1:  # so a comma in a row is part of its name
            columns = _columns_like_names(rows)
    else:
        columns = _columns_like_names(rows)
    names = (" ".join(row[column] for column in columns if column < len(row)) for row in rows)
    if not (roster := clean_roster(list(names))):
        raise InvalidInput(Reason.NO_NAMES())
    return roster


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
    words = _words(name)
    return {"".join(words), " ".join(sorted(words))} if words else {name}


def names_within(line: str) -> Iterator[str]:
    """The names that could stand for a line.

    >>> list(names_within("Jan de Vries"))
    ['Jan de Vries', 'jan de', 'jan vries', 'de vries']
    """
    yield line
    words = _words(line)[:_MOST_WORDS]
    for count in range(len(words) - 1, 1, -1):
        yield from map(" ".join, combinations(words, count))


def _best_lines(roster: Sequence[str], name: str) -> list[str]:
    if name in roster:
        return [name]
    if not (own := _words(name)):
        return []
    listed = {line: _words(line) for line in roster}
    # Joined, since not every language puts a space between names.
    found = [line for line, words in listed.items() if "".join(words) == "".join(own)]
    found = found or [line for line, words in listed.items() if sorted(words) == sorted(own)]
    if not found and len(own) > 1:
        found = [line for line, words in listed.items() if Counter(own) <= Counter(words)]
    return found


def _name_columns(row: Sequence[str]) -> list[int]:
    """The columns that make up a name, in its order, if this row has their headings."""
    found: dict[str, int] = {}
    for column, cell in enumerate(row):
        if len(cell) <= MAX_LISTED_NAME and (part := _PART_OF.get(" ".join(_words(cell)))):
            found.setdefault(part, column)
    # Beside a first or a last name, a plain "name" is the other of the two.
    for parts in (("first", "middle", "last"), ("whole",), ("first", "middle", "any")):
        if parts[0] in found and parts[-1] in found:
            return [found[part] for part in parts if part in found]
    return [found[part] for part in ("first", "any", "last") if part in found]


def _columns_like_names(rows: Sequence[Sequence[str]]) -> list[int]:
    """Guess the names' columns without headings: all but numbers, classes, dates and addresses."""
    cells: defaultdict[int, list[str]] = defaultdict(list)
    for row in rows:
        for column, cell in enumerate(row):
            cells[column] += [cell] if cell else []
    return [
        column
        for column, own in cells.items()
        if 2 * sum(bool(_NO_PART_OF_A_NAME.search(cell)) for cell in own) < len(own)
        and not (len(own) > 3 and len(set(own)) == 1)
    ] or [0]


def _words(name: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    return [word for word in _BETWEEN_WORDS.split(plain.translate(_PLAIN_LETTERS)) if word]
