"""What `analyse` returns. Importing this loads no Numba."""

from msgspec import Struct

from ketting.chain import Cell


class Move(Struct, frozen=True):
    """A move, which is a pass if `x` and `y` are 0."""

    x: int
    y: int
    #: The mover's chance of winning after it.
    chance: float
    #: This move, and the turns that are expected to follow it.
    line: list[Cell]


class Analysis(Struct, frozen=True):
    #: Each seat's chance of winning, at `chances[seat - 1]`. They sum to 1.
    chances: list[float]
    #: The best few, best first. There are none once the game is over.
    moves: list[Move]
    #: The seat that can force an unshared win against any play, if that is established.
    proven: int | None
