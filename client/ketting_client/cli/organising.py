"""Options for whoever organises: who may enter, and when."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ketting.errors import InvalidInput
from ketting.roster import read_roster
from ketting.text import printable
from ketting_client.cli.options import valued
from ketting_client.terminal.files import read_file
from ketting_client.terminal.listings import some
from ketting_client.terminal.wording import counted
from ketting_client.times import read_time


def time_option(flag: str, help: str) -> Any:
    """For an `int | None`, which gets the milliseconds since 1970."""

    def parse(text: str) -> int:
        try:
            return read_time(text, datetime.now().astimezone())
        except InvalidInput as error:
            raise typer.BadParameter(str(error)) from None

    return valued(flag, "TIME", f"{help} As 14:30, 2030-05-17 14:30 or +10m.", parser=parse)


RosterFile = Annotated[
    Path | None, valued("--roster", "FILE", "Who may enter: a list, CSV, .xlsx or .ods.")
]


def roster_in(path: Path) -> list[str]:
    """Says what was read, and leaves standard output to `--json`."""
    names = read_file(path, read_roster)
    typer.echo(printable(f"{path}: {counted(len(names), 'name')}: {some(names)}."), err=True)
    return names


@dataclass(frozen=True)
class EntryOptions:
    """What can be chosen for a new tournament, and changed later."""

    roster: RosterFile = None
    starts_at: Annotated[int | None, time_option("--start-at", "When it starts by itself.")] = None
    late_entry: Annotated[
        bool | None,
        typer.Option("--late-entry/--no-late-entry", help="Let entrants in after the start."),
    ] = None
    co_organisers: Annotated[
        list[str] | None, valued("--co-organiser", "NAME", "Who else runs it; repeat for more.")
    ] = None

    def given(self) -> dict[str, Any]:
        """As the fields of a request."""
        fields = vars(self) | {"roster": self.roster and roster_in(self.roster)}
        return {name: value for name, value in fields.items() if value not in (None, [])}
