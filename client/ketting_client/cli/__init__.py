"""The `ketting` command. Each subcommand is the `command` of the module with its name."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from ketting.commands import run
from ketting.version import show_version

#: Each with its line in `--help`, which imports none of them.
_COMMANDS = {
    "play": "Join a room, open one, or find a match.",
    "watch": "Follow a room until its game ends.",
    "rooms": "List the public rooms, or your own.",
    "club": "See who is available, decline a challenge, block or report.",
    "replay": "Check a finished game, and go through it.",
    "analyse": "Find a position's best moves, or where a game was lost.",
    "results": "Show a race's answers by round.",
    "new": "Write a first bot, in one of six languages.",
    "bot": "Run a bot on a server.",
    "protocol": "Print the wire protocol as an AsyncAPI document.",
    "move": "Read a position, and print a move.",
    "check": "Try an entry as a contest would.",
    "arena": "Play bots against each other, without a server.",
    "contest": "Build handed-in programs, play them and rank them.",
    "mark": "Mark students' Python for a course exercise.",
    "league": "Run a league, to which programs are handed in.",
    "submit": "Hand in your next version to a league.",
    "solve": "Solve a sum puzzle, or find letter values.",
    "leaderboard": "Show the ratings, or a player's recent games.",
    "tournament": "Run a tournament, or follow one.",
    "group": "Keep a class or a club together, or join one.",
    "identity": "Show your name and token, to use them elsewhere.",
    "admin": "Look after a running server.",
    "load": "Measure how much your own server can take.",
}
_OPTIONS_BEFORE_A_COMMAND = ("--server", "--name", "--token")


def main() -> None:
    # Idle BLAS threads spin, which would cost a bot its second core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args = _command_first(sys.argv[1:]) or ["--help"]
    # Only the chosen command is imported: `ketting move` starts afresh for every move.
    app = _app(args[:1]) if args[0] in _COMMANDS else _overview()
    run(app, "ketting", args, usage_error=typer.TyperException, abort=typer.Abort)


def _app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.callback()(_ketting)
    for name in names:
        command = import_module(f"{__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _overview() -> typer.Typer:
    app = _app([])
    for name, summary in _COMMANDS.items():
        app.command(name, help=summary)(_misplaced)
    return app


def _misplaced() -> None:
    raise typer.BadParameter("the command has to come first")


def _ketting(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=show_version)
    ] = False,
) -> None:
    """Play chain reaction, sum puzzles and word values, and run bots that do."""


def _command_first(args: list[str]) -> list[str]:
    """Let `ketting --server URL rooms` mean `ketting rooms --server URL`."""
    start = 0
    while start < len(args) and args[start].partition("=")[0] in _OPTIONS_BEFORE_A_COMMAND:
        start += 1 if "=" in args[start] else 2
    return args[start:] + args[:start]
