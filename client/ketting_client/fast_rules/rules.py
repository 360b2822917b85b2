"""Explosions and random games, in Python that runs as it is and that Numba can compile.

`cells` has a byte for each cell, row after row, with walls all round. Its upper four bits hold the
owner, the next two `capacity - 1`, and the lowest two how many points fit before it explodes.
A set of seats is a number with bit n set for seat n.
"""

from ctypes import Array, c_int64, c_uint8
from typing import TypeAlias

from ketting.chain.board import MAX_SEATS, MAX_SIDE

Cells: TypeAlias = "Array[c_uint8]"
Work: TypeAlias = "Array[c_int64]"

OWNER_SHIFT, CAPACITY_SHIFT, TWO_BITS = 4, 2, 0b11
NOBODY, WALL = 0, 15  # as owners

# `work` holds the board's measures, the state of the dice, a count of cells and of wins for each
# owner, and the explosions that wait. Each of those holds a point, and no board has this many.
STRIDE, SIZE, DICE, _HELD = 0, 1, 2, 3
WINS = _HELD + WALL + 1
_QUEUE = WINS + MAX_SEATS + 1
_QUEUE_LENGTH = 4 * MAX_SIDE * MAX_SIDE
WORK_LENGTH = _QUEUE + _QUEUE_LENGTH

DICE_BITS = 48
_DICE_MASK = (1 << DICE_BITS) - 1


def place(cells: Cells, work: Work, cell: int, seat: int, rivals: int) -> int:
    """Add a point, and tell which seats hold a cell afterwards. On a wall, nothing changes.

    The explosions stop once the `rivals` have no cell. In round one, name none.
    """
    count_cells(cells, work)
    if add_point(cells, work, cell, seat):
        explode(cells, work, cell, seat, rivals)
    return holders(work)


def play_games(
    start: Cells, cells: Cells, work: Work, seat: int, alive: int, opening: int, games: int
) -> int:
    """Play random games from `start` on `cells`, and add to the wins in `work`."""
    for _ in range(games):
        for cell in range(work[SIZE]):
            cells[cell] = start[cell]
        work[WINS + play_game(cells, work, seat, alive, opening)] += 1
    return games


def play_game(cells: Cells, work: Work, seat: int, alive: int, opening: int) -> int:
    """The winner, or `NOBODY`."""
    count_cells(cells, work)
    while True:
        exploded = False
        # Only a position that was made by hand can leave a seat without a move.
        if work[_HELD + NOBODY] + work[_HELD + seat]:
            cell = random_move(cells, work, seat)
            exploded = add_point(cells, work, cell, seat)
            if exploded:
                explode(cells, work, cell, seat, 0 if opening else alive & ~(1 << seat))
        elif not alive & holders(work):
            return NOBODY
        if (alive >> seat == 1) if opening else exploded:
            alive, opening = alive & holders(work), 0
            if alive == 1 << seat:
                return seat
        seat = seat_after(seat, alive)


def random_move(cells: Cells, work: Work, seat: int) -> int:
    while True:
        work[DICE] = ((work[DICE] * 0x5DEECE66D & _DICE_MASK) + 11) & _DICE_MASK  # as in drand48
        cell: int = work[DICE] * work[SIZE] >> DICE_BITS
        owner = cells[cell] >> OWNER_SHIFT
        if (owner == NOBODY) | (owner == seat):
            return cell


def seat_after(seat: int, alive: int) -> int:
    seat = seat + 1 if alive >> seat > 1 else 1
    while not alive >> seat & 1:
        seat += 1
    return seat


def explode(cells: Cells, work: Work, origin: int, seat: int, rivals: int) -> None:
    """Spread the points of a cell that was just emptied, and of all that follow.

    The rules explode in waves, but the settled board and the winner don't depend on the order.
    """
    stride, left = work[STRIDE], 0 if rivals else 1
    for rival in range(1, MAX_SEATS + 1):
        left += work[_HELD + rival] * (rivals >> rival & 1)
    work[_QUEUE], done, waiting = origin, 0, 1
    while done < waiting:
        centre = work[_QUEUE + (done & _QUEUE_LENGTH - 1)]
        done += 1
        for cell in (centre - stride, centre - 1, centre + 1, centre + stride):
            left -= rivals >> (cells[cell] >> OWNER_SHIFT) & 1
            work[_QUEUE + (waiting & _QUEUE_LENGTH - 1)] = cell
            waiting += add_point(cells, work, cell, seat)
        if not left:
            work[_HELD + seat] += 1  # All the winner's points may be under way.
            return


def add_point(cells: Cells, work: Work, cell: int, seat: int) -> bool:
    """Tells whether that fills the cell, which is then left empty."""
    before: int = cells[cell]
    if before >> OWNER_SHIFT == WALL:
        return False
    cells[cell] = after = with_a_point(before, seat)
    work[_HELD + (before >> OWNER_SHIFT)] -= 1
    work[_HELD + (after >> OWNER_SHIFT)] += 1
    return before & TWO_BITS == 0


def with_a_point(code: int, seat: int) -> int:
    most = code >> CAPACITY_SHIFT & TWO_BITS
    room = code & TWO_BITS
    return most << CAPACITY_SHIFT | (seat << OWNER_SHIFT | room - 1 if room else most)


def count_cells(cells: Cells, work: Work) -> None:
    for owner in range(WALL + 1):
        work[_HELD + owner] = 0
    for cell in range(work[SIZE]):
        work[_HELD + (cells[cell] >> OWNER_SHIFT)] += 1


def holders(work: Work) -> int:
    seats = 0
    for seat in range(1, MAX_SEATS + 1):
        seats |= (work[_HELD + seat] > 0) << seat
    return seats
