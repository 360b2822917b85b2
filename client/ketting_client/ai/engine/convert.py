"""Between `ketting.chain` and the engine's positions."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ketting.chain import PASS, Board, Cell, Game
from ketting_client.ai.engine.cells import NOBODY, OWNER_SHIFT, RESIGNED, WALL, CellState
from ketting_client.ai.engine.position import FIRST, PASSING, Position
from ketting_client.ai.native.records import Array


class _EmptyBoard(NamedTuple):
    cells: Array
    max_points: int


def set_up(position: Position, game: Game) -> None:
    """Make a position hold a game that is not over."""
    board, empty = game.board, _empty_board(game.board)
    owners, points = _numbers(game.owners), _numbers(game.points)
    renamed = [seat if seat in (NOBODY, *game.alive) else RESIGNED for seat in range(RESIGNED)]
    position.stride = board.width + 1
    position.end = FIRST + len(empty.cells)
    position.size, position.max_points = len(board.cells), empty.max_points
    position.points = int(points.sum())
    position.mover, position.opening, position.idle = game.next, game.opening, game.idle > 0
    position.alive = sum(1 << seat for seat in game.alive)
    cells = position.cells
    cells[:] = WALL
    cells[FIRST : position.end] = empty.cells + points + (np.take(renamed, owners) << OWNER_SHIFT)


def index_of(board: Board, cell: Cell) -> int:
    x, y = cell
    return FIRST + (y - 1) * (board.width + 1) + x - 1


def cell_at(board: Board, index: int) -> Cell:
    if index == PASSING:
        return PASS
    y, x = divmod(int(index) - FIRST, board.width + 1)
    return x + 1, y + 1


def _numbers(rows: list[str]) -> Array:
    digits = ("0".join(rows) + "0").replace("X", "0")
    return np.frombuffer(digits.encode(), np.uint8) - ord("0")


@lru_cache(maxsize=64)
def _empty_board(board: Board) -> _EmptyBoard:
    is_open = np.pad(np.array([list(row) for row in board.rows]) != "X", 1).astype(np.uint8)
    around = is_open[:-2, 1:-1] + is_open[2:, 1:-1] + is_open[1:-1, :-2] + is_open[1:-1, 2:]
    capacities = np.pad(around * is_open[1:-1, 1:-1], [(0, 0), (0, 1)]).ravel()
    codes = [WALL, *(CellState(NOBODY, capacity, 0).code for capacity in range(1, 5))]
    return _EmptyBoard(np.take(codes, capacities), int(capacities.sum()) - len(board.cells))
