"""Rows of cells in a file, however a spreadsheet or an editor saved them."""

import csv
import json
import re
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.text import decode_text, quoted

MAX_FILE_BYTES = 4 * 2**20
MAX_LINES = 10_000

# Three zeros after a point or a comma could as well be a thousand.
_WHOLE = re.compile(r"([+-]?[0-9]{1,30})(?:[.,]00?)?")
_NUMERIC = re.compile(r"[+-]?[.,]?[0-9][0-9.,/' ]*(?:[eE][+-]?[0-9]+)?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9](?:\.[0-9]{1,30})?[eE]\+?[0-9]{1,2}")
# A spreadsheet's #DIV/0! or #N/A is a cell.
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")
_FILLED = re.compile(r'[^\s,;"]')
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–", "-") | dict.fromkeys("\u00a0\u202f", " ") | dict.fromkeys("\u200b\ufeff")
)


class Line(NamedTuple):
    number: int
    cells: list[str]


def file_text(data: bytes | str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInput(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    if isinstance(data, bytes) and data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InvalidInput("this is a workbook or a document: save it as CSV or plain text")
    return decode_text(data).translate(_TYPOGRAPHY)


def is_json(text: str) -> bool:
    return text.lstrip().startswith(("[", "{"))


def read_json(text: str) -> object:
    """Numbers stay text, so that they are read by the same rules as a cell."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise InvalidInput(
            f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
        ) from None
    except RecursionError:
        raise InvalidInput("the JSON is nested too deeply") from None


def filled_lines(text: str) -> dict[int, str]:
    """The lines by number, without empty rows and `#` comments."""
    filled = (
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if _FILLED.search(line) and not _COMMENT.match(line)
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


def whole_number(cell: object, place: str) -> int:
    """The number in a cell, which a spreadsheet may have given decimals.

    >>> whole_number("-12.00", "line 1")
    -12
    """
    if cell is None or cell == "":
        raise InvalidInput(f"{place}: the cell is empty")
    if not isinstance(cell, str):
        raise InvalidInput(f"{place}: not a number")
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    if _SCIENTIFIC.fullmatch(cell) and (number := Fraction(cell)).denominator == 1:
        return int(number)
    if cell.lstrip("+-").isdecimal() and is_numeric(cell):
        raise InvalidInput(f"{place}: {quoted(cell)} is too large")
    if is_numeric(cell):
        raise InvalidInput(
            f"{place}: {quoted(cell)} is not a whole number; write no fractions or thousands marks"
        )
    raise InvalidInput(f"{place}: {quoted(cell)} is not a number")
