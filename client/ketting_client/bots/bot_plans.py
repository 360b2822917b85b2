"""How a bot gets its seats, besides by challenge: by room, from the queue, or in a tournament."""

import asyncio
import logging
from asyncio import sleep
from collections.abc import Sequence
from contextlib import suppress

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Refused, Snapshot
from ketting.reasons import Reason
from ketting.text import printable, quoted
from ketting_client.bots import log_lines
from ketting_client.bots.bot import Bot
from ketting_client.signups import QueueSignup, TournamentSignup
from ketting_client.waiting import until_first

log = logging.getLogger(__name__)


async def in_rooms(bot: Bot, rooms: Sequence[str]) -> None:
    """Play the rooms until they end. All are looked at before any seat is taken."""
    to_join = []
    for room_id in dict.fromkeys(rooms):
        if room_id in bot.seats:
            continue
        room = await bot.connection.request(wire.Watch(room_id), Snapshot)
        if room.seat and room.status == "over":
            log.info("%s", log_lines.line_for(room))
        elif not room.seat and room.status != "waiting":
            stage = "is over" if room.status == "over" else "has already started"
            raise KettingError(f"room {quoted(room_id)} {stage}")
        else:
            await bot.get_ready(room.game)
            to_join.append(room)
    for room in to_join:
        await bot.get_ready(room.game)
        await bot.join(room.room)
    await bot.drop_spares()  # a slow game takes none
    await bot.changes.until(lambda: bot.seats.keys().isdisjoint(rooms))


async def in_queue(bot: Bot, game: str, seats: int, games: int | None, concurrency: int) -> None:
    """Queue, for one game at a time, until enough games have begun."""

    def enough() -> bool:
        return games is not None and bot.games >= games

    def has_room() -> bool:
        return bot.settled and bot.busy < concurrency and not enough()

    async def queue() -> None:
        signup = QueueSignup(bot.connection, wire.Queue(game, seats))
        bot.expects = signup.is_match
        try:
            await signup.enter()
        except Refused as refusal:
            if refusal.cause.reason != Reason.QUEUE_PAUSED.name.lower():
                raise
            log.warning("%s; waiting", refusal)
            await sleep((refusal.retry_ms or 0) / 1000)
            return
        if seats > 1 and not (bot.games or signup.is_lost):
            log.info("queued for %s with %d seats, waiting for other bots or people", game, seats)
        try:
            await signup.wait_for_match()
        except asyncio.CancelledError:  # the connection stays a moment, and must get no new game
            if not signup.is_lost:
                with suppress(KettingError, TimeoutError):
                    await asyncio.wait_for(bot.connection.request(wire.Unqueue(game, seats)), 1)
            raise
        # The bot counts a game when it reads the snapshot, and must not queue again before that.
        await bot.changes.until(lambda: not bot.connection.has_unread)

    await bot.take_over_own_seats()
    while not enough():
        await bot.changes.until(lambda: has_room() or enough())
        if not enough():
            bot.stop_if_broken()
        if has_room():
            await bot.get_ready(game, strict=True)
        if has_room():
            await queue()


async def in_tournament(bot: Bot, code: str) -> None:
    """Enter, and keep a player ready for the next room until the tournament is over."""
    signup = TournamentSignup(bot.connection, code)
    bot.expects = lambda room: room.tournament == signup.code
    first = await signup.follow()
    if first.status != "over":
        await bot.get_ready(first.game)
    if not signup.is_entrant:
        first = await signup.enter()
    if first.status != "over":
        log.info("entered in tournament %s", printable(first.title or code))
    await until_first(_stay_ready(bot, signup), signup.join_missed_games())
    await bot.changes.until(lambda: not (bot.playing or bot.connection.has_unread))
    if not signup.is_shut_out:
        log.info("%s", log_lines.final_line(signup.standings, bot.connection.welcome.name))


async def _stay_ready(bot: Bot, signup: TournamentSignup) -> None:
    game = signup.standings.game
    if signup.standings.slow:  # its seats start a player for each turn
        await bot.drop_spares()
        await bot.changes.until(lambda: signup.is_finished)
    while not signup.is_finished:
        try:
            await bot.get_ready(game)
        except KettingError as error:  # it did start once, and its games will try again
            log.warning("%s", error)
        await bot.changes.until(lambda: signup.is_finished or not bot.has_spare(game))
