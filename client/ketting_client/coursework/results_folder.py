"""What every folder of results has: results.csv, and a folder for each student in entries/."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ketting.text import printable_lines
from ketting_client.atomic import make_private_folder, write_atomically
from ketting_client.terminal.console import printable_csv

RESULTS, ENTRIES, FEEDBACK = "results.csv", "entries", "feedback.html"

_UNSAFE = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)
# Namesakes differ at the end.
_START, _END = 40, 19


class ResultsFolder:
    def __init__(self, path: Path, names: Iterable[str]) -> None:
        """Make the folder, for its owner alone, with one inside for each name."""
        self.path, self._folders = path, folder_names(names)
        make_private_folder(path)
        for name in self._folders:
            self.folder(name).mkdir(parents=True, exist_ok=True)

    def folder(self, name: str) -> Path:
        return self.path / self.link(name)

    def link(self, name: str) -> str:
        """Return the way to a student's folder from the top."""
        return f"{ENTRIES}/{self._folders[name]}"

    def clear_others(self, *patterns: str) -> None:
        """Delete these files of an earlier run from the folders of names that have no row now."""
        own = set(map(self.folder, self._folders))
        for old in set(self.path.glob(f"{ENTRIES}/*/")) - own:
            if any(map(old.samefile, own)):  # where a name's case makes no difference
                continue
            for file in [file for pattern in patterns for file in old.glob(pattern)]:
                file.unlink()
            with suppress(OSError):  # the teacher has put something beside them
                old.rmdir()

    def write_feedback(self, name: str, page: str) -> None:
        (self.folder(name) / FEEDBACK).write_bytes(encoded(page))

    def write_results(self, table: Iterable[Sequence[object]]) -> None:
        """Write the headings and the rows, safe for a spreadsheet."""
        write_atomically(self.path / RESULTS, printable_csv(table))


def encoded(text: str) -> bytes:
    """Encode a text without what would steer the terminal of a teacher who prints it."""
    return printable_lines(text).encode()


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """Make folder names that every system takes, and that differ in more than case."""
    folders: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        short = name if len(name) <= _START + 1 + _END else f"{name[:_START]}…{name[-_END:]}"
        folder = _UNSAFE.sub("_", short) or "_"
        while folder.casefold() in taken:
            folder += "_"
        folders[name] = folder
        taken.add(folder.casefold())
    return folders
