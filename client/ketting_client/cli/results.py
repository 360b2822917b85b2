"""`ketting results`."""

import sys
from typing import Annotated

import typer

from ketting_client.cli.logins import LoginOptions, login_for, run_signed_in
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import FormatOptions, switch
from ketting_client.terminal import results
from ketting_client.terminal.console import show, show_json


@with_option_sets
def command(
    *,
    room: Annotated[str, typer.Argument(metavar="ROOM", help="A race's id or invitation link.")],
    output: FormatOptions,
    save: Annotated[
        bool, switch("--save", "Write a CSV file named by its title and date.")
    ] = False,
    login: LoginOptions,
) -> None:
    """Show a race's answers by round: everyone's to its host, or else your own."""
    login, room = login_for(room, login)
    found = run_signed_in(login, lambda connection: results.fetch(connection, room))
    if save:
        show(f"Saved as {found.save()}.")
    elif output.as_csv:
        sys.stdout.buffer.write(found.as_csv())
    elif output.as_json:
        show_json(found.as_json())
    else:
        show(*found.table())
