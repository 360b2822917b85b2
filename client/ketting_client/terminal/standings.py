"""A tournament's standings: as a table, live, and for a spreadsheet or a program."""

import sys
from typing import Any

import msgspec

from ketting import protocol as wire
from ketting import spreadsheet
from ketting.protocol import Refused
from ketting_client.connection import Connection
from ketting_client.games import title_of
from ketting_client.terminal.console import columns, has_screen, show
from ketting_client.terminal.wording import counted, tagged

EXPLANATION = (
    "A point for each rival beaten, and half for a tie. Equal points go by the",
    "tie-break, which adds up the points of those beaten, and then by wins.",
)

_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def progress(of: wire.Standings) -> str:
    stage = {
        "waiting": f"{counted(len(of.rows), 'entrant')}, waiting for {of.organiser} to start",
        "over": f"final standings after {counted(of.played, 'game')}",
    }.get(of.status, f"{of.played} of {counted(of.total, 'game')} played")
    return f"{of.title or f'Tournament {of.tournament}'} ({title_of(of.game)}): {stage}"


def table(of: wire.Standings, brief: bool = False) -> list[str]:
    rows: list[tuple[str, ...]] = [
        ("#", "Name", "Points", "Tie-break", "Wins", "Games", "Forfeits", "Byes")
    ]
    for row in of.rows:
        numbers = (row.points, row.tiebreak, row.wins, row.games, row.forfeits, row.byes)
        figures = (f"{round(number, 2):g}" for number in numbers)
        rows.append((str(row.place), tagged(row.name, row.bot), *figures))
    rows = [row[:3] for row in rows] if brief else rows
    return [progress(of), *(columns(rows, right={0, *range(2, 8)}) if of.rows else [])]


def to_csv(of: wire.Standings) -> bytes:
    rows = map(msgspec.structs.astuple, of.rows)
    return spreadsheet.to_csv([wire.Standing.__struct_fields__, *rows])


def to_json(of: wire.Standings) -> dict[str, Any]:
    return {key: value for key, value in msgspec.structs.asdict(of).items() if key != "id"}


async def follow(connection: Connection, quietly: bool) -> wire.Standings:
    """Show each change in the tournament that is being followed, and return how it ends."""
    shown = None
    while True:
        match await anext(connection):
            case wire.Error() as error:
                raise Refused(error.code, error.message)
            case wire.Standings() as latest:
                if not quietly and (lines := table(latest)) != shown:
                    sys.stdout.write(_CLEAR_SCREEN if has_screen() else "\n" * bool(shown))
                    show(*(shown := lines))
                if latest.status == "over":
                    return latest
