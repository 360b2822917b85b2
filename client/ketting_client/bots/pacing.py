"""How house bots share one core, and keep a pace that suits people."""

import asyncio
import math
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from ketting import protocol as wire
from ketting.chain import Cell, Game
from ketting.protocol import RaceState, Snapshot
from ketting.puzzles import Puzzle
from ketting_client.bots.seat import BotSeat
from ketting_client.connection import Connection
from ketting_client.players.budget import Budget
from ketting_client.players.built_in import BuiltIn

_MOVE_THINK_MS, _PUZZLE_THINK_MS = 500, 2_000
_LEAST_THINK_MS = 1
_LONGEST_WAIT_SECONDS = 0.5
_MOVE_PAUSE_MS = (500, 1_000)
_MOVE_PAUSE_SHARE = 0.1
# The part of a round that each level lets pass. A longer round than this makes no bot slower.
_ROUND_SHARES = {"random": (0.5, 0.8), "easy": (0.4, 0.7), "medium": (0.2, 0.4), "hard": (0.1, 0.2)}
_LONGEST_ROUND_MS = 600_000
_CORRECTION_MS = 15_000

#: By round and seat, how far into the round each attempt came, in milliseconds.
AttemptTimes = dict[tuple[int, int], list[float]]


class SearchQueue:
    """Runs one search at a time, each the shorter as more are waiting."""

    def __init__(self) -> None:
        self._free = asyncio.Lock()
        self._backlog = 0
        self._idle = asyncio.Event()
        self._idle.set()

    async def lull(self) -> None:
        """Wait until no bot wants to think. Bots that never pause only slow other work down."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _LONGEST_WAIT_SECONDS)

    @asynccontextmanager
    async def turn(self, budget: Budget, usual_ms: float) -> AsyncIterator[Budget]:
        """Wait for the core, and yield a share of it. After half its time, a bot goes ahead."""
        began, acquired = time.monotonic(), False
        self._backlog += 1
        self._idle.clear()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(budget.limit_ms / 2000):
                    acquired = await self._free.acquire()
            left_ms = budget.limit_ms - 1000 * (time.monotonic() - began)
            share_ms = min(usual_ms, left_ms / 4) / self._backlog if acquired else 0
            yield Budget(left_ms, max(share_ms, _LEAST_THINK_MS))
        finally:
            self._backlog -= 1
            if not self._backlog:
                self._idle.set()
            if acquired:
                self._free.release()


class HousePlayer(BuiltIn):
    def __init__(self, level: str, game: str, searches: SearchQueue) -> None:
        super().__init__(level, game)
        self._searches = searches

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        async with self._searches.turn(budget.paced(), _MOVE_THINK_MS) as share:
            return await super()._choose(game, share)

    async def _solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        async with self._searches.turn(budget, _PUZZLE_THINK_MS) as share:
            return await super()._solve(puzzle, share)


class HouseSeat(BotSeat):
    def __init__(
        self, connection: Connection, room: Snapshot, level: str, searches: SearchQueue
    ) -> None:
        super().__init__(connection, room, HousePlayer(level, room.game, searches))
        self._level = level
        self._attempts: AttemptTimes = {}

    def notice(self, message: wire.Message) -> None:
        if isinstance(message, wire.Progress):
            self._attempts.setdefault((message.round, message.seat), []).append(self._elapsed_ms())
        super().notice(message)

    def _pause_ms(self) -> float:
        return pause_ms(self.room, self._level, self._attempts)


def pause_ms(room: Snapshot, level: str, attempts: AttemptTimes) -> float:
    """Decide how long this turn or round should take."""
    people = [seat for seat, player in enumerate(room.players, 1) if not player.bot]
    state = room.state
    if not people or state is None:
        return 0
    # The draw is the same each time that it is made for one turn.
    if not isinstance(state, RaceState):
        drawn = random.Random(f"{room.room} {state.turn}").uniform(*_MOVE_PAUSE_MS)
        return min(drawn, _MOVE_PAUSE_SHARE * float(room.settings["move_ms"]))
    rng = random.Random(f"{room.room} {state.round} {room.seat}")
    share = rng.uniform(*_ROUND_SHARES.get(level, (0, 0)))
    needed = (_needed_ms(state, seat, attempts.get((state.round, seat), [])) for seat in people)
    return min(share * min(float(room.settings["round_ms"]), _LONGEST_ROUND_MS), max(needed))


def _needed_ms(state: RaceState, seat: int, attempts: list[float]) -> float:
    """Estimate how much of the round this person can still use."""
    allowed = state.puzzle.attempts
    if seat in state.resigned or state.misses[seat - 1] == 0 or len(attempts) == allowed:
        return 0
    # Where attempts are limited the room hides the misses, so the last one may have solved it.
    return attempts[-1] + _CORRECTION_MS if allowed and attempts else math.inf
