"""`ketting move`: the AI as a contest program."""

import sys
from typing import Annotated

import typer

from ketting.chain import PASS, Game
from ketting.chain.board import MAX_SEATS
from ketting.errors import InvalidInput
from ketting_client import ai

_LEVEL = "max"
# Far more than the largest board takes, in any encoding.
_MAX_BYTES = 1 << 20
_DAY_MS = 86_400_000


def command(
    think_ms: Annotated[
        int, typer.Option(min=1, max=_DAY_MS, metavar="MS", help="How long to think.")
    ] = 1000,
) -> None:
    """Read a position in the contest's text from standard input, and print x and y."""
    if sys.stdin.isatty():
        print("Type or paste a position, and end it with Ctrl-D.", file=sys.stderr)
    ai.prepare(_LEVEL)  # first, as an arena's clock starts when the position is read
    game = _read(sys.stdin.buffer.read(_MAX_BYTES + 1))
    x, y = ai.create(_LEVEL).choose(game, think_ms) if game.next else PASS
    print(f"{x}\n{y}")


def _read(text: bytes) -> Game:
    if len(text) > _MAX_BYTES:
        raise InvalidInput("standard input holds over 1 MiB, which is too much for a position")
    game = Game.from_text(text)
    if not game.opening:
        return game
    # The text doesn't tell how many seats there are, so in round one another may follow.
    most = min(MAX_SEATS, len(game.board.cells) - 2)
    return Game.from_text(text, seats=max(game.seats, min(game.next + 1, most)))
