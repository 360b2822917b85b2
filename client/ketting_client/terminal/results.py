"""A race's results for each player and round: as a table, and for a spreadsheet."""

import itertools
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import astuple, replace

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol.codec import to_json
from ketting_client import pages
from ketting_client.connection import Connection
from ketting_client.games import title_of
from ketting_client.terminal.console import columns, printable_csv
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.wording import clock, day

_NOTHING = "no round has been scored yet"
_TITLE_CHARACTERS = 60


@dataclass(frozen=True)
class RaceResults:
    rows: list[wire.RoundResult]
    #: None while there are no rows.
    room: wire.Snapshot | None = None
    names: RosterNames = field(default_factory=RosterNames)

    def table(self) -> list[str]:
        if not self.rows:
            return [f"{_NOTHING.capitalize()}."]
        header = ("Name", "Round", "Result", "Attempts", "Time", "Points", "Answer")
        by_name = sorted(self.names.rows(self.rows), key=lambda row: row.name.casefold())
        return columns([header, *map(_cells, by_name)], right={1, 3, 4, 5})

    def as_json(self) -> list[wire.RoundResult]:
        return self.names.rows(self.rows)

    def as_csv(self) -> bytes:
        cells = (astuple(replace(row, answer=_answer(row))) for row in self.rows)
        return printable_csv(self.names.sheet(wire.RoundResult.__struct_fields__, cells))

    def save(self) -> Path:
        """Write the CSV to a new file here, which is named after the lesson and its date."""
        if (room := self.room) is None:
            raise KettingError(_NOTHING)
        title = "-".join(re.findall(r"\w+", room.title or title_of(room.game)))
        parts = ["ketting", title[:_TITLE_CHARACTERS], day(room.opened_at) or room.room]
        copies = itertools.count(1)
        while True:
            copy = next(copies)
            path = Path("-".join(filter(None, [*parts, str(copy) * (copy > 1)])) + ".csv")
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(self.as_csv())
                return path


async def fetch(connection: Connection, code: str) -> RaceResults:
    request = wire.GetResults(code)
    if not (rows := await pages.collect(connection, request, wire.Results, lambda it: it.rows)):
        return RaceResults([])
    room = connection.rooms.get(code) or await connection.request(wire.Watch(code), wire.Snapshot)
    return RaceResults(rows, room, await RosterNames.fetch(connection, room.group))


def _cells(row: wire.RoundResult) -> tuple[object, ...]:
    verdict = "no answer" if row.miss is None else f"miss {row.miss:.3g}" if row.miss else "solved"
    time = "" if row.took_ms is None else clock(row.took_ms / 1000)
    return row.name, row.round, verdict, row.attempts, time, row.points, _answer(row)


def _answer(row: wire.RoundResult) -> str:
    return "" if row.answer is None else to_json(row.answer).decode()
