"""The options that take a group's members from a school's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ketting.errors import InvalidInput
from ketting.protocol.groups import Line
from ketting.roster.class_list import NO_COLUMN, ClassList, read_class_list
from ketting_client.cli.options import valued
from ketting_client.terminal.console import columns, remark
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.wording import counted


@dataclass(frozen=True)
class ClassListOptions:
    roster: Annotated[Path | None, valued("FILE", "The members: list, CSV, xlsx or ods.")] = None
    name_columns: Annotated[
        list[int] | None,
        valued("N", "Its column of names, from 1; repeat for more.", "--name-column", min=1),
    ] = None
    id_column: Annotated[
        int | None, valued("N", "Its column of student numbers; 0 for none.", min=0)
    ] = None

    def lines(self) -> list[Line]:
        """Read the file, and say who it holds on standard error, clear of `--json`."""
        if self.roster is None:
            if self.name_columns or self.id_column is not None:
                raise typer.BadParameter("give the --roster that has those columns")
            return []
        found = read_file(self.roster, self._read)
        remark(f"{self.roster}: {counted(len(found.names), 'name')}.")
        remark(*columns(("", *row) for row in zip(found.names, _ids(found), strict=True)))
        if len(found.columns) > 1:
            remark("Its columns, for --name-column and --id-column:", *_columns(found))
        if not found.names:
            raise InvalidInput(f"{self.roster}: no names were found")
        return list(map(Line, found.names, found.ids))

    def _read(self, data: bytes) -> ClassList:
        names = [number - 1 for number in self.name_columns or ()]
        if self.id_column is None:
            return read_class_list(data, names)
        return read_class_list(data, names, self.id_column - 1 if self.id_column else NO_COLUMN)


def _ids(found: ClassList) -> list[str]:
    return [id_ or "" for id_ in found.ids]


def _columns(found: ClassList) -> list[str]:
    uses = dict.fromkeys(found.name_columns, "(names)") | {found.id_column: "(student numbers)"}
    return columns(
        ("", at + 1, *column, uses.get(at, "")) for at, column in enumerate(found.columns)
    )
