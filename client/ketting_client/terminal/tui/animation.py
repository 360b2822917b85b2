"""The pictures that a move goes through, and how long each is shown."""

from typing import NamedTuple

from ketting.chain import Cell, Game

_WAVE_SECONDS = 0.16
_MOST_WAVES_SHOWN = 36
_LONGEST_CASCADE_SECONDS = 1.5


class Frame(NamedTuple):
    owners: list[str]
    points: list[str]
    last: Cell | None = None
    seconds: float = 0.0


def cascade(before: Game, cell: Cell) -> list[Frame]:
    """List the frames between a placement and the settled board; none if nothing explodes."""
    if not (waves := before.waves(*cell)):
        return []
    owners = _with(before.owners, cell, before.next)
    points = _with(before.points, cell, before.points_at(*cell) + 1)
    grids = [(owners, points), *((wave.owners, wave.points) for wave in waves[:-1])]
    grids = grids[:: -(-len(grids) // _MOST_WAVES_SHOWN)]
    seconds = min(_WAVE_SECONDS, _LONGEST_CASCADE_SECONDS / len(grids))
    return [Frame(*grid, cell, seconds) for grid in grids]


def _with(rows: list[str], cell: Cell, digit: int) -> list[str]:
    x, y = cell
    row = rows[y - 1]
    return [*rows[: y - 1], f"{row[: x - 1]}{digit}{row[x:]}", *rows[y:]]
