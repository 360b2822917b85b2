"""Positions from outside, checked against the rules: a wire `state` or the contest's text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct, field, to_builtins

from ketting.chain import drawing
from ketting.chain.board import MAX_SEATS, MIN_SEATS, Board, board_of, check_seats
from ketting.chain.turns import Turns
from ketting.errors import InvalidInput
from ketting.text import quoted


class ChainState(Struct, omit_defaults=True, gc=False):
    """A chain-reaction position as it is on the wire. A cell is `owners[y - 1][x - 1]`."""

    turn: int  # from 1
    next: int  # the seat to move; 0 when the game is over
    alive: tuple[int, ...]  # the seats still in
    opening: bool  # whether round one is still on
    idle: int  # how many turns in a row placed nothing
    owners: list[str]  # rows of seats' digits, with `0` for an empty cell and `X` for a wall
    points: list[str]  # rows of digits and `X`
    # Unlike a plain default, a factory's 0 stays on the wire.
    time_ms: int = field(default_factory=int)  # until this turn's timeout, with the mover's bank
    banks: tuple[int, ...] | None = None  # by seat, as this turn began
    timeouts: tuple[int, ...] | None = None  # by seat, in a row; left out if nobody has any


class Start(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The setting `position`. Unless round one is still on, a seat without a cell is out."""

    owners: tuple[str, ...]
    points: tuple[str, ...]
    next: int
    opening: bool = False

    def to_state(self, seats: int) -> ChainState:
        marks, everyone = "".join(self.owners), range(1, min(seats, MAX_SEATS) + 1)
        holding = tuple(seat for seat in range(1, MAX_SEATS + 1) if str(seat) in marks)
        alive = tuple(everyone) if self.opening else holding
        if self.next not in alive:
            raise InvalidInput(f"seat {self.next} can't be next, as it is not in this position")
        return ChainState(1, self.next, alive, self.opening, 0, [*self.owners], [*self.points])

    def to_setting(self) -> dict[str, Any]:
        setting: dict[str, Any] = to_builtins(self)
        return setting


class Position(NamedTuple):
    board: Board
    seats: int
    owners: int
    points: int
    turns: Turns


def from_state(state: ChainState, seats: int | None) -> Position:
    board = Board.from_rows(drawing.outline(state.owners))
    if [len(row) for row in state.points] != [board.width] * board.height:
        raise InvalidInput("the owners and the points differ in size")
    places = [f"row {y}" for y in range(1, board.height + 1)]
    _check_cells(board, state.owners, state.points, places, settled=bool(state.next))
    alive = tuple(sorted(set(state.alive)))
    if min(alive, default=1) < 1 or (state.next and (state.next not in alive or len(alive) < 2)):
        raise InvalidInput(f"seat {state.next} can't be next when {list(alive)} are still in")
    turns = Turns(state.turn, state.next, alive, state.opening, state.idle, ())
    return _position(board, seats, state.owners, state.points, turns)


def from_text(text: str | bytes, seats: int | None) -> Position:
    mover, owners, points = drawing.read_position(text)
    board = board_of(owners)
    places = [f"lines {a} and {b}" for a, b in zip(owners.lines, points.lines, strict=True)]
    holding = _holding(owners.rows)
    won = holding == {mover}
    _check_cells(board, owners.rows, points.rows, places, settled=not won)
    placed = _total(points.rows)
    # After round one, a seat without a cell would not be asked to move.
    opening = mover not in holding and placed < mover
    if opening:
        alive = tuple(range(1, max(seats or MIN_SEATS, mover, *holding) + 1))
    else:
        alive = tuple(sorted({mover, *holding}))
    turn = mover if opening else placed + 1
    turns = Turns(turn, mover if len(alive) > 1 else 0, alive, opening, 0, ())
    return _position(board, seats, owners.rows, points.rows, turns)


def _position(
    board: Board, seats: int | None, owners: Sequence[str], points: Sequence[str], turns: Turns
) -> Position:
    highest = max({MIN_SEATS, *turns.alive, *_holding(owners)})
    seats = highest if seats is None else seats
    check_seats(board, seats)
    if seats < highest:
        raise InvalidInput(f"seat {highest} is in this position, so it has more than {seats} seats")
    if turns.opening and turns.next and _total(points) >= turns.next:
        raise InvalidInput("there are more points on the board than round one has had turns")
    # A position doesn't tell in which order seats went out.
    out = tuple(seat for seat in range(1, seats + 1) if seat not in turns.alive)
    turns = Turns(turns.turn, turns.next, turns.alive, turns.opening, turns.idle, (out,))
    return Position(board, seats, board._layout.pack(owners), board._layout.pack(points), turns)


def _check_cells(
    board: Board, owners: Sequence[str], points: Sequence[str], places: list[str], settled: bool
) -> None:
    for y, (owner_row, point_row, place) in enumerate(zip(owners, points, places, strict=True), 1):
        for x, (owner, count) in enumerate(zip(owner_row, point_row, strict=True), 1):
            if owner == count and owner in "0X":
                continue
            if fault := _fault(owner, count, board.capacity(x, y) if settled else 8):
                raise InvalidInput(f"{place}: cell ({x}, {y}) {fault}")


def _fault(owner: str, count: str, too_many: int) -> str | None:
    if "X" in (owner, count):
        return "is a wall in one grid and open in the other"
    if owner == "." or count not in "0123456789":
        return f"holds {quoted(owner if owner == '.' else count)}, which is no digit"
    if owner == "0":
        return "has points but no owner"
    if count == "0":
        return "has an owner but no points"
    if int(count) >= too_many:
        return f"holds {count} points, and would have exploded at {too_many}"
    return None


def _holding(owners: Sequence[str]) -> set[int]:
    return {int(mark) for mark in set("".join(owners)) - {"0", "X"}}


def _total(points: Sequence[str]) -> int:
    return sum(int(mark) for mark in "".join(points) if mark != "X")
