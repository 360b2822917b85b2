"""`ketting rooms`."""

import asyncio
from typing import Annotated

import typer

from ketting import protocol as wire
from ketting.protocol.requests import GameName, Status
from ketting_client.cli import options
from ketting_client.cli.room_options import AsJson, UnusedName, UnusedToken, valued
from ketting_client.terminal import listings
from ketting_client.terminal.console import columns, show, show_json
from ketting_client.terminal.login import visit
from ketting_client.terminal.pages import listed_rooms

OnlyGame = Annotated[GameName | None, typer.Option("--game", help="Only rooms of this game.")]
OnlyStatus = Annotated[
    Status | None, typer.Option("--status", help="By default, the rooms that are not over.")
]
Limit = Annotated[int, valued("--limit", "N", "List at most this many.", min=1)]


def command(
    game: OnlyGame = None,
    status: OnlyStatus = None,
    limit: Limit = 200,
    as_json: AsJson = False,
    server: options.Server = None,
    name: UnusedName = None,
    token: UnusedToken = None,
) -> None:
    """List the public rooms, newest first."""

    async def fetch() -> list[wire.RoomSummary]:
        async with visit(server) as connection:
            return await listed_rooms(connection, wire.List(game, status), limit + 1)

    show_rooms(asyncio.run(fetch()), limit, as_json)


def show_rooms(found: list[wire.RoomSummary], limit: int, as_json: bool) -> None:
    if as_json:
        show_json(found[:limit])
    elif found:
        more = ["There are more: raise --limit."] * (len(found) > limit)
        show(*columns(listings.rooms(found[:limit])), *more)
    else:
        show("No rooms. Open one with `ketting play`.")
