"""The migration to format 3: rosters get tables of their own, stored rooms become as private
as new ones of their kind, and leagues keep more about their versions and jobs."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from ketting.protocol.codec import as_text
from ketting_server.lookalikes import look
from ketting_server.rooms.records import Joined, Opened, Record
from ketting_server.store.database import Database, Row
from ketting_server.store.format_3_club import add_club
from ketting_server.store.format_3_groups import add_groups
from ketting_server.store.ids import creation_key

_AT_ONCE = 500
_LOGS = ("events", "fresh_events")
_LEAGUES = (
    "ALTER TABLE league_games ADD COLUMN given_up INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE league_versions ADD COLUMN language TEXT",
    "ALTER TABLE league_versions ADD COLUMN fingerprint TEXT",
    "ALTER TABLE league_versions ADD COLUMN late INTEGER NOT NULL DEFAULT 0",
    "UPDATE league_versions SET late = 1"
    " WHERE submitted_at > (SELECT deadline FROM leagues WHERE code = league)",
)


def migrate(db: Database) -> None:
    # Without its column, a node of format 2 that was only frozen can't come back.
    db.run("DELETE FROM nodes")
    db.run("ALTER TABLE nodes DROP COLUMN format")
    db.run("ALTER TABLE rooms RENAME COLUMN private TO unlisted")
    _mark_rooms(db)
    add_groups(db)
    for statement in _LEAGUES:
        db.run(statement)
    add_club(db)
    for key, name in db.rows("SELECT key, name FROM players"):
        db.run("UPDATE players SET look = ? WHERE key = ?", look(str(name)), key)


def _mark_rooms(db: Database) -> None:
    closed = {
        code
        for code, plan in db.rows("SELECT code, plan FROM tournaments")
        if '"roster":[' in str(plan) or '"puzzles":[' in str(plan)
    }
    inherited: dict[str, dict[str, bool]] = {}  # by the key that a later room may have
    for number, id_, key, summary, first, second in _rooms(db):
        with suppress(ValueError, TypeError):  # a damaged room stays as it is
            stored = msgspec.json.decode(first, type=Opened)
            opened = replace(stored, **inherited.pop(key, {}))
            opened.lesson |= _has_class(opened, second)
            opened.private |= opened.tournament in closed
            opened.after_equals |= opened.lesson and bool(opened.lineup)
            if opened.is_among_equals or opened.lesson:
                marks = {"lesson": opened.lesson, "private": opened.private, "after_equals": True}
                inherited[creation_key("rematch", id_)] = marks
            if opened.lesson:
                inherited[creation_key("class", id_)] = {"lesson": True}
            if opened != stored:
                _store(db, number, opened, summary)


def _rooms(db: Database) -> Iterator[Row]:
    """Each room with its first two records, oldest first."""
    db.run("CREATE INDEX fresh_for_now ON fresh_events (room, seq)")
    record = "(SELECT record FROM {} WHERE room = number AND seq = {} LIMIT 1)"
    first, second = (
        f"coalesce({', '.join(record.format(log, seq) for log in _LOGS)})" for seq in (0, 1)
    )
    query = (
        f"SELECT number, id, creation_key, summary, {first}, {second} FROM rooms"
        f" WHERE number > ? ORDER BY number LIMIT {_AT_ONCE}"
    )
    last = -1
    while rows := db.rows(query, last):
        yield from rows
        last = rows[-1][0]
    db.run("DROP INDEX fresh_for_now")


def _has_class(opened: Opened, second: str | None) -> bool:
    if opened.game == "chain" or opened.counts:
        return False
    if opened.settings.get("late_join"):
        return True
    joined = second and msgspec.json.decode(second, type=Record)
    return not (opened.lineup or (isinstance(joined, Joined) and joined.name == opened.host))


def _store(db: Database, number: int, opened: Opened, summary: str) -> None:
    db.run("UPDATE rooms SET unlisted = ? WHERE number = ?", int(not opened.is_listed), number)
    record = as_text(opened)
    for log in _LOGS:
        db.run(f"UPDATE {log} SET record = ? WHERE room = ? AND seq = 0", record, number)
    marked = msgspec.json.decode(summary) | {"lesson": opened.lesson, "private": opened.private}
    db.run("UPDATE rooms SET summary = ? WHERE number = ?", as_text(marked), number)
