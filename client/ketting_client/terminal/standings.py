"""A tournament's standings: as a table, live, and for a spreadsheet or a program."""

import sys
from typing import Any

import msgspec

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Refused
from ketting_client.connection import Connection
from ketting_client.games import title_of
from ketting_client.signups import SHUT_OUT
from ketting_client.terminal import listings
from ketting_client.terminal.console import (
    columns,
    has_screen,
    printable_csv,
    show,
    show_list,
)
from ketting_client.terminal.roster_names import CurrentNames, RosterNames
from ketting_client.terminal.wording import counted, moment, tagged

EXPLANATION = (
    "A point for each rival beaten, and half for a tie. Equal points go by the",
    "tie-break, which adds up the points of those beaten, and then by wins.",
)

_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def progress(of: wire.Standings) -> str:
    return f"{of.title or f'Tournament {of.tournament}'} ({title_of(of.game)}): {_stage(of)}"


def outlook(of: wire.Standings) -> list[str]:
    """Say what a start would mean, or who it is waiting for."""
    if of.expected_games and of.expected_ms:
        minutes = max(round(of.expected_ms / 60_000), 1)
        length = f"{minutes} min" if minutes < 120 else f"{minutes / 60:.0f} hours"
        length = length if minutes < 48 * 60 else f"{minutes / (24 * 60):.0f} days"
        return [f"That makes {counted(of.expected_games, 'game')}, in roughly {length}."]
    paused = [row.name for row in of.rows if row.status == "paused"]
    if paused and of.status == "playing" and not of.playing:
        return [f"Waiting for {listings.some(paused)} to come back."]
    return []


def table(of: wire.Standings, brief: bool = False) -> list[str]:
    headings = ["#", "Name", "Points", "Tie-break", "Wins", "Games", "Forfeits", "Byes"]
    if any(
        row.crashes or row.timeouts or row.illegal or row.mean_ms is not None for row in of.rows
    ):
        headings += ["Crashes", "Timeouts", "Illegal", "Mean ms", "Longest ms"]
    width = 3 if brief else len(headings)
    rows = [row[:width] for row in (tuple(headings), *map(_cells, of.rows))]
    lines = columns(rows, right={0, *range(2, width)}) if of.rows else []
    return [progress(of), *lines, *outlook(of)]


def show_tournaments(listed: list[wire.TournamentSummary], as_json: bool) -> None:
    show_list(listed, as_json, columns(listings.tournaments(listed), right={3}), "No tournaments.")


def to_csv(of: wire.Standings, names: RosterNames) -> bytes:
    rows = [(row.place or None, *msgspec.structs.astuple(row)[1:]) for row in of.rows]
    return printable_csv(names.sheet(wire.Standing.__struct_fields__, rows))


def to_json(of: wire.Standings) -> dict[str, Any]:
    return {key: value for key, value in msgspec.structs.asdict(of).items() if key != "id"}


async def follow(connection: Connection, quietly: bool) -> wire.Standings:
    """Show each change in the tournament that is being followed, and return how it ends."""
    shown, names = None, CurrentNames(connection)
    while True:
        match await anext(connection):
            case wire.Error() as error:
                raise Refused.of(error)
            case wire.ShutOut(group) if any(
                it.group == group for it in connection.standings.values()
            ):
                raise KettingError(SHUT_OUT)
            case wire.Standings() as latest:
                lines = table((await names.meet(latest)).standings(latest))
                if not quietly and lines != shown:
                    sys.stdout.write(_CLEAR_SCREEN if has_screen() else "\n" * bool(shown))
                    show(*(shown := lines))
                if latest.status == "over":
                    return latest


def _stage(of: wire.Standings) -> str:
    if of.ending == "called_off":
        return "called off"
    if of.status == "waiting":
        planned = of.starts_at and f"starts at {moment(of.starts_at)}"
        start = planned or f"waiting for {of.organiser} to start"
        return f"{counted(len(of.rows), 'entrant')}, {start}"
    stopped = "stopped, " * bool(of.ending)
    if of.status == "over":
        return f"{stopped}final standings after {counted(of.played, 'game')}"
    return f"{stopped}{of.played} of {counted(of.total, 'game')} played"


def _cells(row: wire.Standing) -> tuple[str, ...]:
    name = tagged(row.name, row.bot) + f" ({row.status})" * (row.status != "in")
    counts = (row.wins, row.games, row.forfeits, row.byes, row.crashes, row.timeouts, row.illegal)
    times = ("" if each is None else str(each) for each in (row.mean_ms, row.longest_ms))
    points = (f"{round(each, 2):g}" for each in (row.points, row.tiebreak))
    return (str(row.place or "-"), name, *points, *map(str, counts), *times)
