"""The options of commands that play games without a server."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from ketting.chain import Board
from ketting.chain.board import check_seats
from ketting_client.cli.duration_option import millis
from ketting_client.cli.options import bad_input_as_usage_error, number, valued
from ketting_client.cli.room_options import BoardOptions, ClockOptions
from ketting_client.games import board_of
from ketting_client.matches.arena.evidence import Sprt
from ketting_client.matches.arena.saved_games import SavedGames
from ketting_client.players.budget import TimeControl

_USUAL_MOVE_MS, _QUICK_THINK_MS = 1000, 50
_LEAST_ODDS, _MOST_ODDS = 0.001, 1000

Seed = Annotated[int | None, number("Repeat an earlier run.", min=None)]
Jobs = Annotated[int | None, number("Games at once; by default the cores.", max=256)]


@dataclass(frozen=True)
class ArenaClock(ClockOptions):
    move_ms: Annotated[int | None, millis("A move's limit; 1s by default.")] = None
    think_ms: Annotated[
        int | None, millis("The time that players are told; 80% of MOVE-MS by default.")
    ] = None

    def control(self) -> TimeControl:
        move_ms = self.move_ms or max(_USUAL_MOVE_MS, 2 * (self.think_ms or 0))
        return TimeControl(move_ms, self.think_ms, self.bank_ms or 0, self.increment_ms or 0)


@dataclass(frozen=True)
class QuickClock(ArenaClock):
    """The arena's own: without any option, its games are quick, and a slow move is no fault."""

    think_ms: Annotated[
        int | None, millis("The time that players are told: 80% of MOVE-MS, or 50ms.")
    ] = None

    def control(self) -> TimeControl:
        is_set = self.move_ms or self.think_ms or self.bank_ms or self.increment_ms
        time = super().control()
        return time if is_set else replace(time, think_ms=_QUICK_THINK_MS)


@dataclass(frozen=True)
class OpeningOptions:
    walls: Annotated[
        int, valued("PERCENT", "Add random walls for each opening.", min=0, max=50)
    ] = 0
    opening: Annotated[
        int, valued("ROUNDS", "Random rounds before the players'.", min=0, max=1000)
    ] = 2


@dataclass(frozen=True, kw_only=True)
class ArenaOptions:
    """Which games are played, and how."""

    games: Annotated[int | None, number("How many games; about 100 by default.")] = None
    clock: QuickClock
    seats: Annotated[
        int | None, number("At a table; the last PLAYER fills the rest.", min=2, max=9)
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
        str | None, valued("X,Y", "A factor for each PLAYER's times, such as 1,4.")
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
    elo0: Annotated[int, valued("ELO", "A lead that should fail the SPRT.", min=-800, max=800)] = 0
    elo1: Annotated[int, valued("ELO", "A lead that should pass it.", min=-800, max=800)] = 30

    def test(self) -> Sprt | None:
        if self.elo0 >= self.elo1:
            raise typer.BadParameter("--elo0 has to be less than --elo1")
        return Sprt(self.elo0, self.elo1) if self.sprt else None


@dataclass(frozen=True)
class SaveOptions:
    save: Annotated[Path | None, valued("FOLDER", "Keep the games and players' stderr.")] = None
    save_as: Annotated[
        Literal["replay", "text"], Option(help="Replay files, or the contest's text.")
    ] = "replay"

    def folder(self) -> SavedGames | None:
        return SavedGames(self.save, self.save_as == "text") if self.save else None
