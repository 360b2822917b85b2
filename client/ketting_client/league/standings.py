"""A league's standings in the terminal."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import astuple

from ketting.protocol.leagues import League, LeagueRow
from ketting_client.terminal.console import columns, paragraphs, printable_csv
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.wording import counted, moment

NO_WORKER = "No worker is running: entries wait until the organiser starts `ketting league work`."

_HEADINGS = (
    *("#", "name", "version", "rating", "±", "points", "games", "wins"),
    *("crashes", "timeouts", "illegal"),
)
_WHY_NOT = {"waiting": "it waits to be built", "removed": "removed from the league"}


def as_json(league: League) -> dict[str, Any]:
    return {"status": league.status, "games": league.games, "entries": league.rows}


def as_csv(league: League, names: RosterNames) -> bytes:
    return printable_csv(names.sheet(LeagueRow.__struct_fields__, map(astuple, league.rows)))


def progress(league: League, now: int) -> str:
    match league.status:
        case "over":
            return f"The final is over, after {counted(league.games, 'game')}."
        case "final":
            return f"The final has had {league.games} of its {counted(league.total or 0, 'game')}."
        case "closed":
            return "The hand-in is closed, and the final waits for the last builds."
    played = f"{counted(league.games, 'game')} played."
    if league.deadline is None:
        return f"{played} The hand-in is open."
    tense = "is open until" if now <= league.deadline else "closed at"
    return f"{played} The hand-in {tense} {moment(league.deadline)}."


def lines(league: League, now: int) -> Iterator[str]:
    yield league.title or f"League {league.league}"
    yield progress(league, now)
    table = [
        (
            *(row.place, row.name, row.version, row.rating, row.margin, f"{row.points:.10g}"),
            *(row.games, row.wins, row.crashes, row.timeouts, row.illegal),
        )
        for row in league.rows
        if row.place
    ]
    yield from paragraphs(
        columns([_HEADINGS, *table], right={0, *range(2, len(_HEADINGS))}) if table else [],
        [f"{row.name} is not playing: {_why_not(row)}" for row in league.rows if not row.place],
        [] if league.rows else ["Nobody has handed in yet."],
        [] if league.working or league.status == "over" else [NO_WORKER],
    )


def _why_not(row: LeagueRow) -> str:
    return row.problem or _WHY_NOT.get(row.status, "it was not in the final")
