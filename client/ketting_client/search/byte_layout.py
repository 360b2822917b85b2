"""A `Game` in the bytes that the fast rules work on."""

from collections.abc import Iterable
from ctypes import c_int64, c_uint8
from functools import lru_cache

from ketting.chain import PASS, Board, Cell, Game
from ketting_client.fast_rules import machine_code, rules
from ketting_client.fast_rules.rules import CAPACITY_SHIFT, OWNER_SHIFT, TWO_BITS, WALL

place, play_games = machine_code.functions()

#: The index of a wall, which stands for any place that is not an open cell.
NOWHERE = 0

WALLS = bytes([WALL << OWNER_SHIFT])

_DIGITS = bytes.maketrans(b"X0123456789", bytes([0, *range(10)]))
_Work = c_int64 * rules.WORK_LENGTH


class ByteLayout:
    """Where a board's cells lie: a row of wall above and below, and a wall after each row."""

    def __init__(self, board: Board) -> None:
        self._stride = board.width + 1
        self.index = {(x, y): y * self._stride + x - 1 for x, y in board.cells}
        #: By index. A wall has the move that passes.
        self.moves: list[Cell] = [PASS] * (self._stride * (board.height + 2))
        empty = bytearray(WALLS * len(self.moves))
        for cell, index in self.index.items():
            most = board.capacity(*cell) - 1
            self.moves[index], empty[index] = cell, most << CAPACITY_SHIFT | most
        self._array = c_uint8 * len(empty)
        self._empty = int.from_bytes(empty, "little")

    def cells(self, game: Game) -> bytearray:
        """Lay out a game's cells. Those of a finished game may be overfull, and are left empty."""
        codes = self._empty
        if game.next:
            codes += (self._bytewise(game.owners) << OWNER_SHIFT) - self._bytewise(game.points)
        return bytearray(codes.to_bytes(len(self.moves), "little"))

    def shared(self, cells: bytearray) -> rules.Cells:
        """Wrap the same memory as the fast rules take it."""
        return self._array.from_buffer(cells)

    def work(self) -> rules.Work:
        work = _Work()
        work[rules.STRIDE], work[rules.SIZE] = self._stride, len(self.moves)
        return work

    def _bytewise(self, rows: list[str]) -> int:
        digits = "0" * self._stride + "0".join(rows)
        return int.from_bytes(digits.encode().translate(_DIGITS), "little")


layout_of = lru_cache(maxsize=64)(ByteLayout)


def points_of(code: int) -> int:
    return (code >> CAPACITY_SHIFT & TWO_BITS) - (code & TWO_BITS)


def as_bits(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)
