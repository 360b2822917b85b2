"""The pupils in a school's file, with their student numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.roster.columns import Columns, Row, stands_out, student_number
from ketting.roster.names import MAX_ROSTER, clean_roster
from ketting.roster.wording import heading_of, is_dummy, is_staff, is_title, is_total, says_name
from ketting.spreadsheet import read_rows
from ketting.text import printable, shortened

MAX_COLUMNS = 60  # further to the right are only marks
NO_COLUMN = -1

_NO_NUMBER = ("", "na", "nvt", "x")
_ROWS_ABOVE_HEADINGS = 20
_ROWS_TO_JUDGE_BY = 30


class Column(NamedTuple):
    heading: str
    sample: str


class ClassList(NamedTuple):
    names: list[str]
    ids: list[str | None]  # a student number for each name
    columns: list[Column]
    name_columns: list[int]
    id_column: int | None


def read_roster(data: bytes | str) -> list[str]:
    r"""The names in a list, or in a CSV file or workbook with other columns beside them.

    >>> read_roster("Class 6B\nNr;Achternaam;Tussenvoegsel;Roepnaam\n1;Vries;de;Jan\n2;Li;;Mei")
    ['Jan de Vries', 'Mei Li']
    """
    if not (names := read_class_list(data).names):
        raise InvalidInput(Reason.NO_NAMES())
    return names


def read_class_list(
    data: bytes | str, name_columns: Sequence[int] | None = None, id_column: int | None = None
) -> ClassList:
    r"""As `read_roster`, with student numbers, and from the columns that the teacher picks.

    Columns count from 0, and an `id_column` of -1 is none. Where no column looks like names,
    there are no names, but still the columns to pick from.

    >>> read_class_list("Student ID,Name\n007,Mei Li\n,Total")[:2]
    (['Mei Li'], ['007'])
    """
    table = _table(data)
    if not name_columns:
        name_columns = table.names_by_heading() or table.names_by_content()
    name_columns = list(dict.fromkeys(name_columns))
    if id_column is None:
        id_column = table.student_numbers()
    elif id_column == NO_COLUMN:
        id_column = None
    for at in (*name_columns, id_column or 0):
        if not 0 <= at < len(table.cells):
            raise InvalidInput(Reason.NO_SUCH_COLUMN(n=at + 1))
    pupils = list(_pupils(table, name_columns, id_column))
    shown = pupils[0].row if pupils else table.rows[0]
    headings = table.headings or [""] * len(shown)
    columns = [
        Column(_short(heading), _short(cell or next(iter(cells), "")))
        for heading, cell, cells in zip(headings, shown, table.cells, strict=True)
    ]
    names = clean_roster([pupil.name for pupil in pupils])
    return ClassList(names, [pupil.id for pupil in pupils], columns, name_columns, id_column)


class _Pupil(NamedTuple):
    name: str
    id: str | None
    row: Row


def _pupils(table: Columns, name_columns: list[int], id_column: int | None) -> Iterator[_Pupil]:
    roles, seen = table.roles(), set()
    lengths = Counter(len(_number(row, id_column)) for row in table.rows)
    for row in table.rows:
        name = _clean(" ".join(row[at] for at in name_columns))
        if not name or is_dummy(name) or any(is_staff(row[at]) for at in roles):
            continue
        number = _number(row, id_column)
        address = next((cell for cell in row if "@" in cell), "")
        label = next(filter(None, row))
        is_pupil = address or (len(number) > 2 and lengths[len(number)] > 1)
        if not is_pupil and is_total(name if any(map(str.isalpha, name)) else label):
            continue
        # Somebody can have a row for each group or visit. Without proof, they are namesakes.
        proof = number or address
        if not proof or (name, proof) not in seen:
            seen.add((name, proof))
            yield _Pupil(name, number or None, row)


def _number(row: Row, id_column: int | None) -> str:
    """A row's student number, without what only says that there is none."""
    number = "" if id_column is None else _clean(student_number(row[id_column]))
    return "" if "".join(filter(str.isalnum, number)).lower() in _NO_NUMBER else number


