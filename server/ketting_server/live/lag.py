"""Allowing for a slow line, out of a quota so small that faking one buys next to nothing."""

from dataclasses import dataclass

from ketting_server.live.clock import RoomClock
from ketting_server.rooms.chain import ChainMatch
from ketting_server.rooms.race import Race
from ketting_server.rooms.room import Room
from ketting_server.store.database import now_ms

MOST_MS = 500
REFILL_MS = 100
_RESTARTED_MS = 250  # a clock that is this far behind has been started anew


@dataclass(slots=True)
class Lag:
    """One player in one game."""

    round_trip_ms: int = 0
    quota_ms: int = MOST_MS

    @property
    def allowance_ms(self) -> int:
        """How late this turn's move may be."""
        return min(self.round_trip_ms, self.quota_ms)

    def end_turn(self, over_ms: int) -> int:
        """How much is forgiven of a turn that went this far past `move_ms`."""
        forgiven = min(over_ms, self.allowance_ms) if over_ms > 0 else 0
        self.quota_ms = min(self.quota_ms - forgiven + REFILL_MS, MOST_MS)
        return forgiven


class Timekeeper:
    """What a room's clock means for a mover, given their line."""

    __slots__ = ("_clock", "_lags", "_room")

    def __init__(self, room: Room, clock: RoomClock) -> None:
        self._room = room
        self._clock = clock
        self._lags: dict[str, Lag] = {}  # of the players who have had any

    @property
    def patience_ms(self) -> int:
        """How much longer to wait for a move once the clock has run out."""
        match = self._room.match
        if not isinstance(match, ChainMatch):
            return 0
        lag = self._lags.get(self._room.players[match.mover - 1].name)
        return match.stage[1] + lag.allowance_ms - self._clock.spent_ms if lag else 0

    def note_lag(self, name: str, round_trip_ms: int) -> None:
        if lag := self._lags.get(name):
            lag.round_trip_ms = round_trip_ms
        elif round_trip_ms and self._room.seat_of(name):
            self._lags[name] = Lag(round_trip_ms)

    def charge(self, name: str, round_trip_ms: int) -> int:
        """The milliseconds that a move or an answer has taken, which arrives now."""
        match, took_ms = self._room.match, self._clock.spent_ms
        assert match
        if isinstance(match, ChainMatch):
            self.note_lag(name, round_trip_ms)
            if lag := self._lags.get(name):
                took_ms -= lag.end_turn(took_ms - match.clock.move_ms)
        elif isinstance(match, Race) and match.round_opened_at:
            had_ms = now_ms() - match.round_opened_at
            if had_ms > took_ms + _RESTARTED_MS:  # the puzzle was in view before that too
                return had_ms
        # It may still come in while the timeout is being confirmed.
        return took_ms if took_ms < (most := match.stage[1]) else most
