"""What `ketting bot`, `arena` and `check` share: PLAYER, and its time to think."""

from typing import Annotated

import typer

from ketting.errors import InvalidInput
from ketting_client.cli.options import DAY_MS
from ketting_client.players.spec import Spec

PLAYER_HELP = "random, easy, medium, hard, max, FILE.py, exec:COMMAND or pipe:COMMAND."

StartMs = Annotated[
    int | None,
    typer.Option(
        min=1, max=DAY_MS, metavar="MS", help="Time to start in; 20000, or 2000 for exec:."
    ),
]


def parse_player(text: str) -> Spec:
    try:
        return Spec.parse(text)
    except InvalidInput as error:
        raise typer.BadParameter(str(error), param_hint="PLAYER") from None
