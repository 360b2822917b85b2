"""The `ketting` command. Each subcommand is the `command` of the module with its name."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from ketting.commands import run
from ketting.version import show_version

_COMMANDS = (
    *("play", "watch", "rooms", "replay", "analyse", "results"),
    *("bot", "move", "check", "arena", "contest", "league", "submit", "solve"),
    *("leaderboard", "tournament", "group", "identity", "admin", "load"),
)
_OPTIONS_BEFORE_A_COMMAND = ("--server", "--name", "--token")


def main() -> None:
    # Idle BLAS threads spin, which would cost a bot its second core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args = _command_first(sys.argv[1:]) or ["--help"]
    # Only the chosen command is imported: `ketting move` starts afresh for every move.
    app = _app(args[:1] if args[0] in _COMMANDS else _COMMANDS)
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
