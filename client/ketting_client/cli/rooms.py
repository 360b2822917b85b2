"""`ketting rooms`."""

from dataclasses import dataclass
from typing import Annotated

import typer

from ketting import protocol as wire
from ketting.protocol.requests import Status
from ketting_client.cli.logins import LoginOptions, run_looking, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, GameName, number, switch
from ketting_client.connection import Connection
from ketting_client.pages import listed_rooms
from ketting_client.terminal import listings
from ketting_client.terminal.console import columns, show_list
from ketting_client.turns import rematches


@dataclass(frozen=True)
class ListOptions:
    game: Annotated[GameName | None, typer.Option("--game", help="Only rooms of this game.")] = None
    status: Annotated[
        Status | None, typer.Option("--status", help="By default, the rooms that are not over.")
    ] = None
    limit: Annotated[int, number("List at most this many.")] = 200
    as_json: AsJson = False


@with_option_sets
def command(
    *,
    wanted: ListOptions,
    mine: Annotated[
        bool, switch("--mine", "Your games and challenges, those that wait for you first.")
    ] = False,
    login: LoginOptions,
) -> None:
    """List the public rooms, newest first, or your own."""

    async def fetch(connection: Connection) -> None:
        request = wire.List(wanted.game, wanted.status, mine=mine)
        name = connection.welcome.name if mine else None
        # The most pressing game may be the oldest.
        limit = None if mine and wanted.status != "over" else wanted.limit + 1
        found = await listed_rooms(connection, request, limit)
        show_rooms(listings.by_urgency(found, name) if name else found, wanted, name)

    (run_signed_in if mine else run_looking)(login, fetch)


def show_rooms(found: list[wire.RoomSummary], wanted: ListOptions, name: str | None = None) -> None:
    shown, more = found[: wanted.limit], ["There are more: raise --limit."]
    offered = rematches(shown, name) if name else ()
    table = columns(listings.rooms(shown, name=name, offered=offered))
    table += more * (len(found) > len(shown))
    show_list(shown, wanted.as_json, table, "No rooms. Open one with `ketting play`.")
