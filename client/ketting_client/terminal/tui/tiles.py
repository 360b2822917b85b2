"""How one cell of the board looks. The seat's digit is always there, so colour is a bonus."""

from functools import lru_cache
from typing import NamedTuple

from rich.style import Style
from textual.color import Color
from textual.geometry import Size

SEAT_COLOURS = (
    *("#ff6b6b", "#4dabf7", "#ffd43b", "#69db7c", "#b197fc"),
    *("#ff922b", "#3bc9db", "#faa2c1", "#e9ecef"),
)
#: From the roomiest to the one that any board falls back on, and scrolls in.
TILE_SIZES = (Size(9, 4), Size(7, 3), Size(5, 2), Size(5, 1), Size(4, 1))
LEGEND = "● is a point, and ◆ one in a cell that the next point explodes."

_SQUARES = (Color.parse("#23272f"), Color.parse("#2b303a"))
_FAINT = Color.parse("#5c6573")
_WALL = Style(color="#343a45", bgcolor="#0b0c0f")
_WHITE = Color(255, 255, 255)


class Tile(NamedTuple):
    owner: int
    points: int
    capacity: int
    dark: bool = False
    is_last: bool = False
    has_cursor: bool = False


@lru_cache(maxsize=4096)
def draw(tile: Tile, size: Size) -> tuple[tuple[str, ...], Style]:
    """Draw a tile's lines, with their style. A wall has capacity 0."""
    width, height = size
    lines = _lines(tile, size) if tile.capacity else ["░" * width] * height
    style = _style(tile) if tile.capacity else _WALL
    if height == 1:
        style += Style(reverse=tile.has_cursor, underline=tile.is_last)
    elif tile.has_cursor:
        lines[0], lines[-1] = f"┏{lines[0][1:-1]}┓", f"┗{lines[-1][1:-1]}┛"
    return tuple(lines), style


def _lines(tile: Tile, size: Size) -> list[str]:
    width, height = size
    label = str(tile.owner or "·")
    if height == 1:
        return [
            f"{label}{_orbs(tile, 3, gaps=False)}".ljust(width) if tile.owner else " ·".ljust(width)
        ]
    lines = [""] * height
    middle = (height - 1) // 2
    lines[middle] = _orbs(tile, width - 2) or "·"
    if tile.owner:
        lines[middle + 1] = label
    if tile.is_last:
        at = middle + bool(tile.owner)
        lines[at] = f"‹{label}›"
    return [f"{line:^{width}}" for line in lines]


def _orbs(tile: Tile, room: int, gaps: bool = True) -> str:
    orb = {0: "✱", 1: "◆"}.get(max(tile.capacity - tile.points, 0), "●")
    for gap in (" " * gaps, ""):
        if len(orbs := gap.join(orb * tile.points)) <= room:
            return orbs
    return f"{orb}{tile.points}"


def _style(tile: Tile) -> Style:
    square = _SQUARES[tile.dark]
    if not tile.owner:
        ink = _WHITE if tile.has_cursor or tile.is_last else _FAINT
        paper = square
    elif tile.points >= tile.capacity:
        ink, paper = square, Color.parse(SEAT_COLOURS[tile.owner - 1])
    else:
        ink = Color.parse(SEAT_COLOURS[tile.owner - 1])
        paper = square.blend(ink, 0.34 if tile.points + 1 == tile.capacity else 0.13)
    if tile.has_cursor:
        ink, paper = ink.blend(_WHITE, 0.5), paper.blend(_WHITE, 0.18)
    return Style(color=ink.rich_color, bgcolor=paper.rich_color, bold=bool(tile.owner))
