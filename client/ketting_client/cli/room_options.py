"""The arguments and options that name or describe a room."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting_client.address import Address, split_invitation


def invited(text: str, server: str | None, field: str = "room") -> tuple[str | None, str]:
    """The server and the id, from an id or an invitation link. A link names its own server."""
    linked, id_ = split_invitation(text, field)
    if linked is None and "://" in id_:
        raise typer.BadParameter(f"that link has no ?{field}= in it")
    try:
        return Address.parse(linked).page if linked else server, id_
    except InvalidInput as error:
        raise typer.BadParameter(str(error)) from None


@contextmanager
def judged_by_the_server() -> Iterator[None]:
    """Settings that the server refuses are a wrong call like any other."""
    try:
        yield
    except Refused as refusal:
        if refusal.code == Code.BAD_SETTINGS:
            raise typer.BadParameter(str(refusal)) from None
        raise


def switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help)


def valued(flag: str, metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, **limits)


_DAY_MS = 86_400_000

GameName = Literal["chain", "sums", "words"]

Plain = Annotated[bool, switch("--plain", "Print lines instead of filling the screen.")]
AsJson = Annotated[bool, switch("--json", "Print JSON.")]

Game = Annotated[GameName | None, typer.Option("--game", help="The game; chain by default.")]
Seats = Annotated[
    int | None, valued("--seats", "N", "2 to 9 for chain, 1 to 64 for puzzles.", min=1, max=64)
]
Size = Annotated[list[str] | None, valued("--size", "WxH", "An open board; 10x10 by default.")]
Map = Annotated[list[str] | None, valued("--map", "NAME", "A built-in board, such as ring.")]
Board = Annotated[list[Path] | None, valued("--board", "FILE", "A board drawn with X and dots.")]
MoveMs = Annotated[
    int | None, valued("--move-ms", "MS", "Time for a move; 60000 by default.", min=50, max=_DAY_MS)
]
RoundMs = Annotated[
    int | None,
    valued("--round-ms", "MS", "Time for a puzzle; 120000 by default.", min=50, max=_DAY_MS),
]
Level = Annotated[
    Literal["easy", "medium", "hard", "bot"] | None,
    typer.Option("--level", help="How hard the puzzles are."),
]
Kind = Annotated[
    Literal["values", "sorted", "sort", "letters", "numbers"] | None,
    typer.Option("--kind", help="One kind of word puzzle instead of a mix."),
]
Language = Annotated[str | None, valued("--language", "CODE", "Of the words: en, nl or fr.")]
Tables = Annotated[
    list[Path] | None, valued("--table", "FILE", "Your own sum puzzle; repeat for more rounds.")
]
Words = Annotated[Path | None, valued("--words", "FILE", "Your own word list to make puzzles of.")]

# Every command takes --name and --token, also those that a visitor may use.
UnusedName = Annotated[str | None, typer.Option("--name", hidden=True)]
UnusedToken = Annotated[str | None, typer.Option("--token", hidden=True)]
