"""What most commands share: where the server is, who you are, and ways to declare an option."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ketting.errors import InvalidInput
from ketting.protocol.names import clean_name
from ketting_client.address import DEFAULT_SERVER, Address, split_invitation
from ketting_client.games import DEFAULT_GAME, GAMES

if TYPE_CHECKING:
    GameName = str
else:
    GameName = Literal[*GAMES]  # Typer offers a Literal's values as the choices


def with_subcommands(summary: str) -> typer.Typer:
    """Make a command with subcommands. By itself it lists them, as `ketting` does."""
    command = typer.Typer(help=summary, rich_markup_mode=None)

    @command.callback(invoke_without_command=True)
    def list_them(context: typer.Context) -> None:
        if context.invoked_subcommand is None:
            print(context.get_help())

    return command


@contextmanager
def bad_input_as_usage_error(flag: str | None = None) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None


def invited(text: str, server: str | None, field: str = "room") -> tuple[str | None, str]:
    """Split an id or an invitation link into a server and the id. A link names its server."""
    linked, id_ = split_invitation(text, field)
    if linked is None and "://" in id_:
        raise typer.BadParameter(f"that link has no ?{field}= in it")
    with bad_input_as_usage_error():
        return Address.parse(linked).page if linked else server, id_


def switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help)


def valued(metavar: str, help: str, *flag: str, **limits: Any) -> Any:
    """Declare an option with a value. Without a `flag`, it is named after its parameter."""
    return typer.Option(*flag, metavar=metavar, help=help, **limits)


number = partial(valued, "N", min=1)


def flag_name(field: str) -> str:
    """Name the flag of a room's setting, or of an option. A race's rounds are its puzzles."""
    return "--puzzles" if field == "rounds" else f"--{field.replace('_', '-')}"


def _checked_server(text: str | None) -> str | None:
    with bad_input_as_usage_error():
        return text and Address.parse(text).page


def _checked_name(name: str | None) -> str | None:
    with bad_input_as_usage_error():
        return None if name is None else clean_name(name)


ServerOption = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="KETTING_SERVER",
        metavar="URL",
        callback=_checked_server,
        help=f"The server's URL or host:port; {DEFAULT_SERVER} by default.",
    ),
]
NameOption = Annotated[
    str | None,
    typer.Option(
        "--name", envvar="KETTING_NAME", metavar="NAME", callback=_checked_name, help="Who you are."
    ),
]
TokenOption = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar="KETTING_TOKEN",
        metavar="TOKEN",
        help="The name's token, if it was claimed on another machine.",
    ),
]
PasswordOption = Annotated[
    str | None,
    typer.Option(
        "--password",
        envvar="KETTING_PASSWORD",
        metavar="TEXT",
        help="The server's password, if it has one and you have no name there yet.",
    ),
]
GameOption = Annotated[
    GameName | None, typer.Option("--game", help=f"The game; {DEFAULT_GAME} by default.")
]
Plain = Annotated[bool, switch("--plain", "Print lines instead of filling the screen.")]
PuzzleCount = Annotated[int | None, number("Puzzles in a game; 3 by default.", "--puzzles", max=50)]
PuzzleLevel = Annotated[
    Literal["easy", "medium", "hard", "bot"] | None,
    typer.Option("--level", help="How hard the puzzles are."),
]
AsJson = Annotated[bool, switch("--json", "Print JSON.")]


@dataclass(frozen=True)
class FormatOptions:
    as_csv: Annotated[bool, switch("--csv", "Print CSV.")] = False
    as_json: AsJson = False

    def __post_init__(self) -> None:
        if self.as_csv and self.as_json:
            raise typer.BadParameter("choose one of --csv and --json")
