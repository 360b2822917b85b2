"""The three ways in which a bot comes by its seats."""

import logging
from collections.abc import Sequence

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Snapshot, Standings
from ketting.text import printable, quoted
from ketting_client.bots import log_lines
from ketting_client.bots.bot import Bot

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
    await bot.changes.until(lambda: bot.seats.keys().isdisjoint(rooms))


async def on_ladder(bot: Bot, game: str, seats: int, games: int | None, concurrency: int) -> None:
    """Queue, with one ticket at a time, until enough games have begun."""

    def enough() -> bool:
        return games is not None and bot.games >= games

    def has_room() -> bool:
        return bot.settled and bot.playing < concurrency and not enough()

    async def queue() -> None:
        await bot.connection.request(wire.Queue(game, seats))
        if seats > 1 and not bot.games:
            log.info("queued for %s with %d seats, waiting for other bots or people", game, seats)

    async def use_ticket(ticket: int) -> None:
        # Sent again after a lost connection, `queue` might follow a match that we haven't seen.
        await bot.changes.work_until(lambda: bot.ticket != ticket, queue())

    while not enough():
        await bot.changes.until(lambda: has_room() or enough())
        if has_room():
            await bot.get_ready(game)
        if has_room():
            await use_ticket(bot.ticket)


async def in_tournament(bot: Bot, code: str) -> None:
    """Enter, and keep a player ready for the next room until the tournament is over."""
    name = bot.connection.welcome.name
    first = await bot.connection.request(wire.Follow(code), Standings)
    if first.status != "over":
        await bot.get_ready(first.game)
    if not _is_entrant(first, name):
        first = await bot.connection.request(wire.Enter(code), Standings)
    if first.status != "over":
        log.info("entered in tournament %s", printable(first.title or code))
    await bot.changes.until(lambda: _is_entrant(bot.standings.get(first.tournament), name))

    def is_out() -> bool:
        standings = bot.standings[first.tournament]
        return standings.status == "over" or not _is_entrant(standings, name)

    while not is_out():
        try:
            await bot.get_ready(first.game)
        except KettingError as error:  # it did start once, and its games will try again
            log.warning("%s", error)
        await bot.changes.until(lambda: is_out() or not bot.has_spare(first.game))
    await bot.changes.until(lambda: not bot.playing)
    log.info("%s", log_lines.final_line(bot.standings[first.tournament], name))


def _is_entrant(standings: Standings | None, name: str) -> bool:
    return standings is not None and any(row.name == name for row in standings.rows)
