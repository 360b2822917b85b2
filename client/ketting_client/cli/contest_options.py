"""The options that give a contest's or a league's rules."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import typer
from typer import Option

from ketting.games import CHAIN, GAMES, SUMS, WORDS
from ketting_client.ai import LEVELS
from ketting_client.cli.arena_options import ArenaClock, OpeningOptions, boards_for
from ketting_client.cli.duration_option import millis
from ketting_client.cli.option_sets import given_options
from ketting_client.cli.options import (
    GameOption,
    PuzzleCount,
    PuzzleLevel,
    flag_name,
    number,
    valued,
)
from ketting_client.cli.player_options import StartMs
from ketting_client.cli.room_options import BoardOptions
from ketting_client.matches.rules import Rules
from ketting_client.players.budget import TimeControl
from ketting_client.sandbox.limits import MEMORY_MB

_ROUND_MS = 10_000

MemoryMb = Annotated[
    int, valued("MB", "For each entry in a game.", "--memory-mb", min=16, max=2**20)
]


def checked_levels(yardsticks: list[str] | None) -> list[str]:
    if not set(yardsticks or ()) <= set(LEVELS):
        raise typer.BadParameter(f"the levels are {', '.join(LEVELS)}", param_hint="--yardstick")
    return yardsticks or []


@dataclass(frozen=True)
class PuzzleOptions:
    puzzles: PuzzleCount = None
    round_ms: Annotated[int | None, millis("Time for a puzzle; 10s by default.")] = None
    level: PuzzleLevel = None
    kind: Annotated[
        Literal["values", "sorted", "sort", "letters"] | None,
        Option(help="One kind of word puzzle instead of a mix."),
    ] = None
    language: Annotated[Literal["en", "nl", "fr"] | None, Option(help="Of the words.")] = None


@dataclass(frozen=True, kw_only=True)
class RulesOptions:
    game: GameOption = None
    seats: Annotated[
        int | None, number("2 to 9; 2 by default, and 64 for puzzles.", min=2, max=64)
    ] = None
    boards: BoardOptions
    openings: OpeningOptions
    clock: ArenaClock
    race: PuzzleOptions
    start_ms: StartMs = None
    memory_mb: MemoryMb = MEMORY_MB

    def given(self) -> list[str]:
        """List the options that differ from their defaults."""
        usual = vars(OpeningOptions()) | {"memory_mb": MEMORY_MB}
        return [name for name, value in given_options(self).items() if value != usual.get(name)]

    def rules(self) -> Rules:
        race = given_options(self.race)
        for_words = race.keys() & {"kind", "language"}
        game = GAMES[self.game or (WORDS if for_words else CHAIN).name]
        for_chain = given_options(self.boards) | given_options(self.clock)
        for_chain.pop("think_ms", None)
        unfit = {CHAIN: {*race}, SUMS: {*for_chain, *for_words}, WORDS: {*for_chain}}[game]
        if unfit:
            raise typer.BadParameter(
                f"it is not for --game {game.name}", param_hint=flag_name(min(unfit))
            )
        seats = self.seats or (game.most_seats if game.is_race else game.fewest_seats)
        if seats > game.most_seats:
            raise typer.BadParameter(
                f"{game.name} has up to {game.most_seats} seats", param_hint="--seats"
            )
        common: dict[str, Any] = {
            "game": game.name,
            "seats": seats,
            "start_ms": self.start_ms,
            "memory_mb": self.memory_mb,
        }
        if game.is_race:
            time = TimeControl(race.pop("round_ms", _ROUND_MS), self.clock.think_ms)
            return Rules(time=time, **common | race)
        boards = tuple(board.rows for board in boards_for(self.boards, seats))
        return Rules(time=self.clock.control(), boards=boards, **common | vars(self.openings))
