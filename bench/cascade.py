"""A search for the move that takes longest on the largest board."""

import time
from random import Random
from statistics import median

from ketting.chain import Board, Game
from ketting.chain.board import MAX_SIDE, Cell

TRIES = 20_000

OPEN = ["." * MAX_SIDE] * MAX_SIDE
_GAP = "X" * (MAX_SIDE - 1)
# One corridor, the longest way that a cascade can have to go.
WINDING = [(OPEN[0], f"{_GAP}.", OPEN[0], f".{_GAP}")[y % 4] for y in range(MAX_SIDE)]


def report() -> None:
    for name, rows in (("open", OPEN), ("winding", WINDING)):
        game, move = longest(Board.from_rows(rows), Random(0))
        print(
            f"longest cascade found on the {name} {MAX_SIDE}×{MAX_SIDE} board:"
            f" {len(game.waves(*move)):,} waves, {milliseconds(game, move):.1f} ms"
        )


def longest(board: Board, rng: Random) -> tuple[Game, Cell]:
    """Climb from a board that is full to the brim, with the rival in the farthest cell."""
    layout, cells = board._layout, board.cells
    rival = [cell for cell in cells if board.capacity(*cell) > 1][-1]
    cells = [cell for cell in cells if cell != rival]
    points, move, most = layout.capacity - layout.open, cells[0], 0
    for _ in range(TRIES):
        cell, tried, changed = rng.choice(cells), move, points
        if rng.random() < 0.2:
            tried = cell
        else:
            change = rng.randrange(board.capacity(*cell)) - layout.at(points, cell)
            changed += change << layout.shift[cell]
        waves = layout.cascade(changed + (1 << layout.shift[tried]), 1 << layout.shift[rival])
        if (count := sum(1 for _ in waves)) >= most:
            points, move, most = changed, tried, count
    return position(board, {cell: layout.at(points, cell) for cell in board.cells}, rival), move


def position(board: Board, points: dict[Cell, int], rival: Cell) -> Game:
    def draw(digits: dict[Cell, int]) -> list[str]:
        sides = range(1, MAX_SIDE + 1)
        return ["".join(str(digits.get((x, y), "X")) for x in sides) for y in sides]

    owners = {cell: min(count, 1) for cell, count in points.items()} | {rival: 2}
    turns = {"turn": 3, "next": 1, "alive": [1, 2], "opening": False, "idle": 0, "time_ms": 0}
    return Game.from_state(turns | {"owners": draw(owners), "points": draw(points)})


def milliseconds(game: Game, move: Cell) -> float:
    times = []
    for _ in range(9):
        started = time.thread_time()
        game.play(*move).to_state()
        times.append(1000 * (time.thread_time() - started))
    return median(times)
