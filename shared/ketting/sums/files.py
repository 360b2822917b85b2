"""Tables as people save them."""

from collections.abc import Mapping, Sequence
from itertools import chain

from ketting import spreadsheet
from ketting.errors import InvalidInput, located
from ketting.reasons import Reason
from ketting.sums import layout
from ketting.sums.table import MAX_SIDE, Table, check_limits


def read_table(data: bytes | str) -> Table:
    r"""The table in a file: JSON, or cells between commas, semicolons, tabs or spaces.

    >>> read_table("Puzzle 1\r\n1;2\r\n\r\n3;4\r\n")
    [[1, 2], [3, 4]]
    """
    text = spreadsheet.file_text(data)
    if spreadsheet.is_json(text):
        return _table(_json_rows(text), "row")
    grids = layout.grids(_lines(text))
    table = _meant_table(next(grids, layout.Grid({}, [])))
    if next(grids, None):
        raise InvalidInput(Reason.TOO_MANY_TABLES(n=1))
    return table


def read_tables(data: bytes | str, most: int) -> list[Table]:
    r"""The tables in a file, where an empty row or column, a title or a sheet starts a new one.

    >>> read_tables("1 2\n3 4\n\nHarder\n5 6 7\n8 9 0", most=50)
    [[[1, 2], [3, 4]], [[5, 6, 7], [8, 9, 0]]]
    """
    tables: list[Table] = []
    for text in spreadsheet.sheet_texts(data):
        if spreadsheet.is_json(text):
            return [read_table(text)]
        for grid in chain.from_iterable(map(layout.grids, layout.blocks(_lines(text)))):
            if len(tables) == most:
                raise InvalidInput(Reason.TOO_MANY_TABLES(n=most))
            with located(table=len(tables) + 1):
                tables.append(_meant_table(grid))
    # A lone row beside other tables has strayed from one of them.
    for number, table in enumerate(tables, 1):
        if len(table) == 1 < len(tables):
            with located(table=number):
                raise InvalidInput(Reason.TABLE_ONE_ROW())
    return tables or [_table({})]


def _lines(text: str) -> layout.Lines:
    return spreadsheet.filled_lines(text, keep=spreadsheet.HEADINGS_WITH_HASH)


def _meant_table(grid: layout.Grid) -> Table:
    table = _table(grid.rows)
    layout.check_meant(table, grid.headings)
    return table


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
