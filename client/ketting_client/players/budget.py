"""How much time a player has: for a game, and for one answer."""

import math
from dataclasses import dataclass, replace

from ketting.chain.clock import Clock

# Whoever paces itself spends a twentieth of what is left in its bank on a move.
_MOVES_TO_GO = 20


@dataclass(frozen=True)
class Budget:
    """The time for one answer: it is stopped at `limit_ms`, and the user wishes `wish_ms`."""

    limit_ms: float
    wish_ms: float | None = None
    #: Every seat's bank. The player's own is part of `limit_ms`.
    banks: tuple[int, ...] | None = None
    #: The most that this turn can take if the bank is to last the game.
    share_ms: float = math.inf

    @property
    def think_ms(self) -> float:
        """The time that the player is told it has, which leaves some to hand the answer over."""
        usable = self.limit_ms - min(self.limit_ms / 5, 250)
        return max(1, min(usable, self.wish_ms or usable))

    def paced(self) -> "Budget":
        """Limit it to this turn's share, for a player that doesn't spread its bank itself."""
        return replace(self, limit_ms=min(self.limit_ms, self.share_ms))


def share_ms(move_ms: float, bank_ms: float) -> float:
    return move_ms + bank_ms / _MOVES_TO_GO


@dataclass(frozen=True)
class TimeControl:
    """One player's time in a game without a server."""

    move_ms: int
    think_ms: int | None = None
    bank_ms: int = 0
    increment_ms: int = 0

    def times(self, factor: float) -> "TimeControl":
        def scaled(ms: int) -> int:
            return ms and max(round(factor * ms), 1)

        think_ms = self.think_ms and scaled(self.think_ms)
        return TimeControl(
            scaled(self.move_ms), think_ms, scaled(self.bank_ms), scaled(self.increment_ms)
        )

    def clock(self, seats: int) -> Clock:
        return Clock.start(seats, self.move_ms, self.bank_ms, self.increment_ms)

    def budget(self, seat: int, banks: tuple[int, ...] | None) -> Budget:
        bank_ms = banks[seat - 1] if banks else 0
        return Budget(self.move_ms + bank_ms, self.think_ms, banks, share_ms(self.move_ms, bank_ms))
