"""The options that describe a room, and its settings on the wire."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import SystemRandom
from typing import Annotated, Literal

import msgspec
import typer

from ketting import puzzles
from ketting.chain import MAPS, Board
from ketting.protocol import Code, Refused
from ketting.sums.files import read_table, read_tables
from ketting.words.files import read_words
from ketting_client.cli.option_sets import given_options
from ketting_client.cli.options import (
    GameOption,
    PuzzleLevel,
    bad_input_as_usage_error,
    flag_name,
    millis,
    number,
    switch,
    valued,
)
from ketting_client.games import DEFAULT_GAME, games_with_option
from ketting_client.terminal.console import show
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.settings import WireSettings, size_settings
from ketting_client.terminal.wording import counted, listing

_DEFAULT_ROUNDS = 3
_DEFAULT_LEVEL = "easy"
_OF_FRESH_PUZZLES = ("rounds", "level", "kind")


@dataclass(frozen=True)
class BoardOptions:
    size: Annotated[list[str] | None, valued("WxH", "An open board; 10x10 by default.")] = None
    map: Annotated[list[str] | None, valued("NAME", "A built-in board, such as ring.")] = None
    board: Annotated[list[Path] | None, valued("FILE", "A board drawn with X and dots.")] = None

    def settings(self) -> list[WireSettings]:
        """Return the settings of each board that was named."""
        drawn = (read_file(path, Board.from_text) for path in self.board or ())
        return [
            *(_size(text) for text in self.size or ()),
            *(_map(name) for name in self.map or ()),
            *({"board": list(board.rows)} for board in drawn),
        ]


@dataclass(frozen=True)
class ClockOptions:
    """The time for moves. `arena` and `check` extend it, with a --move-ms of their own."""

    move_ms: Annotated[int | None, millis("Time for a move; 60000 by default.", min=50)] = None
    bank_ms: Annotated[int | None, millis("Each seat's reserve for longer moves.", min=0)] = None
    increment_ms: Annotated[int | None, millis("Added to the bank after each move.", min=0)] = None


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    """The options of a game, which a room and a tournament have in common."""

    game: GameOption = None
    seats: Annotated[int | None, number("2 to 9 for chain, 1 to 64 for puzzles.", max=64)] = None
    boards: BoardOptions
    clock: ClockOptions
    rounds: Annotated[int | None, number("How many puzzles; 3 by default.", max=50)] = None
    round_ms: Annotated[int | None, millis("Time for a puzzle; 120000 by default.", min=50)] = None
    level: PuzzleLevel = None
    kind: Annotated[
        Literal["values", "sorted", "sort", "letters", "numbers"] | None,
        typer.Option("--kind", help="One kind of word puzzle instead of a mix."),
    ] = None
    language: Annotated[str | None, valued("CODE", "Of the words: en, nl or fr.")] = None
    table: Annotated[
        list[Path] | None, valued("FILE", "Your own sum puzzle; repeat for more rounds.")
    ] = None
    tables: Annotated[
        Path | None, valued("FILE", "Your own sum puzzles, with empty rows between.")
    ] = None
    words: Annotated[Path | None, valued("FILE", "Your own word list to make puzzles of.")] = None

    @property
    def given(self) -> list[str]:
        return list(given_options(self))

    def chosen_game(self) -> str:
        """Return the game that was named, or else the one that the options belong to."""
        games = {flag: fitting for flag in self.given if (fitting := games_with_option(flag))}
        telling = (only[0] for only in games.values() if len(only) == 1)
        game = self.game or next(telling, DEFAULT_GAME)
        for flag, fitting in games.items():
            if game not in fitting:
                advice = "; house bots have --bot-level" if flag == "level" else ""
                raise typer.BadParameter(
                    f"it is for --game {' or '.join(fitting)}, not {game}{advice}",
                    param_hint=self._flag(flag),
                )
        return game

    def settings(self) -> WireSettings:
        """Return the settings but the board. What is not given is left to the server."""
        others = {"game", "table", "tables", "words", *given_options(self.boards)}
        settings = {key: value for key, value in given_options(self).items() if key not in others}
        if own := self._own_puzzles():
            settings["puzzles"] = msgspec.to_builtins(own)
        return settings

    def _own_puzzles(self) -> list[puzzles.Puzzle]:
        if self.table:
            self._refuse("--table", "rounds", "tables")
            tables = [read_file(path, _table_puzzle) for path in self.table]
            for path, puzzle in zip(self.table, tables, strict=True):
                show(f"{path}: {len(puzzle.table)} rows of {len(puzzle.table[0])} numbers.")
            return [*tables]
        if self.tables:
            self._refuse("--tables", "rounds")
            found = read_file(self.tables, lambda data: read_tables(data, puzzles.MAX_ROUNDS))
            sizes = listing(f"{len(table)}×{len(table[0])}" for table in found)
            show(f"{self.tables}: {counted(len(found), 'table')}, of {sizes} numbers.")
            return [*map(puzzles.SumsPuzzle, found)]
        if self.words:
            return read_file(self.words, self._word_puzzles)
        return []

    def _word_puzzles(self, content: bytes) -> list[puzzles.Puzzle]:
        rounds, level = self.rounds or _DEFAULT_ROUNDS, self.level or _DEFAULT_LEVEL
        words = read_words(content)
        made = puzzles.puzzles_from_words(words, rounds, level, SystemRandom(), self.kind)
        # A heading that was taken for a word shows up here.
        show(f"{self.words}: {len(words)} words, from {words[0]} to {words[-1]}.")
        return made

    def _refuse(self, source: str, *flags: str) -> None:
        for flag in flags:
            if flag in self.given:
                raise typer.BadParameter(
                    f"it doesn't go with {source}", param_hint=self._flag(flag)
                )

    def _flag(self, option: str) -> str:
        return flag_name(option)


@dataclass(frozen=True, kw_only=True)
class RoomOptions(GameOptions):
    """The options of a single room, which may also set a lesson's pace."""

    late_join: Annotated[bool | None, switch("--late-join", "Let players in after the start.")] = (
        None
    )
    break_ms: Annotated[int | None, millis("A pause between rounds.", min=0)] = None
    scoring: Annotated[
        Literal["race", "solved"] | None,
        typer.Option("--scoring", help="With solved, being quicker earns nothing."),
    ] = None

    def settings(self) -> WireSettings:
        if self.table or self.tables:
            self._refuse("--table" if self.table else "--tables", "level")
        if self.words:
            self._refuse("--words", "language")
        settings = super().settings()
        if "puzzles" in settings:
            return {key: settings[key] for key in settings if key not in _OF_FRESH_PUZZLES}
        return settings


@contextmanager
def bad_settings_as_usage_error() -> Iterator[None]:
    """Report settings that the server refuses as a wrong call."""
    try:
        yield
    except Refused as refusal:
        if refusal.code == Code.BAD_SETTINGS:
            raise typer.BadParameter(str(refusal)) from None
        raise


def _size(text: str) -> WireSettings:
    with bad_input_as_usage_error("--size"):
        return size_settings(text)


def _map(name: str) -> WireSettings:
    if name.lower() not in MAPS:
        raise typer.BadParameter(f"the maps are {', '.join(MAPS)}", param_hint="--map")
    return {"map": name.lower()}


def _table_puzzle(content: bytes) -> puzzles.SumsPuzzle:
    puzzle = puzzles.SumsPuzzle(read_table(content))
    puzzle.check()
    return puzzle
