"""`ketting watch`."""

import asyncio
from typing import Annotated

import typer

from ketting_client.cli.logins import LoginOptions, login_for
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import Plain
from ketting_client.terminal import startup


@with_option_sets
def command(
    *,
    room: Annotated[str, typer.Argument(metavar="ROOM", help="A room's id or invitation link.")],
    plain: Plain = False,
    login: LoginOptions,
) -> None:
    """Follow a room until its game ends."""
    asyncio.run(startup.watch(*login_for(room, login), plain))
