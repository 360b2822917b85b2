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
from ketting.durations import DAY_MS
from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.protocol.codec import MAX_FRAME_BYTES
from ketting_client.cli.duration_option import millis
from ketting_client.cli.option_sets import given_options
from ketting_client.cli.options import (
    GameOption,
    PuzzleCount,
    PuzzleLevel,
    bad_input_as_usage_error,
    flag_name,
    number,
    switch,
    valued,
)
from ketting_client.cli.own_puzzles import PuzzleFiles
from ketting_client.games import DEFAULT_GAME, games_with_option
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.settings import WireSettings, size_settings

_DEFAULT_ROUNDS = 3
_LONGEST_MS = 14 * DAY_MS
_BYTES_BESIDE_SETTINGS = 2048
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
    """The time for moves. Commands without a server extend it, with another --move-ms."""

    move_ms: Annotated[
        int | None, millis("Time for a move; 60s by default.", min=50, max=_LONGEST_MS)
    ] = None
    bank_ms: Annotated[int | None, millis("Each seat's reserve for longer moves.", min=0)] = None
    increment_ms: Annotated[int | None, millis("Added to the bank after each move.", min=0)] = None


@dataclass(frozen=True, kw_only=True)
class GameOptions:
    """The options of a game, which a room and a tournament have in common."""

    game: GameOption = None
    seats: Annotated[int | None, number("2 to 9 for chain, 1 to 500 for puzzles.", max=500)] = None
    boards: BoardOptions
    clock: ClockOptions
    rounds: PuzzleCount = None
    round_ms: Annotated[
        int | None, millis("Time for a puzzle; 2min by default.", min=50, max=_LONGEST_MS)
    ] = None
    level: PuzzleLevel = None
    kind: Annotated[
        Literal["values", "sorted", "sort", "letters", "numbers"] | None,
        typer.Option("--kind", help="One kind of word puzzle instead of a mix."),
    ] = None
    language: Annotated[str | None, valued("CODE", "Of the words: en, nl or fr.")] = None
    own: PuzzleFiles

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
                    param_hint=flag_name(flag),
                )
        return game

    def settings(self) -> WireSettings:
        """Return the settings but the board. What is not given is left to the server."""
        others = {"game", *given_options(self.own), *given_options(self.boards)}
        settings = {key: value for key, value in given_options(self).items() if key not in others}
        if self.own.table:
            self.refuse("--table", "rounds", "tables")
        if self.own.tables:
            self.refuse("--tables", "rounds")
        if words := self.own.read_words():
            settings["words"] = words
        if own := self._made_of(words) if words else self.own.read_tables():
            settings["puzzles"] = msgspec.to_builtins(own)
        return settings

    def _made_of(self, words: list[str]) -> list[puzzles.Puzzle]:
        rounds, level = self.rounds or _DEFAULT_ROUNDS, self.level or _DEFAULT_LEVEL
        try:
            return puzzles.puzzles_from_words(words, rounds, level, SystemRandom(), self.kind)
        except InvalidInput as error:
            raise InvalidInput(f"{self.own.words}: {error}") from None

    def refuse(self, source: str, *flags: str) -> None:
        for flag in flags:
            if flag in self.given:
                raise typer.BadParameter(f"it doesn't go with {source}", param_hint=flag_name(flag))


@dataclass(frozen=True, kw_only=True)
class RoomOptions(GameOptions):
    """The options of a single room, which may also set a lesson's pace."""

    rounds: Annotated[
        int | None, number("Puzzles in the race; 3 by default.", "--puzzles", "--rounds", max=50)
    ] = None
    late_join: Annotated[bool | None, switch("--late-join", "Let players in after the start.")] = (
        None
    )
    break_ms: Annotated[int | None, millis("A pause between puzzles.", min=0)] = None
    host_paced: Annotated[
        bool | None, switch("--host-paced", "Between puzzles, wait until you go on.")
    ] = None
    scoring: Annotated[
        Literal["race", "solved"] | None,
        typer.Option("--scoring", help="With solved, being quicker earns nothing."),
    ] = None

    def settings(self) -> WireSettings:
        if self.own.table or self.own.tables:
            self.refuse("--table" if self.own.table else "--tables", "level")
        if self.own.words:
            self.refuse("--words", "language")
        if self.host_paced:
            self.refuse("--host-paced", "break_ms")
        settings = super().settings()
        # With the list, the server can make fresh puzzles for playing again.
        if "words" in settings and _fits_a_request(settings):
            return settings
        settings.pop("words", None)
        if "puzzles" in settings:
            return {key: settings[key] for key in settings if key not in _OF_FRESH_PUZZLES}
        return settings


def _fits_a_request(settings: WireSettings) -> bool:
    return len(msgspec.msgpack.encode(settings)) <= MAX_FRAME_BYTES - _BYTES_BESIDE_SETTINGS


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
