"""`ketting move`: any PLAYER as a contest program."""

import sys
from typing import Annotated

import typer

from ketting.chain import PASS, Cell, Game
from ketting.chain.board import MAX_SEATS
from ketting.errors import InvalidInput
from ketting.text import decode_text
from ketting_client import ai
from ketting_client.cli.duration_option import millis

# Far more than the largest board takes, in any encoding.
_MAX_BYTES = 1 << 20


def command(
    player: Annotated[
        str,
        typer.Argument(metavar="[PLAYER]", help="A level, or any other PLAYER of `ketting bot`."),
    ] = "max",
    think_ms: Annotated[int, millis("How long to think.")] = 1000,
    trust: Annotated[
        bool, typer.Option("--trust", help="Run an entry without a sandbox, with all your rights.")
    ] = False,
) -> None:
    """Read a position in the contest's text from standard input, and print x and y."""
    # Either kind gets ready first, as an arena's clock starts when the position is read.
    if player in ai.LEVELS:
        x, y = _move_of_level(player, think_ms)
    else:
        x, y = _move_of_program(player, think_ms, trust)
    print(f"{x}\n{y}")


def read_position(text: bytes) -> Game:
    if len(text) > _MAX_BYTES:
        raise InvalidInput("this is over 1 MiB, which is too much for a position")
    game = Game.from_text(text)
    if not game.opening:
        return game
    # The text doesn't tell how many seats there are, so in round one another may follow.
    most = min(MAX_SEATS, len(game.board.cells) - 2)
    return Game.from_text(text, seats=max(game.seats, min(game.next + 1, most)))


def _move_of_level(level: str, think_ms: int) -> Cell:
    ai.prepare(level)
    game = _read_input()
    return ai.create(level).choose(game, think_ms) if game.next else PASS


def _move_of_program(player: str, think_ms: int, trust: bool) -> Cell:
    # Imported here, as a level starts afresh for every move and needs none of it.
    from ketting_client.cli.one_move import one_move

    return one_move(player, think_ms, trust, _read_input)


def _read_input() -> Game:
    decode_text(b"")  # which loads its library before the clock starts
    if sys.stdin.isatty():
        print("Type or paste a position, and end it with Ctrl-D.", file=sys.stderr)
    return read_position(sys.stdin.buffer.read(_MAX_BYTES + 1))
