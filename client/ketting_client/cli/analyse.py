"""`ketting analyse`."""

import asyncio
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import asdict
from rich.console import Console
from rich.progress import track

from ketting import replay as replay_files
from ketting.chain import Game
from ketting.chain.review import THINK_MS, accuracy
from ketting.errors import InvalidInput
from ketting.games import CHAIN
from ketting.replay import ChainReplay, Replay
from ketting.text import decode_text
from ketting_client import ai
from ketting_client.cli.duration_option import millis
from ketting_client.cli.logins import LoginOptions
from ketting_client.cli.move import read_position
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, number
from ketting_client.cli.replay import fetch_replay, is_file
from ketting_client.players.built_in import prepare
from ketting_client.terminal.analysis import describe_position, describe_review
from ketting_client.terminal.console import show, show_json
from ketting_client.terminal.mishaps import mishaps
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.plain import board
from ketting_client.terminal.session.replays import position_at

_POSITION_MS = 1000
_THINK_HELP = f"How long to think: {_POSITION_MS} about a position, {THINK_MS} about each turn."


@with_option_sets
def command(
    *,
    source: Annotated[
        str,
        typer.Argument(
            metavar="FILE|ROOM",
            help="A position in the contest's text, a replay, or a finished room's id or link.",
        ),
    ],
    turn: Annotated[
        int | None, number("Only analyse the position before turn N.", min=None)
    ] = None,
    think_ms: Annotated[int | None, millis(_THINK_HELP)] = None,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Find a position's chances and best moves, or where a game was won and lost."""
    subject: Game | Replay
    subject = read_file(Path(source), _read) if is_file(source) else fetch_replay(source, login)
    if not isinstance(subject, Game | ChainReplay):
        raise InvalidInput("only a game of chain reaction can be analysed")
    if turn is not None:
        if isinstance(subject, Game):
            raise typer.BadParameter("a position has no turns", param_hint="--turn")
        subject = position_at(subject, turn)
    asyncio.run(prepare("max", CHAIN.name))
    if isinstance(subject, Game):
        _analyse(subject, think_ms or _POSITION_MS, as_json)
    else:
        _review(subject, think_ms or THINK_MS, as_json)


def _read(content: bytes) -> Game | Replay:
    is_json = decode_text(content).lstrip().startswith("{")
    return replay_files.read(content) if is_json else read_position(content)


def _analyse(game: Game, think_ms: int, as_json: bool) -> None:
    analysis = ai.analyse(game, think_ms)
    if as_json:
        show_json(analysis)
    else:
        show(*board.draw(game), "", *describe_position(game, analysis))


def _review(replay: ChainReplay, think_ms: int, as_json: bool) -> None:
    from ketting_client.ai.analysis.reviewer import Reviewer

    reviewer, unseen = Reviewer(think_ms), not sys.stderr.isatty()
    played = track(
        list(replay.turns()),
        "Reviewing",
        console=Console(stderr=True),
        transient=True,
        disable=unseen,
    )
    turns = [reviewer.review(game, move) for game, move in played]
    if as_json:
        lost = mishaps(replay)
        rows = [asdict(turn) | {"fault": lost.get(turn.turn)} for turn in turns]
        show_json({"turns": rows, "accuracy": accuracy(turns, len(replay.players))})
    else:
        show(*describe_review(replay, turns, shutil.get_terminal_size().columns))
