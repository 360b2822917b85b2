"""A chain-reaction board in plain characters."""

import shutil
import sys

from ketting.chain import Game

LEGEND = "A cell shows seat:points, or seat!points if one more point explodes it."

_MARGIN, _CELL = 2, 4


def draw(game: Game) -> list[str]:
    """Draw the board with its coordinates, in strips if it is wider than the terminal."""
    width = game.board.width
    fitting = (shutil.get_terminal_size().columns - _MARGIN) // _CELL
    strips = -(-width // max(fitting, 1)) if sys.stdout.isatty() else 1
    step = -(-width // strips)
    lines = []
    for first in range(1, width + 1, step):
        xs = range(first, min(first + step, width + 1))
        lines.append(" " * _MARGIN + "".join(f"{x:>3} " for x in xs))
        for y in range(1, game.board.height + 1):
            lines.append(f"{y:>{_MARGIN}}" + "".join(f" {_cell(game, x, y)}" for x in xs))
    return [line.rstrip() for line in lines]


def describe(game: Game, names: list[str]) -> list[str]:
    """Tell a position in sentences, which a screen reader handles better than a grid."""
    board = game.board
    walls = ", ".join(f"{x} {y}" for x, y in sorted(board.walls))
    lines = [f"{board.width} columns, {board.height} rows. Walls: {walls or 'none'}."]
    for seat, name in enumerate(names, 1):
        cells = (
            f"{x} {y} has {game.points_at(x, y)} of {board.capacity(x, y)}"
            for x, y in game.cells_of(seat)
        )
        lines.append(f"{name}: {'; '.join(cells) or 'no cells'}.")
    return lines


def _cell(game: Game, x: int, y: int) -> str:
    if not game.board.is_open(x, y):
        return "###"
    if not (points := game.points_at(x, y)):
        return " . "
    critical = points + 1 >= game.board.capacity(x, y)
    return f"{game.owner_at(x, y)}{'!' if critical else ':'}{points}"
