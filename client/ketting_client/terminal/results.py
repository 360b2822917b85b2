"""A race's results for each player and round: as a table, and for a spreadsheet."""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from ketting import protocol as wire
from ketting.protocol.codec import to_json
from ketting_client import pages
from ketting_client.connection import Connection
from ketting_client.terminal.console import columns, printable_csv
from ketting_client.terminal.wording import clock


async def fetch(connection: Connection, room: str) -> list[wire.RoundResult]:
    request = wire.GetResults(room)
    return await pages.collect(connection, request, wire.Results, lambda page: page.rows)


def table(rows: Sequence[wire.RoundResult]) -> list[str]:
    if not rows:
        return ["No round has been scored yet."]
    header = ("Name", "Round", "Result", "Attempts", "Time", "Points", "Answer")
    by_name = sorted(rows, key=lambda row: row.name.casefold())
    return columns([header, *map(_cells, by_name)], right={1, 3, 4, 5})


def to_csv(rows: Sequence[wire.RoundResult]) -> bytes:
    cells = (astuple(replace(row, answer=_answer(row))) for row in rows)
    return printable_csv([wire.RoundResult.__struct_fields__, *cells])


def _cells(row: wire.RoundResult) -> tuple[object, ...]:
    verdict = "no answer" if row.miss is None else f"miss {row.miss:.3g}" if row.miss else "solved"
    time = "" if row.took_ms is None else clock(row.took_ms / 1000)
    return row.name, row.round, verdict, row.attempts, time, row.points, _answer(row)


def _answer(row: wire.RoundResult) -> str:
    return "" if row.answer is None else to_json(row.answer).decode()
