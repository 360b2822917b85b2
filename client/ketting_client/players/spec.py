"""A PLAYER as it is written on a command line."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ketting.errors import InvalidInput
from ketting.system import WINDOWS, split_command
from ketting.text import printable, quoted
from ketting_client.ai import LEVELS
from ketting_client.games import game_named
from ketting_client.players.built_in import BuiltIn
from ketting_client.players.launch import Launch
from ketting_client.players.player import BotPlayer, Fault
from ketting_client.players.programs import ExecProgram, PipeProgram, ScriptProgram
from ketting_client.sandbox.bubblewrap import Sandbox

START_MS = 20_000
EXEC_START_MS = 2_000  # less, as it starts again for each move


class Unfit(Fault):
    """A player that can't play this game at all."""


@dataclass(frozen=True)
class Spec:
    """Makes the player for each game. `words` is the level, the file or the command."""

    text: str
    kind: Literal["level", "file", "exec", "pipe"]
    words: tuple[str, ...]
    #: What an entry's build has left, and where it runs.
    folder: Path | None = None
    sandbox: Sandbox | None = None
    #: What its runtime needs to start, once measured. A `start_ms` takes its place.
    free_ms: float | None = None
    #: For a file without a sandbox: the only installed modules that it is to find, if any.
    imports: tuple[str, ...] = ()

    @staticmethod
    def parse(text: str) -> "Spec":
        """Parse any PLAYER but an entry. Raises `InvalidInput` also for a missing file."""
        if text in LEVELS:
            return Spec(text, "level", (text,))
        if text.startswith("exec:"):
            return Spec(text, "exec", _command(text))
        if text.startswith("pipe:"):
            return Spec(text, "pipe", _command(text))
        if not text.lower().endswith(".py"):
            raise InvalidInput(
                f"{quoted(text)} is no player: write a level ({', '.join(LEVELS)}), FILE.py, "
                "exec:COMMAND, pipe:COMMAND, or an entry's file, folder or zip"
            )
        if not Path(text).is_file():
            raise InvalidInput(f"there is no file {quoted(text, 200)}")
        return Spec(text, "file", (text,))

    def __str__(self) -> str:
        return printable(self.text)

    @property
    def stem(self) -> str:
        """One word for it: of `exec:python3 bots/greedy.py`, that is `greedy`."""
        if self.folder:
            path = Path(self.text).resolve()
            return path.name if path.is_dir() else Path(self.text).stem
        files = (word for word in self.words[1:] if len(word) < 255 and Path(word).is_file())
        return Path(next(files, self.words[0])).stem

    def create(
        self, game: str, seed: int | None = None, start_ms: float | None = None
    ) -> BotPlayer:
        launch, free_ms = self.launch(seed), None if start_ms else self.free_ms
        match self.kind:
            case "level":
                return BuiltIn(self.text, game, seed)
            case "file":
                return ScriptProgram(launch, start_ms or START_MS, free_ms)
            case "exec":
                return ExecProgram(launch, start_ms or EXEC_START_MS, free_ms)
            case "pipe":
                return PipeProgram(launch, start_ms or START_MS, free_ms)

    def launch(self, seed: int | None = None) -> Launch:
        command = self.words
        if self.kind == "file":
            command = ScriptProgram.command(command[0], seed, bool(self.sandbox), self.imports)
        return Launch(command, self.folder, self.sandbox)

    async def make_ready(self, player: BotPlayer, game: str) -> None:
        """Wait for the player to start. Raises `Fault` if not, or `Unfit` for the wrong game."""
        await player.ready()
        if game in player.games:
            return
        if self.kind != "file":
            raise Unfit(f"can't play {game}: that takes a level, or a FILE.py with solve(puzzle)")
        wanted = game_named(game)
        function = f"{wanted.bot_function}({wanted.bot_argument})"
        others = f"; it plays --game {' or '.join(player.games)}" * bool(player.games)
        raise Unfit(f"can't play {game}: it has no function {function}{others}")


def _command(text: str) -> tuple[str, ...]:
    line = text.partition(":")[2]
    if WINDOWS and line.lower().endswith(".exe") and shutil.which(line):
        return (line,)  # cmd has taken the quotes off a path with spaces
    try:
        words = tuple(split_command(line))
    except ValueError as error:
        raise InvalidInput(f"{quoted(text)}: {str(error).lower()}") from None
    if not words:
        raise InvalidInput(f"{quoted(text)} needs a command after the colon")
    program = words[0]
    if shutil.which(program):
        return words
    if shutil.which(f"./{program}"):
        raise InvalidInput(f"{quoted(program)} is not on the PATH: write ./ before it")
    if Path(program).is_file():
        raise InvalidInput(
            f"{quoted(program, 200)} is not executable: compile it, or name its interpreter first"
        )
    raise InvalidInput(f"there is no program {quoted(program, 200)}")
