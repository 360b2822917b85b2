"""Which columns of a school's file hold what: told by a heading, and checked against the cells."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from ketting.roster.names import MAX_LISTED_NAME
from ketting.roster.wording import Heading, heading_of, is_pupil, is_staff

Row = Sequence[str]
T = TypeVar("T")

_NO_PART_OF_A_NAME = re.compile(r"[0-9@]|^\W*$|^[a-z]$|^(?:true|false)$", re.IGNORECASE)
_NUMBER_OR_ADDRESS = re.compile("[0-9@]")
_STUDENT_NUMBER = re.compile(r"(?=\D*\d)[\w ./-]{1,40}")
_LONG_NUMBER = re.compile("[A-Za-z]{0,3}[0-9]{4,9}")
# A site's or a spreadsheet's ways to keep a number's leading zeros.
_GUARDED = re.compile(r"""[#'](.*)|="(.*)"|(\d+)[.,]00?""")

_NAMES = (
    (Heading.CALLED, Heading.INFIX, Heading.LAST_NAME),
    (Heading.FIRST_NAME, Heading.INFIX, Heading.LAST_NAME),
    # Beside a first or a last name, a plain "name" is the other of the two.
    (Heading.CALLED, Heading.INFIX, Heading.NAME),
    (Heading.FIRST_NAME, Heading.INFIX, Heading.NAME),
    (Heading.FIRST_NAME, Heading.WHOLE_NAME),
    (Heading.WHOLE_NAME,),
    (Heading.NAME, Heading.INFIX, Heading.LAST_NAME),
    (Heading.IDENTIFIER,),
    (Heading.NAME,),
    (Heading.CALLED,),
    (Heading.FIRST_NAME,),
    (Heading.LAST_NAME,),
)
_NUMBERS = (Heading.STUDENT_NUMBER, Heading.IDENTIFIER, Heading.ID, Heading.NUMBER)


class Columns:
    """Rows of one width, under their headings if they have any."""

    def __init__(self, headings: Row | None, rows: Sequence[Row]) -> None:
        self.headings, self.rows = headings, rows
        self._meanings = [heading_of(text) for text in headings or ()]
        self.cells = [list(filter(None, column)) for column in zip(*rows, strict=True)]

    def names_by_heading(self) -> list[int]:
        found: dict[Heading, int] = {}
        for at, meaning in enumerate(self._meanings):
            if meaning and meaning not in found and self._holds_names(at, meaning):
                found[meaning] = at
        options = [
            [found[part] for part in parts if part in found]
            for parts in _NAMES
            if parts[0] in found and parts[-1] in found
        ]
        return next((each for each in options if self._is_a_name(each)), [])

    def names_by_content(self) -> list[int]:
        """All columns but numbers, classes, roles, dates and addresses."""
        if len(self.cells) == 1:
            return [0]
        alike = [
            at
            for at, cells in enumerate(self.cells)
            if _most(cells, _could_be_name)
            and not (len(cells) > 3 and len(set(cells)) == 1)
            and not _most(cells, is_pupil)
        ]
        return alike if len(alike) <= 4 else []

    def student_numbers(self) -> int | None:
        for wanted in _NUMBERS:
            for at, meaning in enumerate(self._meanings):
                if meaning is wanted and self._holds_numbers(at, long=wanted is Heading.NUMBER):
                    return at
        if self.headings is not None or len(self.cells) == 1:
            return None
        alike = [at for at in range(len(self.cells)) if self._holds_numbers(at, long=True)]
        return alike[0] if len(alike) == 1 else None

    def roles(self) -> list[int]:
        headed = {at for at, meaning in enumerate(self._meanings) if meaning is Heading.ROLE}
        return [at for at, cells in enumerate(self.cells) if at in headed or _are_roles(cells)]

    def _holds_names(self, at: int, meaning: Heading) -> bool:
        cells = self.cells[at]
        if meaning is Heading.INFIX:
            return True
        if meaning is Heading.IDENTIFIER:
            # A site knows everybody by this, but the names only of those who have signed in.
            others = [self.cells[i] for i, it in enumerate(self._meanings) if it is Heading.NAME]
            return _most(cells, lambda cell: " " in cell and _could_be_name(cell)) or any(
                len(names) < len(cells) for names in others
            )
        if meaning is Heading.CALLED and len(cells) < self._count(Heading.FIRST_NAME):
            return False
        if meaning is Heading.WHOLE_NAME and _most(cells, _LONG_NUMBER.fullmatch):
            return False
        return _most(cells, _has_letters) and not _are_roles(cells)

    def _count(self, meaning: Heading) -> int:
        return len(self.cells[self._meanings.index(meaning)]) if meaning in self._meanings else 0

    def _is_a_name(self, columns: list[int]) -> bool:
        """Whether the last part adds to the first, and doesn't hold it already."""
        pairs = [(row[columns[0]], row[columns[-1]]) for row in self.rows if row[columns[0]]]
        return not _most(pairs, lambda pair: set(_words(pair[0])) < set(_words(pair[1])))

    def _holds_numbers(self, at: int, long: bool) -> bool:
        numbers = [student_number(cell) for cell in self.cells[at]]
        pattern = _LONG_NUMBER if long else _STUDENT_NUMBER
        return _most(numbers, pattern.fullmatch) and (len(set(numbers)) > 1 or len(numbers) == 1)


def student_number(cell: str) -> str:
    """The number as the school knows it.

    >>> student_number("#007"), student_number('="007"')
    ('007', '007')
    """
    guarded = _GUARDED.fullmatch(cell)
    return "".join(guarded.groups("")) if guarded else cell


def stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is headings, in any language: it has words above numbers or addresses."""
    filled = list(filter(None, row))
    if len(below) < 2 or len(filled) < 2 or not all(map(_could_be_name, filled)):
        return False
    columns = zip(row, *below, strict=True)
    return any(top and all(map(_NUMBER_OR_ADDRESS.search, cells)) for top, *cells in columns)


def _are_roles(cells: Sequence[str]) -> bool:
    some = cells[:20]
    return any(map(is_pupil, some)) and _most(
        some, lambda cell: cell.isalpha() and (is_pupil(cell) or is_staff(cell))
    )


def _has_letters(cell: str) -> bool:
    return "@" not in cell and any(map(str.isalpha, cell))


def _could_be_name(cell: str) -> bool:
    return len(cell) <= MAX_LISTED_NAME and not _NO_PART_OF_A_NAME.search(cell)


def _words(cell: str) -> list[str]:
    return cell[:MAX_LISTED_NAME].replace(",", " ").split()


def _most(cells: Sequence[T], test: Callable[[T], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)
