"""From the flags that describe a room to its settings on the wire."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from random import SystemRandom
from typing import Any

import msgspec
import typer

from ketting import puzzles
from ketting.chain import MAPS, Board
from ketting.errors import InvalidInput
from ketting.sums.files import read_table
from ketting.text import quoted
from ketting.words.files import read_words
from ketting_client.terminal.console import show
from ketting_client.terminal.files import read_file

Settings = dict[str, Any]

_DEFAULT_ROUNDS = 3
_DEFAULT_LEVEL = "easy"

_GAMES_OF_FLAG = {
    **dict.fromkeys(("size", "map", "board", "move_ms"), ("chain",)),
    **dict.fromkeys(("rounds", "round_ms", "level"), ("sums", "words")),
    **dict.fromkeys(("kind", "language", "words"), ("words",)),
    "table": ("sums",),
}


@dataclass(frozen=True)
class RoomFlags:
    """Each field is the flag of that name."""

    game: str | None = None
    seats: int | None = None
    size: Sequence[str] | None = None
    map: Sequence[str] | None = None
    board: Sequence[Path] | None = None
    move_ms: int | None = None
    rounds: int | None = None
    round_ms: int | None = None
    level: str | None = None
    kind: str | None = None
    language: str | None = None
    table: Sequence[Path] | None = None
    words: Path | None = None

    @property
    def given(self) -> list[str]:
        return [each.name for each in fields(self) if getattr(self, each.name) not in (None, [])]

    def chosen_game(self) -> str:
        """The game that was named, or else the one that the flags belong to."""
        games = {flag: _GAMES_OF_FLAG[flag] for flag in self.given if flag in _GAMES_OF_FLAG}
        telling = (only[0] for only in games.values() if len(only) == 1)
        game = self.game or next(telling, "chain")
        for flag, fitting in games.items():
            if game not in fitting:
                advice = "; house bots have --bot-level" if flag == "level" else ""
                raise typer.BadParameter(
                    f"it is for --game {' or '.join(fitting)}, not {game}{advice}",
                    param_hint=flag_name(flag),
                )
        return game

    def boards(self) -> list[Settings]:
        drawn = (read_file(path, Board.from_text) for path in self.board or ())
        return [
            *(_size(text) for text in self.size or ()),
            *(_map(name) for name in self.map or ()),
            *({"board": list(board.rows)} for board in drawn),
        ]

    def settings(self) -> Settings:
        """All but the board. What is not given is left to the server."""
        plain = ("seats", "move_ms", "rounds", "round_ms", "level", "kind", "language")
        settings = {name: getattr(self, name) for name in plain if name in self.given}
        if own := self._own_puzzles():
            settings = {key: settings[key] for key in ("seats", "round_ms") if key in settings}
            settings["puzzles"] = msgspec.to_builtins(own)
        return settings

    def _own_puzzles(self) -> list[puzzles.Puzzle]:
        if self.table:
            self._refuse("--table", "rounds", "level")
            tables = [read_file(path, _table_puzzle) for path in self.table]
            for path, puzzle in zip(self.table, tables, strict=True):
                show(f"{path}: {len(puzzle.table)} rows of {len(puzzle.table[0])} numbers.")
            return [*tables]
        if self.words:
            self._refuse("--words", "language")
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
                raise typer.BadParameter(f"it doesn't go with {source}", param_hint=flag_name(flag))


def flag_name(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def size_settings(text: str) -> Settings:
    """From `9x6`, or from `9` for a square."""
    if not (match := re.fullmatch(r"\s*(\d{1,4})\s*(?:[x×*]\s*(\d{1,4})\s*)?", text.lower())):
        raise InvalidInput(f"{quoted(text)} is no size: write the width and height, as in 9x6")
    board = Board(int(match[1]), int(match[2] or match[1]))
    return {"width": board.width, "height": board.height}


def _size(text: str) -> Settings:
    try:
        return size_settings(text)
    except InvalidInput as error:
        raise typer.BadParameter(str(error), param_hint="--size") from None


def _map(name: str) -> Settings:
    if name.lower() not in MAPS:
        raise typer.BadParameter(f"the maps are {', '.join(MAPS)}", param_hint="--map")
    return {"map": name.lower()}


def _table_puzzle(content: bytes) -> puzzles.SumsPuzzle:
    puzzle = puzzles.SumsPuzzle(read_table(content))
    puzzle.check()
    return puzzle
