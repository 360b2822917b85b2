"""A bot that is available, and takes challenges and rematches in the order in which they came."""

import asyncio
import logging
import time
from collections import deque
from contextlib import suppress

from ketting import protocol as wire
from ketting.chain.clock import SLOW_MOVE_MS
from ketting.errors import KettingError
from ketting.protocol import Refused, RoomSummary, Snapshot
from ketting.protocol.challenges import Decline, SetAvailable
from ketting.text import quoted
from ketting_client import pages
from ketting_client.bots import trial
from ketting_client.bots.bot import Bot
from ketting_client.bots.slow_seat import is_slow, longest_turn_ms
from ketting_client.turns import rematches

log = logging.getLogger(__name__)

_MOST_WITH_ONE_CHALLENGER = 5
# Of the shortest slow clock. All slow games together think no longer, should all be due at once.
_THINKING_SHARE = 5 / 6
# How long an accepted quick game may hold a slot without starting.
_START_SECONDS = 120
_LOOK_AGAIN_SECONDS = 30
_PAUSE_SECONDS = 0.2


async def on_challenge(bot: Bot, games: int | None, concurrency: int) -> None:
    """Accept challenges until enough games have begun."""
    connection = bot.connection
    if not connection.welcome.bot:
        raise KettingError(
            f"{quoted(connection.welcome.name)} is a person's name, whose challenges are theirs "
            "to answer: give the bot a --name of its own"
        )
    await bot.check_start()
    await bot.take_over_own_seats()
    await connection.request(SetAvailable(on=True))
    log.info("available, waiting for challenges")
    taker = _Taker(bot, games, concurrency)
    try:
        while games is None or bot.games < games:
            await taker.look()
    finally:
        if connection.is_connected:
            with suppress(KettingError, TimeoutError):
                await asyncio.wait_for(connection.request(SetAvailable(on=False)), 2)


class _Taker:
    def __init__(self, bot: Bot, games: int | None, concurrency: int) -> None:
        self._bot, self._connection = bot, bot.connection
        self._games, self._concurrency = games, concurrency
        turn_ms = longest_turn_ms(bot.options.think_ms)
        self._most_slow = max(int(_THINKING_SHARE * SLOW_MOVE_MS / turn_ms), 1)
        self._waiting_since: dict[str, float] = {}
        # A rematch can't be declined, and so stays in the list when it has been answered.
        self._answered: deque[str] = deque(maxlen=256)

    async def look(self) -> None:
        """Answer what can be answered now, and wait until that may have changed."""
        bot = self._bot
        await bot.changes.until(lambda: bot.settled)
        bot.stop_if_broken()
        before = self._situation()
        await self._give_up_waiting()
        mine = wire.List(status="waiting", notify=True, mine=True, organised=False)
        own, name = await pages.listed_rooms(self._connection, mine), self._connection.welcome.name
        offered = rematches(own, name).difference(self._answered)
        for room in reversed(own):
            if (name in room.invited or room.room in offered) and await self._has_time_for(room):
                await self._answer(room)
                self._answered.append(room.room)
        await asyncio.sleep(_PAUSE_SECONDS)
        # No notice tells that another bot has become available, or that a wait is too long.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOOK_AGAIN_SECONDS):
                await bot.changes.until(lambda: self._situation() != before)

    def _situation(self) -> object:
        return self._bot.calls, self._bot.games, set(self._bot.seats)

    async def _has_time_for(self, room: RoomSummary) -> bool:
        bot, slow = self._bot, is_slow(room.settings)
        held = [seat.room for seat in bot.seats.values()]
        to_come = sum(each.status == "waiting" for each in held)
        if self._games is not None and bot.games + to_come >= self._games:
            return False
        if sum(each.host == room.host for each in held) >= _MOST_WITH_ONE_CHALLENGER:
            return False
        alike = sum(is_slow(each.settings) == slow for each in held)
        if slow:
            return alike < self._most_slow
        return alike < self._concurrency and await self._would_start(room)

    async def _would_start(self, room: RoomSummary) -> bool:
        """Whether only bots have yet to accept. People go first, as they may take days."""
        others = set(room.invited) - {self._connection.welcome.name}
        available = await pages.available(self._connection) if others else []
        return others <= {each.name for each in available if each.bot}

    async def _answer(self, listed: RoomSummary) -> None:
        bot, id_ = self._bot, listed.room
        spec, think_ms = bot.options.spec, bot.options.think_ms
        try:
            room = await self._connection.request(wire.Watch(id_), Snapshot)
            if cause := await trial.objection(spec, bot.create(room.game), room, think_ms):
                if room.challenge:
                    await self._connection.request(Decline(id_))
                log.warning("room %s: declined %s's challenge: %s %s", id_, room.host, spec, cause)
            else:
                if not is_slow(room.settings):
                    await bot.get_ready(room.game)
                await bot.take_over(id_)
            if id_ not in bot.seats:
                await self._connection.request(wire.Unwatch(id_))
        except Refused as refusal:
            log.warning("room %s: %s", id_, refusal)

    async def _give_up_waiting(self) -> None:
        rooms, now = (seat.room for seat in self._bot.seats.values()), time.monotonic()
        self._waiting_since = {
            room.room: self._waiting_since.get(room.room, now)
            for room in rooms
            if room.challenge or room.room in self._answered
            if room.status == "waiting" and not is_slow(room.settings)
        }
        for room, since in self._waiting_since.items():
            if now - since > _START_SECONDS:
                with suppress(Refused):  # it has just started
                    await self._bot.leave(room)
