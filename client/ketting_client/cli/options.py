"""What most commands share: where the server is, who you are, and ways to declare an option."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ketting.errors import InvalidInput
from ketting.protocol.names import clean_name
from ketting_client.address import DEFAULT_SERVER, Address, split_invitation
from ketting_client.games import DEFAULT_GAME, GAMES

DAY_MS = 86_400_000

if TYPE_CHECKING:
    GameName = str
else:
    GameName = Literal[*GAMES]  # Typer offers a Literal's values as the choices


def with_subcommands(summary: str) -> typer.Typer:
    """A command with subcommands. By itself it lists them, as `ketting` does."""
    command = typer.Typer(help=summary, rich_markup_mode=None)

    @command.callback(invoke_without_command=True)
    def list_them(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            print(context.get_help())

    return command


def invited(text: str, server: str | None, field: str = "room") -> tuple[str | None, str]:
    """The server and the id, from an id or an invitation link. A link names its own server."""
    linked, id_ = split_invitation(text, field)
    if linked is None and "://" in id_:
        raise typer.BadParameter(f"that link has no ?{field}= in it")
    try:
        return Address.parse(linked).page if linked else server, id_
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None


def switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help)


def valued(flag: str, metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, **limits)


def flag_name(field: str) -> str:
    return f"--{field.replace('_', '-')}"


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
        help="The server's password, if it has one and you have no name there yet.",
    ),
]
Game = Annotated[
    GameName | None, typer.Option("--game", help=f"The game; {DEFAULT_GAME} by default.")
]
Plain = Annotated[bool, switch("--plain", "Print lines instead of filling the screen.")]
AsJson = Annotated[bool, switch("--json", "Print JSON.")]


@dataclass(frozen=True)
class AccountOptions:
    """For a name that the server already knows."""

    server: Server = None
    name: Name = None
    token: Token = None


@dataclass(frozen=True)
class LoginOptions(AccountOptions):
    """For a name that may be new to the server, or for a visit without one."""

    password: Password = None
