"""`ketting results`."""

import asyncio
import sys
from typing import Annotated

import typer

from ketting import protocol as wire
from ketting_client.cli.groups import with_groups
from ketting_client.cli.logins import login_for
from ketting_client.cli.options import AsJson, LoginOptions, switch
from ketting_client.terminal import results
from ketting_client.terminal.console import Keyboard, show, show_json
from ketting_client.terminal.session.login import Login, sign_in


@with_groups
def command(
    *,
    room: Annotated[str, typer.Argument(metavar="ROOM", help="A race's id or invitation link.")],
    as_csv: Annotated[bool, switch("--csv", "Print CSV.")] = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Show a race's answers by round: everyone's to its host, or else your own."""
    if as_csv and as_json:
        raise typer.BadParameter("choose one of --csv and --json")
    rows = asyncio.run(_fetch(*login_for(room, login)))
    if as_csv:
        sys.stdout.buffer.write(results.to_csv(rows))
    elif as_json:
        show_json(rows)
    else:
        show(*results.table(rows))


async def _fetch(login: Login, room: str) -> list[wire.RoundResult]:
    async with sign_in(login, Keyboard()) as connection:
        return await results.fetch(connection, room)
