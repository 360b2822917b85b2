"""Grids in text files: board files, and positions in the contest's format."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.text import decode_text, quoted

MAX_FILE_BYTES = 64 * 1024

_SPELLINGS = str.maketrans({"x": "X", "#": "X", "\xa0": " "})
_OPEN = str.maketrans(dict.fromkeys(" 0123456789", "."))


class Drawing(NamedTuple):
    """A rectangle of characters, with the number of each row's line in its file."""

    rows: list[str]
    lines: list[int]


def outline(rows: Sequence[str]) -> list[str]:
    """Just the walls of a grid, as `X` and `.`."""
    return [row.translate(_OPEN) for row in rows]


def read_board(text: str | bytes) -> Drawing:
    lines = _lines(text)
    trimmed = _drawing([(number, line.rstrip()) for number, line in lines])
    as_typed = _drawing(lines)
    if not as_typed.rows:
        raise InvalidInput("the board file is empty")
    _check_marks(trimmed, " .X", "a cell is a space or '.', a wall 'X' or '#'")
    if any(row.strip(" X") for row in trimmed.rows) or _looks_ringed(trimmed):
        grid = _without_margin(trimmed)
    else:
        # With neither dots nor a ring, a space at the end of a line is a cell.
        grid = trimmed if _is_rectangle(trimmed) and not _is_rectangle(as_typed) else as_typed
    _check_rectangle(grid)
    return _inside(grid) if _first_gap_in_ring(grid) is None else grid


def read_position(text: str | bytes) -> tuple[int, Drawing, Drawing]:
    """The seat to move, the owners and the points, without their rings and with `0` for none."""
    whole = _drawing([(number, line.strip()) for number, line in _lines(text)])
    if not whole.rows:
        raise InvalidInput("the position is empty: it needs a seat, the owners and the points")
    if not re.fullmatch("[1-9]", whole.rows[0]):
        raise InvalidInput(
            f"line {whole.lines[0]}: expected a seat from 1 to 9, not {quoted(whole.rows[0])}"
        )
    grids = Drawing(whole.rows[1:], whole.lines[1:])
    _check_marks(grids, " .X0123456789", "a grid holds digits, spaces and 'X'")
    _check_rectangle(grids)
    owners, points = (_inside_ring(grid) for grid in _two_grids(grids, whole.lines[-1]))
    return int(whole.rows[0]), owners, points


def write_position(seat: int, owners: Sequence[str], points: Sequence[str]) -> str:
    def ringed(rows: Sequence[str]) -> str:
        wall = "X" * len(rows[0])
        return "".join(f"X{row}X\n" for row in (wall, *rows, wall))

    return f"{seat}\n{ringed(owners).replace('0', ' ')}\n{ringed(points)}"


def _lines(text: str | bytes) -> list[tuple[int, str]]:
    if len(text) > MAX_FILE_BYTES:
        raise InvalidInput(f"a board or position takes at most {MAX_FILE_BYTES // 1024} KiB")
    return list(enumerate(decode_text(text).translate(_SPELLINGS).split("\n"), 1))


def _drawing(lines: list[tuple[int, str]]) -> Drawing:
    kept = [(number, line) for number, line in lines if line]
    return Drawing([line for _, line in kept], [number for number, _ in kept])


def _two_grids(grids: Drawing, last_line: int) -> tuple[Drawing, Drawing]:
    half, odd = divmod(len(grids.rows), 2)
    if odd or half < 3:
        raise InvalidInput(
            f"line {last_line}: expected two grids of the same height, the owners and the "
            f"points, but found {len(grids.rows)} rows in all"
        )
    return (
        Drawing(grids.rows[:half], grids.lines[:half]),
        Drawing(grids.rows[half:], grids.lines[half:]),
    )


def _inside_ring(grid: Drawing) -> Drawing:
    if (line := _first_gap_in_ring(grid)) is not None:
        raise InvalidInput(f"line {line}: each grid needs a closed ring of 'X' around it")
    rows, lines = _inside(grid)
    return Drawing([row.replace(" ", "0").replace(".", "0") for row in rows], lines)


def _inside(grid: Drawing) -> Drawing:
    return Drawing([row[1:-1] for row in grid.rows[1:-1]], grid.lines[1:-1])


def _first_gap_in_ring(grid: Drawing) -> int | None:
    for index, (row, line) in enumerate(zip(*grid, strict=True)):
        edge = row if index in (0, len(grid.rows) - 1) else row[0] + row[-1]
        if edge.strip("X"):
            return line
    return None


def _looks_ringed(grid: Drawing) -> bool:
    return len(grid.rows) > 2 and not (grid.rows[0].strip(" ") + grid.rows[-1].strip(" ")).strip(
        "X"
    )


def _without_margin(grid: Drawing) -> Drawing:
    margin = min(len(row) - len(row.lstrip()) for row in grid.rows)
    return Drawing([row[margin:] for row in grid.rows], grid.lines)


def _is_rectangle(grid: Drawing) -> bool:
    return len({len(row) for row in grid.rows}) == 1


def _check_rectangle(grid: Drawing) -> None:
    widths = Counter(len(row) for row in grid.rows)
    for row, line in zip(*grid, strict=True):
        usual = max(widths, key=widths.__getitem__)
        if len(row) != usual:
            raise InvalidInput(
                f"line {line}: the grid is ragged: this row is {len(row)} wide, others are {usual}"
            )


def _check_marks(grid: Drawing, allowed: str, advice: str) -> None:
    for row, line in zip(*grid, strict=True):
        for mark in row:
            if mark not in allowed:
                shown = "a tab" if mark == "\t" else quoted(mark)
                raise InvalidInput(f"line {line}: unexpected {shown}: {advice}")
