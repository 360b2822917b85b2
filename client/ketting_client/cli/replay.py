"""`ketting replay`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from ketting.replay import ChainReplay, Replay, read
from ketting_client.cli.logins import LoginOptions, login_for, run_looking
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import Plain, number, valued
from ketting_client.terminal.console import has_screen, show
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.plain.replay import describe
from ketting_client.terminal.session import replays


@with_option_sets
def command(
    *,
    source: Annotated[
        str, typer.Argument(metavar="FILE|ROOM", help="A replay, or a finished room's id or link.")
    ],
    turn: Annotated[
        int | None,
        number("Only print the position before turn N, in the contest's text.", min=None),
    ] = None,
    save: Annotated[Path | None, valued("FILE", "Only write the replay's file.")] = None,
    plain: Plain = False,
    login: LoginOptions,
) -> None:
    """Check a finished game against the rules, and go through it."""
    replay = read_file(Path(source), read) if is_file(source) else fetch_replay(source, login)
    if save:
        replays.save(replay, save)
    if turn is not None:
        print(replays.position_at(replay, turn).to_text(), end="")
    elif save:
        show(f"Saved as {save}.")
    elif isinstance(replay, ChainReplay) and has_screen() and not plain:
        from ketting_client.terminal.tui.app import show_replay

        asyncio.run(show_replay(replay))
    else:
        show(*describe(replay))


def is_file(source: str) -> bool:
    """Tell a file from a room. No id has a dot or a slash, so no typo goes to a server."""
    return "?room=" not in source and (bool({*source} & {*"./\\"}) or Path(source).exists())


def fetch_replay(source: str, login: LoginOptions) -> Replay:
    login, room = login_for(source, login)
    return run_looking(login, lambda connection: replays.fetch(connection, room))
