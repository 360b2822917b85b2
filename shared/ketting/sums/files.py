"""Tables as people save them."""

import re
from collections.abc import Mapping, Sequence

from ketting import spreadsheet
from ketting.errors import InvalidInput, located
from ketting.reasons import Reason
from ketting.spreadsheet import Line
from ketting.sums.table import MAX_SIDE, Table, check_limits


def read_table(data: bytes | str) -> Table:
    r"""The table in a file: JSON, or cells between commas, semicolons, tabs or spaces.

    >>> read_table("Puzzle 1\r\n1;2\r\n\r\n3;4\r\n")
    [[1, 2], [3, 4]]
    """
    text = spreadsheet.file_text(data)
    if spreadsheet.is_json(text):
        return _table(_json_rows(text), "row")
    return _table(_text_rows(spreadsheet.filled_lines(text)))


def read_tables(data: bytes | str, most: int) -> list[Table]:
    r"""The tables in a file, where an empty row, a title or the next sheet starts a new one.

    >>> read_tables("1 2\n3 4\n\nHarder\n5 6 7\n8 9 0", most=50)
    [[[1, 2], [3, 4]], [[5, 6, 7], [8, 9, 0]]]
    """
    tables: list[Table] = []
    for text in spreadsheet.sheet_texts(data):
        if spreadsheet.is_json(text):
            return [read_table(text)]
        for block in _blocks(spreadsheet.filled_lines(text)):
            if not (rows := _text_rows(block)):
                continue
            if len(tables) == most:
                raise InvalidInput(Reason.TOO_MANY_TABLES(n=most))
            with located(table=len(tables) + 1):
                tables.append(_table(rows))
    return tables or [_table({})]


def _blocks(filled: dict[int, str]) -> list[dict[int, str]]:
    rows = {number: line for number, line in filled.items() if not _is_heading(line)}
    blocks: list[dict[int, str]] = [{}]
    for number, line in rows.items():
        # One row is no puzzle: a gap beside it is a slip, or the file is double-spaced.
        if number - 1 not in rows and number + 1 in rows and len(blocks[-1]) > 1:
            blocks.append({})
        blocks[-1][number] = line
    return blocks


def _is_heading(line: str) -> bool:
    """Whether a line is a heading such as "Puzzle 2", and not a row of numbers with a slip."""
    return line.lstrip(' \t,;"')[:2].isalpha() and len(re.findall("[0-9]+", line)) <= 1


def _table(rows: Mapping[int, Sequence[object]], unit: str = "line") -> Table:
    if not any(rows.values()):
        raise InvalidInput(Reason.NO_TABLE())
    table: Table = []
    for number, cells in rows.items():
        with located(**{unit: number}):
            if len(table) == MAX_SIDE:
                raise InvalidInput(f"the table has more rows than the limit of {MAX_SIDE}")
            if len(cells) > MAX_SIDE:
                raise InvalidInput(f"{len(cells)} columns, and the limit is {MAX_SIDE}")
            table.append([_cell(cell, column) for column, cell in enumerate(cells, 1)])
            if len(cells) != (first := len(table[0])):
                what = f"{unit} {next(iter(rows))}"
                raise InvalidInput(Reason.TABLE_RAGGED(n=len(cells), what=what, first=first))
    check_limits(table)
    return table


def _cell(cell: object, column: int) -> int:
    with located(column=column):
        return spreadsheet.whole_number(cell)


def _json_rows(text: str) -> Mapping[int, Sequence[object]]:
    rows = spreadsheet.read_json(text)
    if isinstance(rows, dict):
        rows = rows.get("table")
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise InvalidInput("a table in JSON is a list of rows, such as [[1, 2], [3, 4]]")
    return dict(enumerate(rows[: MAX_SIDE + 1], 1))


def _text_rows(filled: dict[int, str]) -> Mapping[int, Sequence[object]]:
    if not filled:
        return {}
    # A title can hold any punctuation, so the last line tells the separator.
    lines = spreadsheet.split_cells(filled, spreadsheet.separator_in(filled[max(filled)], "\t;,"))
    width = sum(map(bool, lines[-1].cells))
    while lines and _is_title(lines[0], width):
        del lines[0]
    # Spreadsheets pad rows with empty columns on either side.
    used = {at for line in lines for at, cell in enumerate(line.cells) if cell}
    first, last = min(used, default=0), max(used, default=0)
    return {number: cells[first : last + 1] for number, cells in lines}


def _is_title(line: Line, width: int) -> bool:
    """Whether a line is words above the table, and not a row of numbers with a slip."""
    cells = [cell for cell in line.cells if cell]
    if not any(map(spreadsheet.is_numeric, cells)):
        # One cell of mostly digits is a row with another separator.
        text = "".join(cells)
        return sum(map(str.isdigit, text)) <= 4 * sum(map(str.isalpha, text))
    return len(cells) != width and cells[0][:2].isalpha()
