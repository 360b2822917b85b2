"""Options for whoever organises: who may enter, and when."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ketting.errors import InvalidInput
from ketting.reasons import Reason
from ketting.roster import ClassList, read_class_list
from ketting_client.cli.option_sets import given_options
from ketting_client.cli.options import bad_input_as_usage_error, number, switch, valued
from ketting_client.terminal.console import remark
from ketting_client.terminal.listings import some
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.wording import counted
from ketting_client.times import read_time

Title = Annotated[str, valued("TEXT", "The heading of the standings.", "--title")]
Rounds = Annotated[
    int | None, number("Rounds of pairings; by default, until all have met.", "--rounds")
]
CoOrganisers = Annotated[
    list[str] | None, valued("NAME", "Who else runs it; repeat for more.", "--co-organiser")
]
Swiss = Annotated[bool, switch("--swiss", "Pair each round by the standings, for far fewer games.")]


def time_option(flag: str, help: str) -> Any:
    """Declare an option that reads a time into milliseconds since 1970."""

    def parse(text: str) -> int:
        with bad_input_as_usage_error():
            return read_time(text, datetime.now().astimezone())

    return valued("TIME", f"{help} As 14:30, 2030-05-17 14:30 or +10m.", flag, parser=parse)


def _with_names(data: bytes | str) -> ClassList:
    if not (listed := read_class_list(data)).names:
        raise InvalidInput(Reason.NO_NAMES())
    return listed


def _roster_in(path: Path) -> ClassList:
    """Read a roster, and say what it holds on standard error, clear of `--json`."""
    listed = read_file(path, _with_names)
    remark(f"{path}: {counted(len(listed.names), 'name')}: {some(listed.names)}.")
    return listed


@dataclass(frozen=True)
class OrganiserOptions:
    """What can be chosen for a new tournament or league, and changed later."""

    roster: Annotated[Path | None, valued("FILE", "Who may enter: list, CSV, xlsx or ods.")] = None
    co_organisers: CoOrganisers = None

    def given(self) -> dict[str, Any]:
        """Return those that have a value, as the fields of a request."""
        listed = self.roster_fields(_roster_in(self.roster)) if self.roster else {}
        return given_options(self) | listed

    def roster_fields(self, listed: ClassList) -> dict[str, Any]:
        return {"roster": listed.names}


@dataclass(frozen=True)
class EntryOptions(OrganiserOptions):
    starts_at: Annotated[int | None, time_option("--start-at", "When it starts by itself.")] = None
    late_entry: Annotated[
        bool | None,
        typer.Option("--late-entry/--no-late-entry", help="Let entrants in after the start."),
    ] = None
