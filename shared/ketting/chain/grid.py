"""Owners and points, and the cascade that changes them.

A *grid* is one integer with a hexadecimal digit for each cell, and a *mask* is a grid of
zeros and ones. A whole wave is then a dozen integer operations, however many cells explode,
which keeps the longest cascade on the largest board to a few milliseconds. No digit ever
passes 7, so nothing carries into the next cell.
"""

from collections.abc import Iterator, Sequence

_BITS = 4
_DIGIT = 0xF
# Two digits that no cell can hold mark the walls and the start of each row when printing.
_WALL, _ROW_START = 0xE, 0xF


class Layout:
    """Where a board's cells lie in a grid: in reading order, with a gap before each row."""

    def __init__(self, width: int, height: int, cells: Sequence[tuple[int, int]]) -> None:
        self._row = (width + 1) * _BITS
        self.shift = {(x, y): (height - y) * self._row + (width - x) * _BITS for x, y in cells}
        self.open = sum(1 << shift for shift in self.shift.values())
        self.capacity = self._spread(self.open)
        # Added to the points, this lifts exactly the full cells to 8 or more.
        self._headroom = 8 * self.open - self.capacity
        inside = int(("0" + "1" * width) * height, 16)
        gaps = int(("1" + "0" * width) * height, 16)
        self._frame = (inside - self.open) * _WALL + gaps * _ROW_START

    def pack(self, rows: Sequence[str]) -> int:
        """The grid for rows of digits and `X`."""
        return int("0".join(rows).replace("X", "0"), 16)

    def rows(self, grid: int) -> list[str]:
        """The rows of digits and `X` for a grid."""
        return f"{grid | self._frame:x}"[1:].replace("e", "X").split("f")

    def joined_rows(self, grid: int, row_start: bytes) -> bytes:
        """`rows` in one piece, with `row_start` before each."""
        return (b"%x" % (grid | self._frame)).replace(b"e", b"X").replace(b"f", row_start)

    def at(self, grid: int, cell: tuple[int, int]) -> int:
        return grid >> self.shift[cell] & _DIGIT

    def takes(self, owners: int, cell: tuple[int, int], seat: int) -> int | None:
        """The cell's shift, if it is open and either empty or the seat's own."""
        shift = self.shift.get(cell)
        return shift if shift is not None and owners >> shift & _DIGIT in (0, seat) else None

    def cells(self, mask: int) -> list[tuple[int, int]]:
        return [cell for cell, shift in self.shift.items() if mask >> shift & 1]

    def nonzero(self, grid: int) -> int:
        """The mask of the cells where the grid is not 0."""
        grid |= grid >> 2
        return (grid | grid >> 1) & self.open

    def held_by(self, owners: int, seat: int) -> int:
        """The mask of a seat's cells; seat 0 holds the empty ones."""
        return self.open ^ self.nonzero(owners ^ seat * self.open)

    def full(self, points: int) -> int:
        """The mask of the cells that hold at least their capacity."""
        return (points + self._headroom) >> 3 & self.open

    def cascade(self, points: int, rivals: int | None) -> Iterator[tuple[int, int, int]]:
        """Yield each wave as (cells that explode, points after it, cells reached so far).

        Stops early once every cell of the mask `rivals` is reached, if one is given.
        """
        reached = 0
        while exploding := self.full(points):
            gained = self._spread(exploding)
            points += gained - (self.capacity & exploding * _DIGIT)
            reached |= self.nonzero(gained)
            yield exploding, points, reached
            if rivals is not None and rivals & reached == rivals:
                return

    def capture(self, owners: int, reached: int, seat: int, points: int) -> int:
        """The owners once `seat` has the cells reached, and emptied cells have none."""
        owners = owners & ~(reached * _DIGIT) | reached * seat
        return owners & self.nonzero(points) * _DIGIT

    def _spread(self, mask: int) -> int:
        """For each open cell, how many of its neighbours are in the mask."""
        around = (mask << _BITS) + (mask >> _BITS) + (mask << self._row) + (mask >> self._row)
        return around & self.open * _DIGIT
