"""Rows of cells: read however a spreadsheet or an editor saved them, and written as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.text import decode_text
from ketting.workbook import Sheet, is_workbook, read_sheets

MAX_FILE_BYTES = 4 * 2**20
MAX_LINES = 10_000

# Three zeros after a point or a comma could as well be a thousand.
_WHOLE = re.compile(r"([+-]?[0-9]{1,30})(?:[.,]00?)?")
_NUMERIC = re.compile(r"[+-]?[.,]?[0-9][0-9.,/' ]*(?:[eE][+-]?[0-9]+)?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](?:\.[0-9]{1,30})?[eE]\+?[0-9]{1,2}")
# A spreadsheet's #DIV/0! or #N/A is a cell. Text that is copied from a chat can have ``` around it.
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|```)")
# No comments: a heading `#`, a number such as `#007`, and a row that also ends in `#`.
_ROW_WITH_HASH = re.compile(r"#(?:[A-Za-z]*[0-9][\w.-]*)?[,;\t]+[^,;\t]|.*[,;\t]#\s*$")
HEADINGS_WITH_HASH = re.compile(r"\s*#[,;\t] ?\w")
_TOTAL = re.compile(
    r"(?i)(?:\w+ )?(?:(?:kolom|rij)?(?:som(?:men)?|totaal)"
    r"|totale?[ns]?|totaux|sums?|sommes?|Σ)(?: \D+)?:?"
)
_ROW_NUMBERS = re.compile(
    r"(?i)(?:#|n[ro°º]|num|number|nummer|num[eé]ro|id|index|row|rij|ligne|rang[eé]e)\.?"
    r"(?: ?(?:#|n[ro°]\.?|number|nummer))?"
)
_QUOTED_CELL = re.compile(r'(?<![^,;\t\n])"(?:[^"]++|"")*+"(?![^,;\t\n])')
_FILLED = re.compile(r'[^\s,;"]')
_QUOTED = re.compile(r'"[^"]*"')
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = (*"=+-@", *"＝＋－＠")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–", "-") | dict.fromkeys("\u00a0\u202f", " ") | dict.fromkeys("\u200b\ufeff")
)


class Line(NamedTuple):
    number: int
    cells: list[str]


def read_rows(data: bytes | str) -> list[Line]:
    r"""The filled rows of a pasted text, a CSV file, or the first sheet of an .xlsx or .ods file.

    Tabs, semicolons or commas part the cells, and spaces never do. A row ends at its last
    filled cell.

    >>> read_rows("Ann Smith;6B\r\n\r\nBo;6A")
    [Line(number=1, cells=['Ann Smith', '6B']), Line(number=3, cells=['Bo', '6A'])]
    """
    # A quoted cell, such as an address, can run over several lines.
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), file_text(data))
    lines = filled_lines(text, keep=_ROW_WITH_HASH)
    rows = split_cells(lines, _commonest_separator(lines.values()))
    return [
        Line(number, cells[: max(at for at, cell in enumerate(cells, 1) if cell)])
        for number, cells in rows
        if any(cells) and cells[0] != "sep="
    ]


def _commonest_separator(lines: Iterable[str]) -> str:
    """The one that most lines have, since a title, a total or a cell can hold any of them."""
    bare = [_QUOTED.sub("", line) for line in lines]
    if len(bare) > 1 and bare[0].count(",") == 1:  # which may be a title's
        del bare[0]
    return max("\t;,", key=lambda each: sum(each in line for line in bare) or each == ",")


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file in which no spreadsheet takes anybody's text for a formula."""
    text = io.StringIO()
    # All text is quoted, since some spreadsheets split at semicolons too.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in rows)
    # Without a byte order mark, Excel takes UTF-8 for its own code page.
    return text.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell


def file_text(data: bytes | str) -> str:
    """The text of a file, or of a workbook's first sheet."""
    return next(sheet_texts(data), "")


def sheet_texts(data: bytes | str) -> Iterator[str]:
    """The text of a file, or of each sheet of a workbook as it would be pasted."""
    check_file_size(len(data))
    if isinstance(data, bytes) and is_workbook(data):
        return (_with_tabs(sheet).translate(_TYPOGRAPHY) for sheet in read_sheets(data))
    if "\0" in (text := decode_text(data)):
        raise InvalidInput(Reason.NO_TEXT())
    return iter([text.translate(_TYPOGRAPHY)])


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InvalidInput(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")


def _with_tabs(sheet: Sheet) -> str:
    text = io.StringIO()
    # The last tab shows what the separator is, also where there is one column.
    csv.writer(text, delimiter="\t", lineterminator="\t\n").writerows(sheet)
    return text.getvalue()


def is_json(text: str) -> bool:
    return text.lstrip().startswith(("[", "{"))


def read_json(text: str) -> object:
    """Parse JSON with its numbers as text, so that they are read by the same rules as a cell."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
        ) from None
    except RecursionError:
        raise InvalidInput("the JSON is nested too deeply") from None


def filled_lines(text: str, keep: re.Pattern[str] | None = None) -> dict[int, str]:
    """The lines by number, without empty rows and `#` comments, other than those to `keep`."""
    filled = (
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if _FILLED.search(line) and (not _COMMENT.match(line) or (keep and keep.match(line)))
    )
    lines = dict(islice(filled, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InvalidInput(f"the file has more lines than the limit of {MAX_LINES}")
    return lines


def split_cells(lines: dict[int, str], separator: str) -> list[Line]:
    """The cells of each line, unquoted and trimmed. A space stands for any run of blanks."""
    split = []
    for number, line in lines.items():
        text = " ".join(line.split()) if separator == " " else line
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InvalidInput(f"line {number}: {error}") from None
        split.append(Line(number, [cell.strip() for cell in cells]))
    return split


def separator_in(line: str, candidates: str) -> str:
    """The first of the candidates that the line holds, or else a space."""
    return next((each for each in candidates if each in line.strip()), " ")


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, whole or not."""
    return bool(_NUMERIC.fullmatch(cell))


def is_total(cell: str) -> bool:
    """Whether the cell is the name of a row or a column of sums."""
    return len(cell) < 40 and bool(_TOTAL.fullmatch(cell))


def names_row_numbers(heading: str) -> bool:
    return bool(_ROW_NUMBERS.fullmatch(heading))


def whole_number(cell: object) -> int:
    """The number in a cell, which a spreadsheet may have given decimals.

    >>> whole_number("-12.00")
    -12
    """
    if cell is None or cell == "":
        raise InvalidInput(Reason.CELL_EMPTY())
    if not isinstance(cell, str):
        raise InvalidInput("not a number")
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    if _SCIENTIFIC.fullmatch(cell) and (number := Fraction(cell)).denominator == 1:
        return int(number)
    if cell.lstrip("+-").isdecimal() and is_numeric(cell):
        raise InvalidInput(Reason.CELL_TOO_LARGE(cell=cell))
    if is_numeric(cell):
        raise InvalidInput(Reason.CELL_NOT_WHOLE(cell=cell))
    raise InvalidInput(Reason.CELL_NO_NUMBER(cell=cell))
