"""What the network sees of a cell: the twelve cells within two steps, as eight patterns.

. . a . .      An *arm* is a neighbour and the cell behind it, such as b and a.
. . b c .      A *corner* is two neighbours and the cell between them: b, c and d.
. . * d .      There are four of each, and every pattern also holds the centre.
. . . . .
"""

import numpy as np

from ketting_client.ai.engine.cells import CODES, NOBODY, OWNERS, CellState, all_states
from ketting_client.ai.engine.position import Position
from ketting_client.ai.native.compiler import inlined, int64
from ketting_client.ai.native.records import Array
from ketting_client.ai.native.vectors import Vector, row, where_positive

# A centre is known by its capacity and its points.
_CENTRES = sorted({(state.capacity, state.points) for state in all_states()})
CENTRES = len(_CENTRES)

# A cell nearby is a wall, or known by whose it is and by how many points it misses.
WALL_LOOK = 0
_EMPTY_LOOKS, _OWN_LOOKS, _RIVAL_LOOKS = (1, 2, 3, 4), (5, 6, 7), (8, 9, 10)
LOOKS = 11

# A table has a row for each corner, and after those a row for each arm.
CORNERS = CENTRES * LOOKS**3
ARMS = CENTRES * LOOKS**2
PATTERNS = CORNERS + ARMS


def _look(state: CellState, seat: int) -> int:
    if state.owner == NOBODY:
        return _EMPTY_LOOKS[state.missing - 1]
    return (_OWN_LOOKS if state.owner == seat else _RIVAL_LOOKS)[state.missing - 1]


_CENTRE = np.zeros(CODES, np.uint8)
_LOOK = np.full((OWNERS, CODES), WALL_LOOK, np.uint8)
for _state in all_states():
    _CENTRE[_state.code] = _CENTRES.index((_state.capacity, _state.points))
    _LOOK[:, _state.code] = [_look(_state, seat) for seat in range(OWNERS)]


@inlined
def patterns(position: Position, cell: int, seat: int) -> tuple[int, ...]:
    """The table rows for a cell's four corners and four arms, as a seat sees them."""
    cells, down, look = position.cells, position.stride, _LOOK[np.uint64(seat)]

    def at(step: int) -> int:
        return int64(look[cells[np.uint64(cell + step)]])

    centre = int64(_CENTRE[cells[np.uint64(cell)]]) * LOOKS
    north, east, south, west = at(-down), at(1), at(down), at(-1)
    return (
        ((centre + north) * LOOKS + at(1 - down)) * LOOKS + east,
        ((centre + east) * LOOKS + at(1 + down)) * LOOKS + south,
        ((centre + south) * LOOKS + at(down - 1)) * LOOKS + west,
        ((centre + west) * LOOKS + at(-down - 1)) * LOOKS + north,
        CORNERS + (centre + north) * LOOKS + at(-2 * down),
        CORNERS + (centre + east) * LOOKS + at(2),
        CORNERS + (centre + south) * LOOKS + at(2 * down),
        CORNERS + (centre + west) * LOOKS + at(-2),
    )


@inlined
def summed(table: Array, rows: tuple[int, ...]) -> Vector:
    a, b, c, d, e, f, g, h = rows
    corners: Vector = row(table, a) + row(table, b) + row(table, c) + row(table, d)
    arms: Vector = row(table, e) + row(table, f) + row(table, g) + row(table, h)
    return corners + arms


@inlined
def relu(vector: Vector) -> Vector:
    result: Vector = where_positive(vector, vector)
    return result
