"""A league's standings in the terminal."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import astuple

from ketting.protocol.leagues import HandIn, League, LeagueRow
from ketting_client.terminal.console import columns, paragraphs, printable_csv
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.wording import counted, moment

NO_WORKER = "No worker is running: entries wait until the organiser starts `ketting league work`."

BY_RATING = "The order is by rating. Points and games are those of the version that plays."
BY_POINTS = (
    "The order is by points, then by tiebreak (the points of the rivals beaten), then by wins."
)

#: The field of a row under each heading.
_OWN = {"#": "place", "name": "name", "version": "version"}
_RATED = {"rating": "rating", "±": "margin", "points": "points", "games": "games", "wins": "wins"}
_FAULTS = {name: name for name in ("crashes", "timeouts", "illegal")}


def as_json(league: League) -> dict[str, Any]:
    return {"status": league.status, "games": league.games, "entries": league.rows}


def as_csv(league: League, names: RosterNames) -> bytes:
    return printable_csv(names.sheet(LeagueRow.__struct_fields__, map(astuple, league.rows)))


def progress(league: League) -> str:
    match league.status:
        case "over":
            return f"The final is over, after {counted(league.games, 'game')}."
        case "final":
            return f"The final has had {league.games} of its {counted(league.total or 0, 'game')}."
        case "closed":
            return "The hand-in is closed, and the final waits for the last builds."
    return f"{counted(league.games, 'game')} played. {_hand_in(league)}"


def bye_columns(league: League) -> dict[str, str]:
    """The headings and fields that account for points without a game, if a final had byes."""
    has_byes = any(row.byes for row in league.rows)
    return {"byes": "byes", "points for byes": "bye_points"} if has_byes else {}


def lines(league: League) -> Iterator[str]:
    yield league.title or f"League {league.league}"
    yield progress(league)
    yield from paragraphs(
        _table(league),
        [f"{row.name} is not playing: {_why_not(row)}" for row in league.rows if not row.place],
        [
            f"{row.name} has version {row.version} in play, and not the latest, {row.latest}."
            for row in league.rows
            if row.place and row.version != row.latest
        ],
        [] if league.rows else ["Nobody has handed in yet."],
        [] if league.working or league.status == "over" else [NO_WORKER],
    )


def _table(league: League) -> list[str]:
    deciding = {name: name for name in ("points", "tiebreak", "wins", "games")}
    figures = _RATED if league.total is None else deciding | bye_columns(league)
    shown = _OWN | figures | _FAULTS
    rows = [[_cell(getattr(row, it)) for it in shown.values()] for row in league.rows if row.place]
    table = columns([list(shown), *rows], right={0, *range(2, len(shown))})
    return [*table, BY_RATING if league.total is None else BY_POINTS] if rows else []


def _cell(value: object) -> object:
    return f"{value:.10g}" if isinstance(value, float) else value


def _hand_in(league: League) -> str:
    """Go by the server's word, since this machine's clock may differ."""
    own = league.hand_in or HandIn(open=False)
    if league.deadline is None:
        return "The hand-in is open."
    deadline = moment(league.deadline)
    if own.until:
        return f"The hand-in is open until {deadline}."
    if own.late:
        return f"The deadline was {deadline}, but you can still hand in."
    if own.reason in ("deadline_passed", "late_while_waiting"):
        return f"The hand-in closed at {deadline}."
    return f"The deadline is {deadline}."


def _why_not(row: LeagueRow) -> str:
    if row.status == "removed":
        return "removed from the league"
    waits = row.status == "waiting"
    return row.problem or ("it has not been built" if waits else "it was not in the final")
