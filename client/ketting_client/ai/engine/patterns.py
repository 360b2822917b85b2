"""What the networks see of a cell: the eight cells around it, as four patterns.

. b c      A pattern is a square of four: the centre, two of its neighbours (b and d), and
. * d      the cell between those (c).
. . .
"""

import numpy as np

from ketting_client.ai.engine.cells import CODES, NOBODY, OWNERS, CellState, all_states
from ketting_client.ai.engine.chains import ROLES, THREATS, ChainMap
from ketting_client.ai.engine.position import Position
from ketting_client.ai.native.compiler import inlined, int64
from ketting_client.ai.native.records import Array, Record, field
from ketting_client.ai.native.vectors import LANES, Vector, row, where_positive

# A centre is known by its capacity and its points.
_CENTRES = sorted({(state.capacity, state.points) for state in all_states()})
CENTRES = len(_CENTRES)

# A cell nearby is a wall, or known by whose it is and by how many points it misses.
_WALL_LOOK = 0
_EMPTY_LOOKS, _OWN_LOOKS, _RIVAL_LOOKS = (1, 2, 3, 4), (5, 6, 7), (8, 9, 10)
LOOKS = 11

PATTERNS = CENTRES * LOOKS**3

UNIT = 512
"""The integer that stands for 1.0 in a table."""


class Tables(Record):
    patterns: Array = field(np.int16, PATTERNS, LANES)
    roles: Array = field(np.int16, ROLES, LANES)
    threats: Array = field(np.int16, THREATS, LANES)


def _look(state: CellState, seat: int) -> int:
    if state.owner == NOBODY:
        return _EMPTY_LOOKS[state.missing - 1]
    return (_OWN_LOOKS if state.owner == seat else _RIVAL_LOOKS)[state.missing - 1]


_CENTRE = np.zeros(CODES, np.uint8)
_LOOK = np.full((OWNERS, CODES), _WALL_LOOK, np.uint8)
for _state in all_states():
    _CENTRE[_state.code] = _CENTRES.index((_state.capacity, _state.points))
    _LOOK[:, _state.code] = [_look(_state, seat) for seat in range(OWNERS)]


@inlined
def patterns(position: Position, cell: int, seat: int) -> tuple[int, int, int, int]:
    """The table rows for a cell's four patterns, as a seat sees them."""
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
    )


@inlined
def cell_sum(
    tables: Tables, position: Position, chain_map: ChainMap, cell: int, seat: int
) -> Vector:
    """The sum of a cell's rows, as a seat sees it."""
    a, b, c, d = patterns(position, cell, seat)
    table, index = tables.patterns, np.uint64(cell)
    role, threat = chain_map.roles[index], chain_map.threats[index]
    near: Vector = row(table, a) + row(table, b) + row(table, c) + row(table, d)
    far: Vector = row(tables.roles, role) + row(tables.threats, threat)
    return near + far


@inlined
def relu(vector: Vector) -> Vector:
    result: Vector = where_positive(vector, vector)
    return result
