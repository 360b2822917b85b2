"""`ketting leaderboard`."""

import asyncio
from typing import Annotated

import typer

from ketting import protocol as wire
from ketting_client.cli.groups import with_groups
from ketting_client.cli.options import AsJson, Game, VisitorOptions, valued
from ketting_client.games import DEFAULT_GAME
from ketting_client.terminal import listings, pages
from ketting_client.terminal.console import columns, show, show_json
from ketting_client.terminal.login import visit

_RECENT_GAMES = 20


@with_groups
def command(
    *,
    player: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Show this player's recent games.")
    ] = None,
    game: Game = None,
    limit: Annotated[
        int | None, valued("--limit", "N", "At most this many; by default 20 games.", min=1)
    ] = None,
    as_json: AsJson = False,
    visitor: VisitorOptions,
) -> None:
    """Show the ratings, or a player's recent games."""
    server = visitor.server
    if player:
        asyncio.run(_recent(server, wire.Recent(player, game), limit or _RECENT_GAMES, as_json))
    else:
        asyncio.run(_ratings(server, game or DEFAULT_GAME, limit, as_json))


async def _ratings(server: str | None, game: str, limit: int | None, as_json: bool) -> None:
    async with visit(server) as connection:
        ratings = await pages.ratings(connection, wire.Leaderboard(game), limit)
    if as_json:
        show_json(ratings)
    elif ratings:
        note = [listings.PROVISIONAL] * any(row.provisional for row in ratings)
        show(*columns(listings.ratings(ratings), right={0, 2, 3}), *note)
    else:
        show("No rated games yet. Play one with `ketting play --queue`.")


async def _recent(server: str | None, request: wire.Recent, limit: int, as_json: bool) -> None:
    async with visit(server) as connection:
        games = await pages.listed_rooms(connection, request, limit)
    if as_json:
        show_json(games)
    elif games:
        show(*columns(listings.recent(games)), "`ketting replay ROOM` shows one.")
    else:
        show(f"{request.name} has finished no public game.")
