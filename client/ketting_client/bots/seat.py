"""One player in one seat, from the snapshot to the end of the room."""

import asyncio
import logging
import time
from contextlib import suppress

from ketting import protocol as wire
from ketting.chain import PASS, Game
from ketting.chain.clock import Fault as ReportedFault
from ketting.protocol import ChainState, Code, RaceState, Refused, Snapshot
from ketting.text import printable
from ketting_client.bots import log_lines
from ketting_client.connection import Connection
from ketting_client.players.budget import Budget, share_ms
from ketting_client.players.player import BotPlayer, Fault, Overtime
from ketting_client.turns import own_turn
from ketting_client.waiting import Changes

log = logging.getLogger(__name__)

_LONGEST_MARGIN_MS = 500
# These mean that the room has moved on, often thanks to this very request before a reconnect.
_TOO_LATE = (Code.STALE_TURN, Code.STALE_ROUND, Code.NOT_PLAYING, Code.NO_ATTEMPTS)


class BotSeat:
    """Plays one seat. It thinks once a turn or round, however often it has to reconnect."""

    def __init__(
        self,
        connection: Connection,
        room: Snapshot,
        player: BotPlayer,
        think_ms: float | None = None,
        pace_ms: float = 0,
    ) -> None:
        #: The room as it was last seen.
        self.room = room
        #: Whether the player has given an answer here, and the latest of its crashes.
        self.has_worked = False
        self.crash: Fault | None = None
        self._connection, self._player = connection, player
        self._think_ms, self._pace_ms = think_ms, pace_ms
        self._changes = Changes()
        self._gone = False
        self._round_trip_ms = 0.0
        self._sent_at: float | None = None
        self._asked_at = time.monotonic()
        self._label = room.room  # for the player's output: the room, and the latest turn

    @property
    def done(self) -> bool:
        """Whether the room is over or gone, or the seat was taken away."""
        return self._gone or self.room.status == "over" or not self.room.seat

    def notice(self, message: wire.Message) -> None:
        """Call this for each message about the room."""
        latest, turn = self._connection.rooms.get(self.room.room), self._turn
        self._gone, self.room = latest is None, latest or self.room
        if self._turn != turn:
            self._asked_at = time.monotonic()
        if isinstance(message, Snapshot):
            self._sent_at = None  # an outage says nothing about the network
        elif self._sent_at and isinstance(message, wire.Moved):
            took_ms, self._sent_at = 1000 * (time.monotonic() - self._sent_at), None
            self._round_trip_ms = max(took_ms, 0.8 * self._round_trip_ms)
        self._changes.notify()

    async def play(self) -> None:
        try:
            async with self._player:
                self._show_output()
                await self._take_turns()
        finally:
            self._show_output()

    @property
    def _turn(self) -> int | None:
        """The number of the turn or round that waits for this seat."""
        return None if self._gone else own_turn(self.room)

    def _pause_ms(self) -> float:
        """Return the least time for this answer. It is asked again when the room changes."""
        return self._pace_ms

    async def _take_turns(self) -> None:
        while not self.done:
            await self._changes.until(lambda: self.done or self._turn)
            await self._take_turn()

    async def _take_turn(self) -> None:
        if turn := self._turn:
            await self._changes.work_until(lambda: self._turn != turn, self._respond())

    async def _respond(self) -> None:
        state = self.room.state
        if state is None or self._has_answered(state):
            return
        banks = state.banks if isinstance(state, ChainState) else None
        bank_ms = banks[self.room.seat - 1] if banks else 0
        free_ms, elapsed_ms = self._usable_ms(max(state.time_ms - bank_ms, 0)), self._elapsed_ms()
        limit_ms, share = self._usable_ms(state.time_ms), share_ms(free_ms, bank_ms)
        budget = Budget(limit_ms - elapsed_ms, self._think_ms, banks, share - elapsed_ms)
        request = await (
            self._move(state, budget)
            if isinstance(state, ChainState)
            else self._answer(state, budget)
        )
        if request:
            await self._pause(free_ms)
            await self._send(request)

    def _usable_ms(self, time_ms: float) -> float:
        """Take off the time that the state took to get here, and the answer takes to get back."""
        margin_ms = min(time_ms / 4, _LONGEST_MARGIN_MS) + self._round_trip_ms
        return max(time_ms - margin_ms, time_ms / 3)

    def _has_answered(self, state: ChainState | RaceState) -> bool:
        solved = isinstance(state, RaceState) and state.misses[self.room.seat - 1] == 0
        return solved or self.room.attempts_left == 0

    async def _move(self, state: ChainState, budget: Budget) -> wire.Move:
        self._label = f"{self.room.room}, turn {state.turn}"
        game = Game.from_state(state, len(self.room.players))
        try:
            move = await self._player.choose(game, budget)
        except Fault as fault:
            self._fail("passing", fault)
            kind: ReportedFault = "timeout" if isinstance(fault, Overtime) else "crash"
            return wire.Move(self.room.room, state.turn, *PASS, fault=kind)
        self.has_worked = True
        if game.outcome(*move) == "illegal":
            self._warn(f"{move} is illegal, and costs the turn")
        self._show_output()
        return wire.Move(self.room.room, state.turn, *move)

    async def _answer(self, state: RaceState, budget: Budget) -> wire.Answer | None:
        self._label = f"{self.room.room}, round {state.round}"
        try:
            answer = await self._player.solve(state.puzzle, budget)
        except Fault as fault:
            self._fail("no answer", fault)
            return None
        self.has_worked = True
        self._show_output()
        return wire.Answer(self.room.room, state.round, answer)

    async def _pause(self, limit_ms: float) -> None:
        while (pause_ms := self._pause_ms()) and (
            rest_ms := min(pause_ms, limit_ms) - self._elapsed_ms()
        ) > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(rest_ms / 1000):
                    await self._changes.until(lambda: self._pause_ms() != pause_ms)

    async def _send(self, request: wire.Move | wire.Answer) -> None:
        self._sent_at = time.monotonic()
        while True:
            try:
                reply: wire.Reply = await self._connection.request(request)
                if isinstance(request, wire.Answer) and isinstance(reply, wire.Judged):
                    log.info("%s", log_lines.verdict_line(request.round, reply))
                return
            except Refused as refusal:
                if refusal.retry_ms is None:
                    if refusal.code not in _TOO_LATE:
                        self._warn(f"the server says: {refusal}")
                    return
                await asyncio.sleep(refusal.retry_ms / 1000)

    def _elapsed_ms(self) -> float:
        return 1000 * (time.monotonic() - self._asked_at)

    def _fail(self, consequence: str, fault: Fault) -> None:
        if not isinstance(fault, Overtime):
            self.crash = fault
        self._warn(f"{consequence}, as the player {fault}")

    def _warn(self, line: str) -> None:
        self._show_output()
        log.warning("room %s: %s", printable(self._label), line)

    def _show_output(self) -> None:
        for line in log_lines.output_lines(self._label, self._player.take_output()):
            log.warning("%s", line)
