"""A position as a picture inside a page."""

from collections.abc import Iterator
from itertools import cycle

from ketting.chain import Cell, Game

_SIDE = 30
# They differ in lightness too, for a printer without colours.
_OWN, _RIVALS = (
    "#1d56b8",
    ("#f7c6a8", "#c9e8c4", "#ead1f2", "#f5e8a3", "#bfeaf0", "#f9cfe0", "#ddd", "#dcc9b0"),
)
_WALL, _GRID, _PLAYED, _BETTER = "#4a5160", "#b9bfca", "#d92d20", "#0f9d58"


def picture(game: Game, seat: int, played: Cell | None = None, better: Cell | None = None) -> str:
    """Draw it for that seat, with a ring round the cell played and dashes round a better one."""
    width, height = ((count + 1) * _SIDE + 2 for count in (game.board.width, game.board.height))
    frames = (
        _square(cell, f'fill="none" stroke-width="4" {style}', inset=1)
        for cell, style in (
            (played, f'stroke="{_PLAYED}"'),
            (better, f'stroke="{_BETTER}" stroke-dasharray="5 3"'),
        )
        if cell and 1 <= cell[0] <= game.board.width and 1 <= cell[1] <= game.board.height
    )
    return (
        f'<svg role="img" aria-label="The position in turn {game.turn}" width="{width}" '
        f'viewBox="0 0 {width} {height}" font-size="15" text-anchor="middle">'
        f"{''.join((*_cells(game, seat), *_grid(game), *frames))}</svg>\n"
    )


def _cells(game: Game, seat: int) -> Iterator[str]:
    rivals = [other for other in range(1, game.seats + 1) if other != seat]
    for cell in sorted(game.board.walls):
        yield _square(cell, f'fill="{_WALL}"')
    for cell in game.cells_of(seat):
        yield _square(cell, f'fill="{_OWN}"') + _text(cell, game.points_at(*cell), ' fill="#fff"')
    for rival, colour in zip(rivals, cycle(_RIVALS)):
        for cell in game.cells_of(rival):
            yield _square(cell, f'fill="{colour}"') + _text(cell, game.points_at(*cell))


def _grid(game: Game) -> Iterator[str]:
    width, height = game.board.width, game.board.height
    down = (f"M{x * _SIDE} {_SIDE}v{height * _SIDE}" for x in range(1, width + 2))
    across = (f"M{_SIDE} {y * _SIDE}h{width * _SIDE}" for y in range(1, height + 2))
    yield f'<path stroke="{_GRID}" d="{"".join((*down, *across))}"/>'
    yield f'<g font-size="12" fill="{_WALL}">'
    yield from (_text((x, 0), x) for x in range(1, width + 1))
    yield from (_text((0, y), y) for y in range(1, height + 1))
    yield "</g>"


def _square(cell: Cell, style: str, inset: int = 0) -> str:
    (x, y), side = (at * _SIDE + inset for at in cell), _SIDE - 2 * inset
    return f'<path d="M{x} {y}h{side}v{side}h-{side}z" {style}/>'


def _text(cell: Cell, number: int, style: str = "") -> str:
    return f'<text x="{cell[0] * _SIDE + 15}" y="{cell[1] * _SIDE + 20}"{style}>{number}</text>'
