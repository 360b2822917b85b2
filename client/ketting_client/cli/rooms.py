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
        bool, switch("--mine", "Those that you host, opened or sit in, the private ones too.")
    ] = False,
    login: LoginOptions,
) -> None:
    """List the public rooms, or your own, newest first."""

    async def fetch(connection: Connection) -> list[wire.RoomSummary]:
        request = wire.List(wanted.game, wanted.status, mine=mine)
        return await listed_rooms(connection, request, wanted.limit + 1)

    show_rooms((run_signed_in if mine else run_looking)(login, fetch), wanted)


def show_rooms(found: list[wire.RoomSummary], wanted: ListOptions) -> None:
    shown, more = found[: wanted.limit], ["There are more: raise --limit."]
    table = columns(listings.rooms(shown)) + more * (len(found) > len(shown))
    show_list(shown, wanted.as_json, table, "No rooms. Open one with `ketting play`.")
