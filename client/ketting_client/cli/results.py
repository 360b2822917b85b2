"""`ketting results`."""

import sys
from typing import Annotated

import typer

from ketting_client.cli.logins import LoginOptions, login_for, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import FormatOptions
from ketting_client.terminal import results
from ketting_client.terminal.console import show, show_json


@with_option_sets
def command(
    *,
    room: Annotated[str, typer.Argument(metavar="ROOM", help="A race's id or invitation link.")],
    output: FormatOptions,
    login: LoginOptions,
) -> None:
    """Show a race's answers by round: everyone's to its host, or else your own."""
    login, room = login_for(room, login)
    rows = run_signed_in(login, lambda connection: results.fetch(connection, room))
    if output.as_csv:
        sys.stdout.buffer.write(results.to_csv(rows))
    elif output.as_json:
        show_json(rows)
    else:
        show(*results.table(rows))
