"""Storing a long clock, so that a restart gives back only the time that the server was away."""

import asyncio
from collections.abc import Callable

from ketting.chain.clock import SLOW_MOVE_MS
from ketting.protocol.names import house_level
from ketting_server.live.clock import MOMENT_MS, RoomClock, Stage
from ketting_server.live.uptime import Uptime
from ketting_server.rooms.chain import ChainMatch
from ketting_server.rooms.room import Room
from ketting_server.store.clocks import NO_CLOCK, StoredClock

_HOUR_MS = 3_600_000
_WAKES_EARLY_MS = 2 * MOMENT_MS
# After so many quick turns in a row, a clock is only stored once the game pauses. After a single
# pause in such a game, one quick turn is enough.
_QUICK_TURNS, _PAUSE_MS = 6, 5_000


class ClockKeeper:
    """Follows a room's clock, and saves it while its stage is too long to be given again."""

    __slots__ = (
        *("_clock", "_is_put_off", "_is_stored", "_quick_turns", "_room", "_save", "_since"),
        *("_stage", "_uptime"),
    )

    def __init__(
        self, room: Room, clock: RoomClock, uptime: Uptime, save: Callable[[StoredClock], None]
    ) -> None:
        self._room, self._clock, self._uptime, self._save = room, clock, uptime, save
        self._stage: Stage = None
        self._since = 0  # the uptime when that stage began
        self._quick_turns = 0
        self._is_stored = self._is_put_off = False

    def resume(self, stage: Stage, due: int) -> None:
        """Run the clock as it was stored."""
        self._stage, self._since = stage, due - (stage[1] if stage else 0)
        self._is_stored = self._clock.is_long = True
        self._clock.set(stage)
        self.follow_uptime()

    def follow_uptime(self) -> None:
        """Put a long clock right, once it is known for how long the server was away."""
        if self._clock.is_long:
            left_ms = self._due - self._uptime.now_ms
            self._clock.leave(max(left_ms, min(self._clock.left_ms, MOMENT_MS)))

    def note(self, seats_changed: bool) -> None:
        """Take in a step of the room."""
        if (stage := self._clock.stage) != self._stage:
            now, self._stage = self._uptime.now_ms, stage
            if now - self._since < _PAUSE_MS:
                self._quick_turns += 1
            else:
                self._quick_turns = _QUICK_TURNS if self._quick_turns > _QUICK_TURNS else 0
            self._since, self._clock.is_long = now, _is_long(self._room, stage)
        elif not seats_changed:
            return
        if self._clock.is_long and self._quick_turns <= _QUICK_TURNS:
            self._store()
            return
        if self._is_stored:
            self._is_stored = False
            self._save(NO_CLOCK)
        if self._clock.is_long and not self._is_put_off:
            self._put_off()

    @property
    def _due(self) -> int:
        return self._since + (self._stage[1] if self._stage else 0)

    def _store(self) -> None:
        wakes_at = self._due - _WAKES_EARLY_MS if _can_sleep(self._room) else 0
        self._is_stored = True
        self._save(StoredClock(self._room.mover, self._due, wakes_at))

    def _put_off(self) -> None:
        self._is_put_off = True
        loop = asyncio.get_running_loop()
        loop.call_later(_PAUSE_MS / 1000, self._store_if_paused, self._stage)

    def _store_if_paused(self, stage: Stage) -> None:
        self._is_put_off = False
        if self._clock.stage and self._clock.is_long and not self._is_stored:
            (self._store if stage == self._stage else self._put_off)()


def is_news(room: Room) -> bool:
    """Whether it waits for somebody who need not be there: in a challenge or a slow game."""
    is_slow = isinstance(room.match, ChainMatch) and room.match.clock.move_ms >= SLOW_MOVE_MS
    return is_slow or room.is_open_challenge


def _is_long(room: Room, stage: Stage) -> bool:
    if stage is None:
        return False
    is_slow_turn = isinstance(room.match, ChainMatch) and room.match.clock.move_ms > MOMENT_MS
    return is_slow_turn or room.is_open_challenge or stage[1] >= _HOUR_MS


def _can_sleep(room: Room) -> bool:
    """Whether only a request or its clock can change it. Groups and tournaments reach in too."""
    has_house = any(house_level(player.name) for player in room.players)
    return not (has_house or room.opened.group or room.opened.tournament)
