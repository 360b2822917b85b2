"""Rate limits. Time is passed in, in seconds."""

import math
from collections.abc import Hashable

from ketting.errors import Cause
from ketting.protocol import Code, Refused
from ketting.reasons import Reason


class RateLimit:
    """So many uses per period for each key, `burst` of them at once; 0 for no limit.

    This is the generic cell rate algorithm, a token bucket in one number: each use books a slice
    of time ahead, and a key that has booked too far ahead must wait.
    """

    __slots__ = ("_booked", "_prune_at", "_reach", "_slice")

    def __init__(self, uses: int, seconds: float, burst: int = 0) -> None:
        self._slice = seconds / uses if uses else 0.0
        self._reach = self._slice * ((burst or uses) - 1) + 1e-6
        self._booked: dict[Hashable, float] = {}
        self._prune_at = 1024

    def wait(self, key: Hashable, now: float) -> float:
        """The seconds until the key may be used again."""
        return max(self._booked.get(key, now) - now - self._reach, 0.0)

    def is_flooded(self, key: Hashable, now: float) -> bool:
        """Whether the key has gone on for a whole burst more after it was told to wait."""
        return self.wait(key, now) > self._reach + self._slice

    def spend(self, key: Hashable, now: float, uses: int = 1) -> None:
        if not self._slice:
            return
        self._booked[key] = max(self._booked.get(key, now), now) + uses * self._slice
        if len(self._booked) > self._prune_at:
            self._booked = {key: until for key, until in self._booked.items() if until > now}
            self._prune_at = max(1024, 2 * len(self._booked))

    def give_back(self, key: Hashable) -> None:
        """Undo one use."""
        if key in self._booked:
            self._booked[key] -= self._slice

    def admits(self, key: Hashable, now: float) -> bool:
        """Spend a use, if there is one."""
        if admitted := not self.wait(key, now):
            self.spend(key, now)
        return admitted

    def check(self, key: Hashable, now: float, what: str) -> None:
        if wait := self.wait(key, now):
            cause = Reason.TOO_OFTEN(what=what, n=math.ceil(wait))
            raise Refused(Code.RATE_LIMITED, cause, math.ceil(1000 * wait))

    def take(self, key: Hashable, now: float, what: str) -> None:
        self.check(key, now, what)
        self.spend(key, now)


def too_many(cause: str | Cause) -> Refused:
    """The refusal for a count that is at its limit, which only passes when something ends."""
    return Refused(Code.RATE_LIMITED, cause, retry_ms=30_000)
