"""Lists that a server gives a page at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from ketting import protocol as wire
from ketting_client.connection import Connection

Paged = (
    wire.List
    | wire.Recent
    | wire.Leaderboard
    | wire.Schedule
    | wire.ListPlayers
    | wire.ListTournaments
    | wire.GetResults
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
    return await collect(connection, request, wire.Rooms, lambda page: page.rooms, limit)


async def ratings(
    connection: Connection, request: wire.Leaderboard, limit: int | None = None
) -> list[wire.Rating]:
    return await collect(connection, request, wire.Ratings, lambda page: page.ratings, limit)


async def tournaments(
    connection: Connection, request: wire.ListTournaments
) -> list[wire.TournamentSummary]:
    return await collect(connection, request, wire.Tournaments, lambda page: page.tournaments)
