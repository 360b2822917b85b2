"""Options for whoever organises: who may enter, and when."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ketting.roster import read_roster
from ketting_client.cli.option_sets import given_options
from ketting_client.cli.options import bad_input_as_usage_error, number, switch, valued
from ketting_client.terminal.console import remark
from ketting_client.terminal.listings import some
from ketting_client.terminal.named_files import read_file
from ketting_client.terminal.wording import counted
from ketting_client.times import read_time

Title = Annotated[str, valued("TEXT", "The heading of the standings.", "--title")]
Rounds = Annotated[int | None, number("By default, everyone meets everyone.", "--rounds")]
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


def _roster_in(path: Path) -> list[str]:
    """Read a roster, and say what it holds on standard error, clear of `--json`."""
    names = read_file(path, read_roster)
    remark(f"{path}: {counted(len(names), 'name')}: {some(names)}.")
    return names


@dataclass(frozen=True)
class OrganiserOptions:
    """What can be chosen for a new tournament or league, and changed later."""

    roster: Annotated[Path | None, valued("FILE", "Who may enter: list, CSV, xlsx or ods.")] = None
    co_organisers: CoOrganisers = None

    def given(self) -> dict[str, Any]:
        """Return those that have a value, as the fields of a request."""
        return given_options(self) | ({"roster": _roster_in(self.roster)} if self.roster else {})


@dataclass(frozen=True)
class EntryOptions(OrganiserOptions):
    starts_at: Annotated[int | None, time_option("--start-at", "When it starts by itself.")] = None
    late_entry: Annotated[
        bool | None,
        typer.Option("--late-entry/--no-late-entry", help="Let entrants in after the start."),
    ] = None
