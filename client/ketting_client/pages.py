"""Lists that a server gives a page at a time."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.protocol.challenges import Available, AvailablePlayer, ListAvailable
from ketting.protocol.moderation import ListReports, Reports
from ketting_client.connection import Connection

Paged = (
    wire.List
    | wire.Recent
    | wire.Leaderboard
    | wire.Schedule
    | wire.ListPlayers
    | wire.ListTournaments
    | wire.GetResults
    | ListAvailable
    | ListReports
)
Item = TypeVar("Item")
PagedReply = TypeVar(
    "PagedReply",
    wire.Rooms,
    wire.Ratings,
    wire.Fixtures,
    wire.Players,
    wire.Tournaments,
    wire.Results,
    Available,
    Reports,
)


async def collect(
    connection: Connection,
    request: Paged,
    reply: type[PagedReply],
    items: Callable[[PagedReply], Sequence[Item]],
    limit: int | None = None,
) -> list[Item]:
    """Fetch the items of all pages, or just the first `limit`."""
    found: list[Item] = []
    while True:
        page = await connection.request(request, reply)
        found += items(page)
        if page.next is None or (limit is not None and len(found) >= limit):
            return found[:limit]
        request = replace(request, after=page.next)


async def listed_rooms(
    connection: Connection, request: wire.List | wire.Recent, limit: int | None = None
) -> list[wire.RoomSummary]:
    return await collect(connection, request, wire.Rooms, _by_our_clock, limit)


def _by_our_clock(page: wire.Rooms) -> list[wire.RoomSummary]:
    """Shift the deadlines by how far this machine's clock is off, to the nearest ten seconds."""
    ahead_ms = round(int(1000 * time.time()) - page.now, -4) if page.now else 0
    return [replace(it, deadline=it.deadline and it.deadline + ahead_ms) for it in page.rooms]


async def available(connection: Connection) -> list[AvailablePlayer]:
    return await collect(connection, ListAvailable(), Available, lambda page: page.players)


async def ratings(
    connection: Connection, request: wire.Leaderboard, limit: int | None = None
) -> list[wire.Rating]:
    return await collect(connection, request, wire.Ratings, lambda page: page.ratings, limit)


async def tournaments(
    connection: Connection, request: wire.ListTournaments
) -> list[wire.TournamentSummary]:
    return await collect(connection, request, wire.Tournaments, lambda page: page.tournaments)
