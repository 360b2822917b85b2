"""A game's clock as a value. Whoever referees measures the time, and passes it in."""

from typing import Literal, Self

from msgspec import Struct

Fault = Literal["crash", "timeout"]  # why a runner passed for its program

#: From this `move_ms` on, a game's players are seldom there together.
SLOW_MOVE_MS = 3_600_000


class Clock(Struct, frozen=True, gc=False):
    """Every turn has `move_ms`, and then draws on the mover's bank.

    >>> clock = Clock.start(seats=2, move_ms=1000, bank_ms=5000, increment_ms=100)
    >>> clock.after_turn(1, took_ms=1500).banks
    (4600, 5000)
    >>> clock.after_timeout(2).time_ms(2)
    1000
    """

    move_ms: int
    increment_ms: int = 0
    banks: tuple[int, ...] | None = None  # by seat; None in a game without them

    @classmethod
    def start(cls, seats: int, move_ms: int, bank_ms: int = 0, increment_ms: int = 0) -> Self:
        return cls(move_ms, increment_ms, (bank_ms,) * seats if bank_ms or increment_ms else None)

    def time_ms(self, seat: int) -> int:
        """How long this seat's turn may last."""
        return self.move_ms + self.banks[seat - 1] if self.banks else self.move_ms

    def after_turn(self, seat: int, took_ms: int) -> "Clock":
        """The clock after any turn that was not a timeout."""
        if not self.banks:
            return self
        drawn = max(took_ms - self.move_ms, 0)
        return self._with_bank(seat, max(self.banks[seat - 1] - drawn, 0) + self.increment_ms)

    def after_timeout(self, seat: int) -> "Clock":
        return self._with_bank(seat, 0)

    def _with_bank(self, seat: int, bank_ms: int) -> "Clock":
        banks = self.banks and (*self.banks[: seat - 1], bank_ms, *self.banks[seat:])
        return Clock(self.move_ms, self.increment_ms, banks)
