"""A seat in a slow game, which has a player only while it is to move."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from ketting import protocol as wire
from ketting.chain.clock import SLOW_MOVE_MS
from ketting.errors import KettingError
from ketting.protocol import ChainState, RaceState, Snapshot
from ketting_client.bots.seat import BotSeat
from ketting_client.connection import Connection
from ketting_client.players.budget import Budget
from ketting_client.players.player import BotPlayer

_TURN_MS = 60_000
_HANDING_OVER_MS = 1_000


def clock_ms(settings: dict[str, Any]) -> int:
    """The time for a move or a puzzle, without any bank."""
    return int(settings.get("move_ms") or settings.get("round_ms") or 0)


def is_slow(settings: dict[str, Any]) -> bool:
    return clock_ms(settings) >= SLOW_MOVE_MS


def longest_turn_ms(think_ms: float | None) -> float:
    """The most that a player gets for a turn, however long the clock is."""
    return max(_TURN_MS, (think_ms or 0) + _HANDING_OVER_MS)


class SlowSeat(BotSeat):
    """Starts a player for each turn. The seats that share a `desk` think one at a time."""

    def __init__(
        self,
        connection: Connection,
        room: Snapshot,
        create: Callable[[], BotPlayer],
        desk: asyncio.Lock,
        think_ms: float | None,
        pace_ms: float,
    ) -> None:
        super().__init__(connection, room, create(), think_ms, pace_ms)
        self._create, self._desk = create, desk

    async def play(self) -> None:
        await self._take_turns()

    async def _move(self, state: ChainState, budget: Budget) -> wire.Move:
        async with self._woken(budget) as short:
            return await super()._move(state, short)

    async def _answer(self, state: RaceState, budget: Budget) -> wire.Answer | None:
        async with self._woken(budget) as short:
            return await super()._answer(state, short)

    @asynccontextmanager
    async def _woken(self, budget: Budget) -> AsyncIterator[Budget]:
        before_ms = self._elapsed_ms()
        async with self._desk, self._create() as self._player:
            with suppress(KettingError):  # the turn tries again, and tells
                await self._player.ready()
            left_ms = budget.limit_ms - (self._elapsed_ms() - before_ms)
            yield Budget(min(left_ms, longest_turn_ms(budget.wish_ms)), budget.wish_ms)
