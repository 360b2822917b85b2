"""Every place where a name is stored, and how it is changed there.

A test fails on a column of text that is listed in none of the tables below. Each change is short
enough for a commit that moves share, and harmless to repeat.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ketting.protocol import Fixture, RoomSummary
from ketting.protocol.codec import to_json
from ketting_server.contest.records import Status
from ketting_server.rooms.records import NameChange, Record
from ketting_server.store import league_erasing, leagues, tournaments
from ketting_server.store.database import Database, Row

T = TypeVar("T")


class Erasing(Enum):
    DELETES_THE_ROW = auto()
    LEAVES_A_PLACEHOLDER = auto()


_DELETE, _KEEP = Erasing.DELETES_THE_ROW, Erasing.LEAVES_A_PLACEHOLDER

# Columns that hold just a name, in few rows for each. They are changed at once.
OF_PLAYER = {
    "ratings.name": _DELETE,
    "mutes.name": _DELETE,
}
# The same in a room's rows and in a tournament's or league's, with the column that says which.
IN_ROOM = {
    "rooms.host": ("number", _KEEP),
    "rooms.opener": ("number", _KEEP),
    "seats.name": ("room", _KEEP),
    "late_chat.name": ("room", _DELETE),
}
IN_TOURNAMENT = {
    "tournaments.organiser": ("code", _KEEP),
    "co_organisers.name": ("tournament", _DELETE),
    "entrants.name": ("tournament", _KEEP),
}
IN_LEAGUE = {
    "leagues.organiser": ("code", _KEEP),
    "league_organisers.name": ("league", _DELETE),
    "league_entrants.name": ("league", _KEEP),
}
# These have code of their own, below or in `name_changes` and the `_erasing` modules.
SPECIAL = """
    players.key players.name players.look tickets.name
    name_changes.old name_changes.new former_names.name
    rooms.summary events.record fresh_events.record late_chat.text
    tournaments.plan entrants.listed_as fixtures.fixture
    leagues.roster league_entrants.listed_as league_seats.log league_files.data
    league_versions.file league_versions.problem league_versions.log
""".split()  # noqa: SIM905
NAMELESS = """
    nodes.id players.token_hash former_names.digest ratings.game
    rooms.id rooms.creation_key rooms.owner rooms.game rooms.status
    reviews.piece tickets.id tickets.node tickets.game tickets.room
    tournaments.code tournaments.creation_key tournaments.status tournaments.ending
    co_organisers.tournament entrants.tournament entrants.status fixtures.tournament fixtures.room
    leagues.code leagues.creation_key leagues.stage leagues.plan leagues.final
    league_organisers.league league_entrants.id league_entrants.league league_files.entry
    league_versions.entry league_versions.league league_versions.entrant league_versions.upload_key
    league_versions.build league_versions.tally league_versions.lease_key
    league_games.league league_games.seats league_games.outcomes league_games.lease_key
    league_seats.league league_seats.entrant league_replays.league league_replays.replay
    league_reviews.league league_reviews.piece
