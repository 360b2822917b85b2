"""The shape of a board: its size, its walls and what each cell can hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ketting.chain import drawing
from ketting.chain.grid import Layout
from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.text import quoted

MAX_SIDE = 32
MIN_SEATS = 2
MAX_SEATS = 9

Cell = tuple[int, int]


class SplitBoard(InvalidInput):
    def __init__(self, cut_off: Cell, start: Cell) -> None:
        super().__init__(f"the board is split: walls cut cell {cut_off} off from {start}")
        self.row = cut_off[1]


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """A grid of connected open cells and walls. Cells are (x, y), from (1, 1) at the top left.

    >>> board = Board(3, 2, walls=[(1, 2)])
    >>> board.rows
    ('...', 'X..')
    >>> board.capacity(1, 1), board.capacity(2, 1)
    (1, 3)
    """

    width: int
    height: int
    walls: frozenset[Cell]

    def __init__(self, width: int = 10, height: int = 10, walls: Iterable[Cell] = ()) -> None:
        _check_size(width, height)
        object.__setattr__(self, "width", width)
        object.__setattr__(self, "height", height)
        object.__setattr__(self, "walls", frozenset((x, y) for x, y in walls))
        for x, y in self.walls:
            if not (1 <= x <= width and 1 <= y <= height):
                raise InvalidInput(f"wall {(x, y)} lies outside the {width}×{height} board")
        self._check_connected()

    @staticmethod
    def from_rows(rows: Sequence[str]) -> "Board":
        """The board drawn by rows of `X` and `.`, without the ring."""
        _check_size(len(rows[0]) if rows else 0, len(rows))
        return _from_rows(tuple(rows))

    @staticmethod
    def from_text(text: str | bytes) -> "Board":
        r"""Read a board file: `X` or `#` for a wall, a space or `.` for a cell, ring or no ring.

        >>> Board.from_text("#####\n#   #\n##  #\n#####\n").rows
        ('...', 'X..')
        """
        return board_of(drawing.read_board(text))

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The open cells, in reading order."""
        everywhere = ((x, y) for y in range(1, self.height + 1) for x in range(1, self.width + 1))
        return tuple(cell for cell in everywhere if cell not in self.walls)

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """The board as rows of `X` and `.`, without the ring."""
        return tuple(
            "".join("X" if (x, y) in self.walls else "." for x in range(1, self.width + 1))
            for y in range(1, self.height + 1)
        )

    def is_open(self, x: int, y: int) -> bool:
        """Whether (x, y) is on the board and no wall."""
        return 1 <= x <= self.width and 1 <= y <= self.height and (x, y) not in self.walls

    def neighbours(self, x: int, y: int) -> list[Cell]:
        """The open cells above, left of, right of and below (x, y)."""
        around = ((x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1))
        return [cell for cell in around if self.is_open(*cell)]

    def capacity(self, x: int, y: int) -> int:
        """The number of points at which the cell explodes."""
        return len(self.neighbours(x, y))

    def __repr__(self) -> str:
        walls = f", walls={sorted(self.walls)}" if self.walls else ""
        return f"Board({self.width}, {self.height}{walls})"

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.width, self.height, self.cells)

    def _check_connected(self) -> None:
        if not self.cells:
            raise InvalidInput(Reason.NO_OPEN_CELL())
        start = self.cells[0]
        reached, frontier = {start}, [start]
        while frontier:
            found = set(self.neighbours(*frontier.pop())) - reached
            reached |= found
            frontier += found
        for cell in self.cells:
            if cell not in reached:
                raise SplitBoard(cell, start)


def check_seats(board: Board, seats: int) -> None:
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise InvalidInput(f"a game has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}")
    # With fewer cells, a cascade in round one could go on for ever.
    if len(board.cells) < seats + 2:
        raise InvalidInput(Reason.TOO_FEW_CELLS(seats=seats, n=seats + 2, cells=len(board.cells)))


def board_of(grid: drawing.Drawing) -> Board:
    """The board that a file's grid shows, with its faults traced to the file's lines."""
    try:
        return Board.from_rows(drawing.outline(grid.rows))
    except SplitBoard as error:
        raise InvalidInput(f"line {grid.lines[error.row - 1]}: {error}") from None


def _check_size(width: int, height: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise InvalidInput(f"a board has 1 to {MAX_SIDE} cells a side, not {width}×{height}")


@lru_cache(maxsize=64)  # Thousands of games on one board share one object.
def _from_rows(rows: tuple[str, ...]) -> Board:
    walls = []
    for y, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InvalidInput(f"row {y} has {len(row)} cells, and row 1 has {len(rows[0])}")
        for x, mark in enumerate(row, 1):
            if mark == "X":
                walls.append((x, y))
            elif mark != ".":
                raise InvalidInput(f"row {y} holds {quoted(mark)}: a cell is '.', a wall 'X'")
    return Board(len(rows[0]), len(rows), walls)
