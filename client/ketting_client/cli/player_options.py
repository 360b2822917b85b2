"""What `ketting bot`, `arena` and `check` share: PLAYER, its time to start, and `--trust`."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from ketting.errors import KettingError
from ketting.text import printable
from ketting_client.cli.duration_option import millis
from ketting_client.cli.options import switch
from ketting_client.players.building import NotBuilt
from ketting_client.players.loading import BadPlayer, load
from ketting_client.players.spec import Spec
from ketting_client.terminal.console import remark

PLAYER_HELP = (
    "random, easy, medium, hard, max, FILE.py, exec:COMMAND, pipe:COMMAND, or an entry: "
    "a source file, a folder or a zip."
)

StartMs = Annotated[
    int | None, millis("Free time to start; measured in a contest, else 20s, or 2s for exec:.")
]
Trust = Annotated[bool, switch("--trust", "Run entries without a sandbox, with all your rights.")]


def parse_player(text: str, trust: bool) -> Spec:
    with explained(text):
        return asyncio.run(load(text, trust))


@contextmanager
def explained(player: str) -> Iterator[None]:
    """Report a PLAYER that isn't there as a wrong call, and a failed build with its log."""
    try:
        yield
    except BadPlayer as error:
        raise typer.BadParameter(str(error), param_hint="PLAYER") from None
    except NotBuilt as fault:
        remark(*(f"    {line.expandtabs()}" for line in fault.log.splitlines()))
        raise KettingError(f"{printable(player)} {fault}") from None