""".split()  # noqa: SIM905
_WITH_NAMES = (*OF_PLAYER, *IN_ROOM, *IN_TOURNAMENT, *IN_LEAGUE, *SPECIAL)
TABLES = sorted({place.partition(".")[0] for place in _WITH_NAMES})

_ROOMS_AT_ONCE = 100
_HOLDS = "LIKE ? ESCAPE '!'"


def change_of_player(db: Database, change: NameChange) -> None:
    db.run("DELETE FROM tickets WHERE name = ?", change.old)
    for place, erasing in OF_PLAYER.items():
        _change_column(db, place, erasing, change)


def search_rooms(
    db: Database, change: NameChange, after: int, only_unfinished: bool
) -> tuple[list[Row], int | None]:
    """Those of the next rooms that have the old name, and where to go on from.

    No index can tell: somebody who sat down and left again is only in the log.
    """
    some = (
        "SELECT number, id, ended_at IS NOT NULL AS is_over FROM rooms WHERE number > ?"
        f"{' AND ended_at IS NULL' * only_unfinished} ORDER BY number LIMIT {_ROOMS_AT_ONCE}"
    )
    rows, numbers = db.rows(some, after), set()
    for table in ("events", "fresh_events") if rows else ():
        for number, text in db.rows(
            f"SELECT room, record FROM {table}"
            f" WHERE room IN (SELECT number FROM ({some}) AS page) AND record {_HOLDS}",
            *(after, _pattern(change.old)),
        ):
            # The same text may as well be a line of chat, or a word in a puzzle.
            if number not in numbers and _changed(text, change, Record, change.of_record) != text:
                numbers.add(number)
    return [row for row in rows if row[0] in numbers], rows[-1][0] if rows else None


def change_in_room(db: Database, number: int, change: NameChange) -> None:
    """All of a room together, since half a rewritten log makes no sense."""
    for table in ("events", "fresh_events"):
        where = {"room": number}
        _change_json(db, f"{table}.record", where, "seq", change, Record, change.of_record)
    where = {"number": number}
    _change_json(db, "rooms.summary", where, "number", change, RoomSummary, change.of_summary)
    for place, (key, erasing) in IN_ROOM.items():
        _change_column(db, place, erasing, change, **{key: number})


def search_tournaments(db: Database, name: str) -> list[str]:
    rows = db.rows(
        "SELECT code FROM tournaments WHERE organiser = ?"
        " UNION SELECT tournament FROM co_organisers WHERE name = ?"
        " UNION SELECT tournament FROM entrants WHERE name = ?",
        *(name, name, name),
    )
    return [code for (code,) in rows]


def change_in_tournament(db: Database, code: str, change: NameChange) -> None:
    def of_fixture(fixture: Fixture) -> Fixture:
        return replace(fixture, names=change.of_all(fixture.names))

    tournaments.take_step(db, code)
    if change.erased:
        _erase_from_tournament(db, code, change)
    where = {"tournament": code}
    _change_json(db, "fixtures.fixture", where, "number", change, Fixture, of_fixture)
    for place, (key, erasing) in IN_TOURNAMENT.items():
        _change_column(db, place, erasing, change, **{key: code})


def _erase_from_tournament(db: Database, code: str, change: NameChange) -> None:
    query = "SELECT organiser, status FROM tournaments WHERE code = ?"
    if (row := db.row(query, code)) is None:
        return
    organiser, status = row
    entrant, values = "WHERE tournament = ? AND name = ?", (code, change.old)
    update = f"UPDATE entrants SET listed_as = ? {entrant} AND listed_as IS NOT NULL"
    db.run(update, change.new, *values)
    if status == "waiting":
        db.run(f"DELETE FROM entrants {entrant}", *values)
    elif status == "playing":
        update = f"UPDATE entrants SET status = ? {entrant} AND status != ?"
        db.run(update, Status.REMOVED.value, *values, Status.BARRED.value)
    if organiser == change.old:
        tournaments.stop(db, code)


def search_leagues(db: Database, name: str) -> list[str]:
    rows = db.rows(
        "SELECT code FROM leagues WHERE organiser = ?"
        " UNION SELECT league FROM league_organisers WHERE name = ?"
        " UNION SELECT league FROM league_entrants WHERE name = ?",
        *(name, name, name),
    )
    return [code for (code,) in rows]


def change_in_league(db: Database, code: str, change: NameChange) -> bool:
    """Returns whether it is done. Erasing takes a commit for each of the player's files."""
    db.lock("leagues")
    leagues.note_change(db, code)
    if change.erased:
        if league_erasing.erase_some(db, code, change.old):
            return False
        update = "UPDATE league_entrants SET listed_as = NULL WHERE league = ? AND name = ?"
        db.run(update, code, change.old)
    for place, (key, erasing) in IN_LEAGUE.items():
        _change_column(db, place, erasing, change, **{key: code})
    return True


def _change_column(
    db: Database, place: str, erasing: Erasing, change: NameChange, **only: object
) -> None:
    table, column = place.split(".")
    where = " AND ".join(f"{key} = ?" for key in (column, *only))
    values = (change.old, *only.values())
    if change.erased and erasing is _DELETE:
        db.run(f"DELETE FROM {table} WHERE {where}", *values)
    else:
        db.run(f"UPDATE {table} SET {column} = ? WHERE {where}", change.new, *values)


def _change_json(
    db: Database,
    place: str,
    only: dict[str, Any],
    key: str,
    change: NameChange,
    type_: Any,
    changed: Callable[[T], T],
) -> None:
    table, column = place.split(".")
    where = " AND ".join(f"{each} = ?" for each in only)
    query = f"SELECT {key}, {column} FROM {table} WHERE {where} AND {column} {_HOLDS}"
    for at, text in db.rows(query, *only.values(), _pattern(change.old)):
        update = f"UPDATE {table} SET {column} = ? WHERE {where} AND {key} = ?"
        db.run(update, _changed(text, change, type_, changed), *only.values(), at)


def _changed(text: str, change: NameChange, type_: Any, changed: Callable[[T], T]) -> str:
    try:
        before = msgspec.json.decode(text, type=type_)
    except msgspec.DecodeError:  # a damaged row must not keep the name either
        return text.replace(_in_json(change.old), _in_json(change.new))
    return text if (after := changed(before)) == before else to_json(after).decode()


def _in_json(name: str) -> str:
    return to_json(name).decode()


def _pattern(name: str) -> str:
    escaped = _in_json(name).replace("!", "!!").replace("%", "!%").replace("_", "!_")
    return f"%{escaped}%"
