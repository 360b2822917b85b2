"""What commands share: the options that say where the server is and who you are."""

from typing import Annotated

import typer

from ketting.errors import InvalidInput
from ketting.protocol.names import clean_name
from ketting_client.address import DEFAULT_SERVER, Address


def group(summary: str) -> typer.Typer:
    """A command with subcommands. By itself it lists them, as `ketting` does."""
    command = typer.Typer(help=summary, rich_markup_mode=None)

    @command.callback(invoke_without_command=True)
    def list_them(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            print(context.get_help())

    return command


def _checked_server(text: str | None) -> str | None:
    try:
        return text and Address.parse(text).page
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None


def _checked_name(name: str | None) -> str | None:
    try:
        return None if name is None else clean_name(name)
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None


Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="KETTING_SERVER",
        metavar="URL",
        callback=_checked_server,
        help=f"The server's URL or host:port; {DEFAULT_SERVER} by default.",
    ),
]
Name = Annotated[
    str | None,
    typer.Option(
        "--name", envvar="KETTING_NAME", metavar="NAME", callback=_checked_name, help="Who you are."
    ),
]
Token = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar="KETTING_TOKEN",
        metavar="TOKEN",
        help="The name's token, if it was claimed on another machine.",
    ),
]
Password = Annotated[
    str | None,
    typer.Option(
        "--password",
        envvar="KETTING_PASSWORD",
        metavar="TEXT",
        help="The server's password, if it asks one for new names.",
    ),
]