def _table(data: bytes | str) -> Columns:
    ragged = [line.cells[:MAX_COLUMNS] for line in read_rows(data)]
    if len(ragged) > 2 * MAX_ROSTER:
        raise InvalidInput(Reason.ROSTER_TOO_LONG(n=MAX_ROSTER))
    width = max(map(len, ragged), default=0)
    rows = [(*row, *[""] * (width - len(row))) for row in ragged if any(row)]
    headings, below = _split(rows)
    if not below:
        raise InvalidInput(Reason.NO_NAMES())
    if headings and not any(headings[1:]):  # so a comma in a row is part of its name
        joined = Columns(None, below)
        parts = joined.names_by_content() or [0]
        if len(parts) > 1:
            return Columns(headings[:1], [[" ".join(row[at] for at in parts)] for row in below])
    return Columns(headings, below)


def _split(rows: Sequence[Row]) -> tuple[Row | None, Sequence[Row]]:
    """The headings, and the rows below them."""
    top = range(min(len(rows), _ROWS_ABOVE_HEADINGS))
    at = max(top, key=lambda at: _worth_as_headings(rows, at), default=None)
    if at is not None and _worth_as_headings(rows, at):
        return rows[at], _first_part(rows[at], rows[at + 1 :])
    rows = _without_title(rows)
    if rows and (stands_out(rows[0], rows[1:_ROWS_TO_JUDGE_BY]) or _is_headings(rows[0])):
        return rows[0], rows[1:]
    return None, rows


def _worth_as_headings(rows: Sequence[Row], at: int) -> int:
    """How many of a row's cells are known headings, if there are names under them."""
    known = [cell for cell in rows[at] if heading_of(cell)]
    is_plain = any(map(says_name, known))
    # Rows above the headings are dropped, so one word that could be a name won't do there.
    if not known or (at > 0 and len(known) == 1 and not is_plain and not _is_wider(rows, at)):
        return 0
    table = Columns(rows[at], rows[at + 1 : at + _ROWS_TO_JUDGE_BY] or [[""] * len(rows[at])])
    is_blank = at == 0 and is_plain and not any(table.cells[rows[at].index(c)] for c in known)
    return len(known) if is_blank or table.names_by_heading() else 0


def _first_part(headings: Row, rows: Sequence[Row]) -> list[Row]:
    """The rows under these headings, which each page may repeat, up to a next part's."""
    part: list[Row] = []
    for row in rows:
        if row != headings and not (row[0] == headings[0] and _is_headings(row[:8])):
            part.append(row)
            continue
        if part and _is_lone(part[-1]) and not _is_lone(row) and _is_caption(part[-1]):
            del part[-1]
        if row != headings:
            break
    return part


def _is_headings(row: Row) -> bool:
    return len({heading_of(cell) for cell in row} - {None}) > 1 and not any(
        "@" in cell or cell.isdigit() for cell in row
    )


def _without_title(rows: Sequence[Row]) -> Sequence[Row]:
    if len(rows) > 1 and _is_lone(rows[0]):
        alone = not any(map(_is_lone, rows[1:]))
        title, *others = (" ".join(row) for row in rows[:3])
        if (alone and _is_caption(rows[0])) or (is_title(title) and not any(map(is_title, others))):
            return rows[1:]
    return rows


def _is_wider(rows: Sequence[Row], at: int) -> bool:
    return sum(map(bool, rows[at])) > sum(map(bool, rows[at - 1]))


def _is_lone(row: Row) -> bool:
    return sum(map(bool, row)) == 1


def _is_caption(row: Row) -> bool:
    text = " ".join(row).strip()
    return is_title(text) or any(char.isdigit() or char == ":" for char in text)


def _clean(text: str) -> str:
    return printable(" ".join(text.split()))


def _short(text: str) -> str:
    return shortened(_clean(text))
