"""What stands around a table in a file: titles, column names, row labels and sums."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ketting import spreadsheet
from ketting.errors import Cause, InvalidInput
from ketting.reasons import Reason
from ketting.spreadsheet import is_numeric, is_total, names_row_numbers
from ketting.sums.search import has_solution
from ketting.sums.table import MAX_SIDE, Table

Cells = list[str]
Lines = dict[int, str]  # by number

_SEPARATORS = "\t;,"
_LABEL = re.compile(r"[^\W\d_].*|[0-9]+[.):]")
_LABEL_WITH_SPACE = re.compile(r"^\s*([^\W\d_]+) ([0-9]+:)|^\s*(?i:(row|rij|ligne) ([0-9]+))")
_DATE_OR_NUMBERED_TITLE = re.compile(r"\d+-\d+-\d+[\s,;]*$|\d+[.)] [^\W\d_]{2}")
_YEAR = re.compile("20[0-9][0-9]")
_IN_A_SERIES = re.compile(r"[^\W\d_]|\D+\d+")
_LONGEST_TITLE = 4000
_FEWEST_SUMMED = 6  # cells; fewer add up by chance


class Grid(NamedTuple):
    """The cells of one table by line, and the names above them if it has any."""

    rows: dict[int, Cells]
    headings: Cells

    def columns(self, start: int, stop: int | None) -> "Grid":
        rows = {number: cells[start:stop] for number, cells in self.rows.items()}
        return Grid(rows, self.headings[start:stop])


def blocks(filled: Lines) -> Iterator[Lines]:
    """The lines of each table with its titles. An empty row or a title starts a new one."""
    titles = _titles(filled)
    block: Lines = {}
    height = 0
    for number, line in filled.items():
        # One row is no puzzle: a gap beside it is a slip, or the file is double-spaced.
        after_gap = number - 1 not in filled and number + 1 in filled and number + 1 not in titles
        if (height and number in titles) or (height > 1 and after_gap):
            yield block
            block, height = {}, 0
        block[number] = line
        height += number not in titles
    yield block


def grids(block: Lines) -> Iterator[Grid]:
    """The tables that stand side by side in these lines, without what is around them."""
    if not block:
        return
    titles = _titles(block)
    if (start := next((number for number in block if number not in titles), None)) is None:
        return
    # A title can hold any punctuation, so the last line tells the separator.
    separator = spreadsheet.separator_in(block[max(block)], _SEPARATORS)
    if separator == " ":
        block = {number: _LABEL_WITH_SPACE.sub(r"\1\2\3\4", line) for number, line in block.items()}
    lines = spreadsheet.split_cells(block, separator)
    above = [cells for number, cells in lines if number < start]
    headings = above[-1] if above else []
    # Between spaces, the words of a title would pass for column names.
    if separator == " " and 2 * sum(len(cell) <= 2 for cell in headings) <= len(headings):
        headings = []
    rows = {number: cells for number, cells in lines if number >= start}
    for grid in _side_by_side(Grid(rows, headings)):
        yield _without_labels(_without_sums(_trimmed(grid)))


def check_meant(table: Table, headings: Cells) -> None:
    """Refuse a table of which an edge may as well be numbering or sums, since nothing says which.

    Numbering and sums would hardly leave a table that can be solved.
    """
    if (doubt := _doubtful_edge(table, headings)) and not has_solution(table):
        raise InvalidInput(doubt)


def _doubtful_edge(table: Table, headings: Cells) -> Cause | None:
    height, width = len(table), len(table[0])
    columns = [list(column) for column in zip(*table, strict=True)]
    if (height - 1) * width >= _FEWEST_SUMMED and height > 2 and _ends_in_sums(columns):
        return Reason.TABLE_SUM_ROW()
    if headings and all(map(_IN_A_SERIES.fullmatch, headings)):
        return None
    if height > 2 and width > 2 and _counts(columns[0]):
        return Reason.TABLE_NUMBERED_ROWS()
    varies = len(set(columns[-1])) > 1
    if (width - 1) * height >= _FEWEST_SUMMED and width > 2 and varies and _ends_in_sums(table):
        return Reason.TABLE_SUM_COLUMN()
    if height > 2 and width > 2 and _counts(table[0]) and has_solution(table[1:]) is not False:
        return Reason.TABLE_NUMBERED_COLUMNS()
    return None


def _ends_in_sums(rows: Table) -> bool:
    return all(row[-1] == sum(row[:-1]) for row in rows) and any(row[-1] for row in rows)


def _counts(numbers: Sequence[int]) -> bool:
    return numbers[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(numbers))


def _is_numbering(cells: Cells) -> bool:
    return any(cells == [str(n) for n in range(first, first + len(cells))] for first in (0, 1))


def _titles(lines: Lines) -> set[int]:
    """The lines that are words, and not a row of numbers with a label or a slip."""
    cells = {number: _filled_cells(line) for number, line in lines.items()}
    words = {number for number, line in lines.items() if _is_words(line, cells[number])}
    labels = {_stem(own[0]) for number, own in cells.items() if own and number not in words}
    labels.discard("")
    last_row = max(cells.keys() - words, default=0)

    def is_slip(number: int) -> bool:
        own = cells[number]
        ends_table = number - 1 == last_row > 0 and len(own) == len(cells[last_row])
        around = (cells.get(at, ()) for at in (number - 1, number + 1) if at not in words)
        is_inside = len(own) > 2 and [len(each) for each in around] == [len(own)] * 2
        return any(map(is_numeric, own)) and (ends_table or is_inside or _stem(own[0]) in labels)

    return {number for number in words if not is_slip(number)}


def _filled_cells(line: str) -> Cells:
    start = line[:_LONGEST_TITLE]
    separator = spreadsheet.separator_in(start, _SEPARATORS)
    return list(filter(None, (cell.strip(' "\t') for cell in start.split(separator))))


def _stem(label: str) -> str:
    return "".join(filter(str.isalpha, label))


def _is_words(line: str, cells: Cells) -> bool:
    if not cells or _DATE_OR_NUMBERED_TITLE.match(line.strip(' \t,;"')):
        return bool(cells)
    text = "".join(cells)
    if not (letters := sum(map(str.isalpha, text))):
        return False
    numeric = list(map(is_numeric, cells))
    if not any(numeric):
        # Mostly digits are a row with an odd separator, and x, x, x is a row to fill in.
        is_filler = len(cells) > 1 and len(set(cells)) == 1 and (len(cells[0]) < 2 or "/" in text)
        return not is_filler and sum(map(str.isdigit, text)) <= 4 * letters
    if len(cells[0]) < 2 or not cells[0][:2].isalpha():
        return False
    if spreadsheet.separator_in(line, _SEPARATORS) != " ":
        return sum(numeric) == 1
    is_dated = sum(numeric) == 2 and bool(_YEAR.fullmatch(cells[-1]))
    return is_dated or not any(a and b for a, b in pairwise(numeric))


def _side_by_side(grid: Grid) -> Iterator[Grid]:
    used = sorted(_used_columns(grid))
    runs = [[at for _, at in run] for _, run in groupby(enumerate(used), lambda p: p[1] - p[0])]
    # One column is no puzzle: the empty one beside it is a slip.
    if len(runs) < 2 or min(map(len, runs)) < 2:
        yield grid
        return
    for run in runs:
        part = grid.columns(run[0], run[-1] + 1)
        filled = [number for number, cells in part.rows.items() if any(cells)]
        rows = {n: cells for n, cells in part.rows.items() if filled[0] <= n <= filled[-1]}
        yield Grid(rows, part.headings)


def _trimmed(grid: Grid) -> Grid:
    """Without the empty columns on either side, with which spreadsheets pad their rows."""
    used = _used_columns(grid)
    return grid.columns(min(used, default=0), max(used, default=0) + 1)


def _used_columns(grid: Grid) -> set[int]:
    """Those with a cell, and those that were left empty under a name in a series."""
    used = {at for cells in grid.rows.values() for at, cell in enumerate(cells) if cell}
    named = {at for at, cell in enumerate(grid.headings) if _IN_A_SERIES.fullmatch(cell)}
    return named if used < named else used


def _without_sums(grid: Grid) -> Grid:
    rows = dict(grid.rows)
    while len(rows) > 1 and any(map(is_total, rows[next(reversed(rows))][: MAX_SIDE + 2])):
        rows.popitem()
    grid = _trimmed(Grid(rows, grid.headings))
    if len(grid.headings) != _width(grid) or not all(grid.headings[1:]):
        return Grid(grid.rows, [])
    return grid.columns(0, -1) if _width(grid) > 2 and is_total(grid.headings[-1]) else grid


def _without_labels(grid: Grid) -> Grid:
    if _width(grid) < 3 or len(grid.rows) < 2 or not all(grid.rows.values()):
        return grid
    (_, top), *below = grid.rows.items()
    if (not top[0] or names_row_numbers(top[0])) and _is_numbering(top[1:]):
        under = [cells[0] for _, cells in below]
        if _is_numbering(under) or _are_labels(under):
            return Grid(dict(below), []).columns(1, None)
    first = [cells[0] for cells in grid.rows.values()]
    corner = grid.headings[0] if grid.headings else None
    is_named = corner is not None and names_row_numbers(corner)
    if is_named or _are_labels(first) or (corner == "" and _is_numbering(first)):
        return grid.columns(1, None)
    return grid


def _are_labels(cells: Cells) -> bool:
    return len(set(cells)) == len(cells) and all(map(_LABEL.fullmatch, cells))


def _width(grid: Grid) -> int:
    return max(map(len, grid.rows.values()))
