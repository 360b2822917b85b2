"""Whose turn it is, who is out, and how the game ended."""

from typing import Self

from msgspec import Struct

from ketting.errors import KettingError

STALLED_ROUNDS = 3

Seats = tuple[int, ...]


class NotPlaying(KettingError):
    """A step in a finished game, or by a seat that is out."""


class Result(Struct, frozen=True):
    """Why a game ended, and each seat's place: `places[seat - 1]`, from 1."""

    reason: str
    places: tuple[int, ...]


class Turns(Struct, frozen=True, gc=False):
    turn: int
    next: int  # 0 once the game is over
    alive: Seats
    opening: bool
    idle: int
    gone: tuple[Seats, ...]  # the seats that are out, grouped by the moment they left

    @classmethod
    def first(cls, seats: int) -> Self:
        return cls(1, 1, tuple(range(1, seats + 1)), True, 0, ())

    def after_turn(self, placed: bool, holding: Seats) -> "Turns":
        """End the mover's turn; `holding` has those of the seats still in that now own a cell."""
        return self._hand_on(self.alive, self.gone, 0 if placed else self.idle + 1, holding)

    def after_resignation(self, seat: int, holding: Seats) -> "Turns":
        alive = tuple(other for other in self.alive if other != seat)
        gone = (*self.gone, (seat,))
        last = len(alive) == 1
        if seat != self.next:
            return Turns(self.turn, 0 if last else self.next, alive, self.opening, 0, gone)
        # The last seat wins even without a cell.
        holding = tuple(other for other in alive if last or other in holding)
        return self._hand_on(alive, gone, 0, holding)

    def result(self) -> Result | None:
        if self.next:
            return None
        places: dict[int, int] = {}
        for group in (self.alive, *reversed(self.gone)):
            places |= dict.fromkeys(group, len(places) + 1)
        reason = {0: "nobody_left", 1: "last_standing"}.get(len(self.alive), "stalled")
        return Result(reason, tuple(places[seat] for seat in sorted(places)))

    def _hand_on(self, alive: Seats, gone: tuple[Seats, ...], idle: int, holding: Seats) -> "Turns":
        opening = self.opening and alive[-1] > self.next
        if not opening and holding != alive:
            gone = (*gone, tuple(seat for seat in alive if seat not in holding))
            alive = holding
        over = len(alive) < 2 or idle >= STALLED_ROUNDS * len(alive)
        following = 0 if over else _seat_after(self.next, alive)
        return Turns(self.turn + 1, following, alive, opening, idle, gone)


def _seat_after(mover: int, alive: Seats) -> int:
    for seat in alive:
        if seat > mover:
            return seat
    return alive[0]
