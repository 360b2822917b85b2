"""What `ketting bot`, `arena` and `check` share: PLAYER, and its time to think."""

from typing import Annotated

import typer

from ketting.errors import InvalidInput
from ketting_client.cli.options import DAY_MS
from ketting_client.players.spec import Spec

PLAYER_HELP = "random, easy, medium, hard, max, FILE.py, exec:COMMAND or pipe:COMMAND."
START_MS = 20_000

StartMs = Annotated[
    int,
    typer.Option(min=1, max=DAY_MS, metavar="MS", help="How long a player may take to start."),
]


def parse_player(text: str) -> Spec:
    try:
        return Spec.parse(text)
    except InvalidInput as error:
        raise typer.BadParameter(str(error), param_hint="PLAYER") from None
