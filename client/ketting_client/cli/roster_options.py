"""The options that say who should have handed in."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ketting.roster import ClassList, read_class_list
from ketting_client.cli.class_list import ClassListOptions
from ketting_client.cli.options import valued
from ketting_client.coursework.roster_match import Listed
from ketting_client.terminal.named_files import read_file

_COLUMNS_BEFORE_MARKS = 8


@dataclass(frozen=True)
class RosterOptions(ClassListOptions):
    roster: Annotated[Path | None, valued("FILE", "The students: list, CSV, xlsx or ods.")] = None

    def listed(self) -> list[Listed]:
        """Read the roster, if there is one."""
        if self.roster is None:
            self.lines()  # which refuses columns without a file
            return []
        return read_file(self.roster, self._listed)

    def _listed(self, data: bytes) -> list[Listed]:
        found = self._read(data)
        if not found.names:
            self.lines()  # which shows the columns to choose from, and fails
        columns = range(min(len(found.columns), _COLUMNS_BEFORE_MARKS))
        others = [_handles(data, found, at) for at in columns if at not in found.name_columns]
        return [
            Listed(name, number, tuple(filter(None, handles)))
            for name, number, *handles in zip(found.names, found.ids, *others, strict=True)
        ]


def _handles(data: bytes, found: ClassList, column: int) -> list[str | None]:
    """Read a column if it tells all students apart, as user names and addresses do."""
    other = read_class_list(data, found.name_columns, column)
    is_apart = max(Counter(filter(None, other.ids)).values(), default=0) == 1
    return other.ids if is_apart and other.names == found.names else [None] * len(found.names)
