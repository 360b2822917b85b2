"""The folder that a teacher grades from.

results.csv, report.html
games/game-0001.json          a replay of each game
entries/NAME/build.log        faults.txt, losses.txt, and game-0001.log where it printed something
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from ketting import replay
from ketting.text import printable_lines
from ketting_client.atomic import make_private_folder, write_atomically
from ketting_client.matches.contest.report_page import LOSSES, Heading, report
from ketting_client.matches.contest.standings import ContestRow, standings
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.losses import LossFinder
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.tally import Tally
from ketting_client.terminal.console import printable_csv

RESULTS, REPORT, GAMES, ENTRIES = "results.csv", "report.html", "games", "entries"

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)$)', re.I)
_NAME_CHARACTERS = 60


class GradingFolder:
    """Writes a contest's folder. Give it each game once: to `save`, or if saved to `count`."""

    def __init__(self, path: Path, entrants: Sequence[tuple[ContestEntrant, str]]) -> None:
        """Make the folders, and write each entrant's build log."""
        self._entrants = [entrant for entrant, _ in entrants]
        self.tally = Tally([entrant.name for entrant in self._entrants])
        self._path = path
        self._losses = LossFinder()
        self._lost = Counter[str]()
        self._folders = _folder_names(self.tally.index)
        make_private_folder(path)
        (path / GAMES).mkdir(exist_ok=True)
        for entrant, log in entrants:
            (folder := self._folder(entrant.name)).mkdir(parents=True, exist_ok=True)
            verdict = f"It takes no part: {entrant.problem}" if entrant.problem else "It is ready."
            (folder / "build.log").write_bytes(_encoded(f"{log.rstrip()}\n\n{verdict}\n".lstrip()))
            for file in ("faults.txt", LOSSES):
                (folder / file).write_bytes(b"")

    def save(self, game: PlayedGame) -> None:
        write_atomically(replay_path(self._path, game.number), replay.write(game.replay))
        for name, conduct in zip(game.names, game.conduct, strict=True):
            if conduct.log:
                log = self._folder(name) / f"game-{game.number:04}.log"
                log.write_bytes(_encoded(conduct.log))
        self.count(game)

    def count(self, game: PlayedGame) -> None:
        self.tally.add(game)
        for name, conduct in zip(game.names, game.conduct, strict=True):
            if conduct.faults:
                self._append(name, "faults.txt", (f"{fault}\n" for fault in conduct.faults))
        file = replay_path(Path(), game.number).as_posix()
        for name, line in self._losses.lines(game.replay, file):
            self._append(name, LOSSES, [f"{line}\n"])
            self._lost[name] += 1

    def rows(self) -> list[ContestRow]:
        return standings(self._entrants, self.tally)

    def add_source(self, name: str, packed: bytes) -> None:
        (self._folder(name) / "source.zip").write_bytes(packed)

    def finish(self, heading: Heading, rows: Sequence[ContestRow] | None = None) -> None:
        """Write the results and the report. The fields of a subclass of rows become columns too."""
        rows = self.rows() if rows is None else rows
        columns = (type(rows[0]) if rows else ContestRow).__struct_fields__
        table = printable_csv([columns, *map(msgspec.structs.astuple, rows)])
        links = {name: f"{ENTRIES}/{folder}" for name, folder in self._folders.items()}
        parts = report(heading, rows, self.tally, links, self._lost)
        page = b"".join(map(_encoded, parts))
        write_atomically(self._path / REPORT, page)
        write_atomically(self._path / RESULTS, table)

    def _append(self, name: str, file: str, lines: Iterable[str]) -> None:
        with (self._folder(name) / file).open("a", encoding="utf-8") as opened:
            opened.writelines(map(printable_lines, lines))

    def _folder(self, name: str) -> Path:
        return self._path / ENTRIES / self._folders[name]


def replay_path(folder: Path, number: int) -> Path:
    return folder / GAMES / f"game-{number:04}.json"


def _encoded(text: str) -> bytes:
    """Encode a text without what would steer the terminal of a teacher who prints it."""
    return printable_lines(text).encode()


def _folder_names(names: Iterable[str]) -> dict[str, str]:
    """Make folder names that every system takes, and that differ in more than case."""
    folders: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        folder = _UNSAFE.sub("_", name[:_NAME_CHARACTERS]) or "_"
        while folder.casefold() in taken:
            folder += "_"
        folders[name] = folder
        taken.add(folder.casefold())
    return folders
