"""`ketting leaderboard`."""

import sys
from functools import partial
from typing import Annotated

import typer

from ketting import protocol as wire
from ketting_client import pages
from ketting_client.cli.logins import LoginOptions, run_looking
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, GameOption, number, switch
from ketting_client.connection import Connection
from ketting_client.games import DEFAULT_GAME
from ketting_client.terminal import listings, ratings
from ketting_client.terminal.console import columns, printable_csv, show, show_list

_RECENT_GAMES = 20
_CSV_COLUMNS = ("rank", "name", "bot", "rating", "games", "provisional")


@with_option_sets
def command(
    *,
    player: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Show this player's ratings and games.")
    ] = None,
    game: GameOption = None,
    limit: Annotated[int | None, number("At most this many; by default 20 games.")] = None,
    as_csv: Annotated[bool, switch("--csv", "Print the ratings as CSV.")] = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Show the ratings, or a player's recent games."""
    if as_csv and (as_json or player):
        raise typer.BadParameter("it goes with neither --json nor a NAME", param_hint="--csv")
    if player:
        job = partial(_recent, wire.Recent(player, game), limit or _RECENT_GAMES, as_json)
    else:
        job = partial(_ratings, game or DEFAULT_GAME, limit, as_csv, as_json)
    run_looking(login, job)


async def _ratings(
    game: str, limit: int | None, as_csv: bool, as_json: bool, connection: Connection
) -> None:
    rows = await pages.ratings(connection, wire.Leaderboard(game), limit)
    if as_csv:
        cells = ([getattr(row, column) for column in _CSV_COLUMNS] for row in rows)
        sys.stdout.buffer.write(printable_csv([_CSV_COLUMNS, *cells]))
        return
    table = columns(listings.ratings(rows), right={0, 2, 3})
    table += [listings.PROVISIONAL] * any(row.provisional for row in rows)
    show_list(rows, as_json, table, "No rated games yet. Play one with `ketting play --queue`.")


async def _recent(request: wire.Recent, limit: int, as_json: bool, connection: Connection) -> None:
    games = await pages.listed_rooms(connection, request, limit)
    rated = await ratings.of_player(connection, request.name, request.game)
    table = [*columns(listings.recent(games, request.name)), "`ketting replay ROOM` shows one."]
    show_list(games, as_json, table, f"{request.name} has finished no public game.")
    if not as_json:
        show(*rated)
