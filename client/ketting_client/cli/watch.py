"""`ketting watch`."""

import asyncio
from typing import Annotated

import typer

from ketting_client import launch
from ketting_client.cli import options
from ketting_client.cli.room_options import Plain, UnusedName, UnusedToken, invited


def command(
    room: Annotated[str, typer.Argument(metavar="ROOM", help="A room's id or invitation link.")],
    plain: Plain = False,
    server: options.Server = None,
    name: UnusedName = None,
    token: UnusedToken = None,
) -> None:
    """Follow a room until its game ends."""
    asyncio.run(launch.watch(*invited(room, server), plain))
