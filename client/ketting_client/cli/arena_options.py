"""The options of commands that play games without a server."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from ketting.chain import Board
from ketting.chain.board import check_seats
from ketting_client.cli.options import bad_input_as_usage_error
from ketting_client.cli.room_options import BoardOptions, ClockOptions
from ketting_client.games import DAY_MS
from ketting_client.matches.arena.evidence import Sprt
from ketting_client.matches.arena.saved_games import SavedGames
from ketting_client.players.budget import TimeControl
from ketting_client.terminal.settings import board_of

# Quick games, on a clock that leaves room for a slow move.
_USUAL_MOVE_MS, _USUAL_THINK_MS = 1000, 50
_LEAST_ODDS, _MOST_ODDS = 0.001, 1000

Seed = Annotated[int | None, Option(metavar="N", help="Repeat an earlier run.")]
Jobs = Annotated[
    int | None, Option(min=1, max=256, metavar="N", help="Games at once; by default the cores.")
]


@dataclass(frozen=True)
class ArenaClock(ClockOptions):
    move_ms: Annotated[
        int | None, Option(min=1, max=DAY_MS, metavar="MS", help="A move's limit; 1000 by default.")
    ] = None
    think_ms: Annotated[
        int | None,
        Option(min=1, metavar="MS", help="The time that players are told: 80% of MOVE-MS, or 50."),
    ] = None

    def control(self) -> TimeControl:
        bank_ms, increment_ms = self.bank_ms or 0, self.increment_ms or 0
        has_clock = self.move_ms or bank_ms or increment_ms
        think_ms = self.think_ms or (None if has_clock else _USUAL_THINK_MS)
        move_ms = self.move_ms or max(_USUAL_MOVE_MS, 2 * (think_ms or 0))
        return TimeControl(move_ms, think_ms, bank_ms, increment_ms)


@dataclass(frozen=True)
class OpeningOptions:
    walls: Annotated[
        int, Option(min=0, max=50, metavar="PERCENT", help="Add random walls for each opening.")
    ] = 0
    opening: Annotated[
        int, Option(min=0, max=1000, metavar="ROUNDS", help="Random rounds before the players'.")
    ] = 2


@dataclass(frozen=True, kw_only=True)
class ArenaOptions:
    """Which games are played, and how."""

    games: Annotated[
        int | None, Option(min=1, metavar="N", help="How many games; about 100 by default.")
    ] = None
    clock: ArenaClock
    seats: Annotated[
        int | None,
        Option(min=2, max=9, metavar="N", help="At a table; the last PLAYER fills the rest."),
    ] = None
    boards: BoardOptions
    openings: OpeningOptions
    seed: Seed = None
    jobs: Jobs = None


def boards_for(options: BoardOptions, seats: int) -> list[Board]:
    boards = [board_of(settings) for settings in options.settings()] or [Board()]
    with bad_input_as_usage_error():
        for board in boards:
            check_seats(board, seats)
    return boards


@dataclass(frozen=True)
class FieldOptions:
    """Who meets whom, and on what terms."""

    round_robin: Annotated[
        bool, Option("--round-robin", help="All meet all, at tables of --seats (2).")
    ] = False
    time_odds: Annotated[
        str | None, Option(metavar="X,Y", help="A factor for each PLAYER's times, such as 1,4.")
    ] = None

    def factors(self, players: int) -> list[float]:
        if self.time_odds is None:
            return [1] * players
        try:
            factors = [float(word) for word in self.time_odds.split(",")]
        except ValueError:
            factors = []
        if len(factors) != players or not all(_LEAST_ODDS <= x <= _MOST_ODDS for x in factors):
            raise typer.BadParameter(
                f"write {players} numbers from {_LEAST_ODDS} to {_MOST_ODDS} with commas between "
                "them, one for each PLAYER",
                param_hint="--time-odds",
            )
        return factors


@dataclass(frozen=True)
class SprtOptions:
    sprt: Annotated[
        bool, Option("--sprt", help="Stop once it is known whether the first PLAYER is stronger.")
    ] = False
    elo0: Annotated[
        int, Option(min=-800, max=800, metavar="ELO", help="A lead that should fail the SPRT.")
    ] = 0
    elo1: Annotated[
        int, Option(min=-800, max=800, metavar="ELO", help="A lead that should pass it.")
    ] = 30

    def test(self) -> Sprt | None:
        if self.elo0 >= self.elo1:
            raise typer.BadParameter("--elo0 has to be less than --elo1")
        return Sprt(self.elo0, self.elo1) if self.sprt else None


@dataclass(frozen=True)
class SaveOptions:
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each game, and its players' stderr.")
    ] = None
    save_as: Annotated[
        Literal["replay", "text"], Option(help="Replay files, or the contest's text.")
    ] = "replay"

    def folder(self) -> SavedGames | None:
        return SavedGames(self.save, self.save_as == "text") if self.save else None
