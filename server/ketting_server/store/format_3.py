"""The migration to format 3, which takes the games of classes off the public lists."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from ketting.protocol.codec import to_json
from ketting_server.lookalikes import look
from ketting_server.rooms.records import Joined, Opened, Record
from ketting_server.store.database import Database, Row
from ketting_server.store.ids import creation_key

_AT_ONCE = 500
_LOGS = ("events", "fresh_events")


def migrate(db: Database) -> None:
    # Without its column, a node of format 2 that was only frozen can't come back.
    db.run("DELETE FROM nodes")
    db.run("ALTER TABLE nodes DROP COLUMN format")
    db.run("ALTER TABLE rooms RENAME COLUMN private TO unlisted")
    _unlist_tables(db)
    _mark_lessons(db)
    for key, name in db.rows("SELECT key, name FROM players"):
        db.run("UPDATE players SET look = ? WHERE key = ?", look(str(name)), key)


def _unlist_tables(db: Database) -> None:
    """Those of tournaments with a roster or with the organiser's own puzzles."""
    for code, plan in db.rows("SELECT code, plan FROM tournaments"):
        if '"roster":[' in str(plan) or '"puzzles":[' in str(plan):
            tables = "SELECT room FROM fixtures WHERE tournament = ?"
            db.run(f"UPDATE rooms SET unlisted = 1 WHERE id IN ({tables})", code)


def _mark_lessons(db: Database) -> None:
    rematch_keys: set[str] = set()  # under which the pupils of a lesson may have played again
    for number, id_, key, summary, first, second in _races(db):
        with suppress(ValueError, TypeError):  # a damaged room stays as it is
            opened = msgspec.json.decode(first, type=Opened)
            if key in rematch_keys or _has_class(opened, second):
                opened.lesson, opened.after_equals = True, bool(opened.lineup)
                _store_lesson(db, number, opened, summary)
                rematch_keys.add(creation_key("rematch", id_))


def _races(db: Database) -> Iterator[Row]:
    """Each with its first two records, oldest first."""
    record = "(SELECT record FROM {} WHERE room = number AND seq = {} LIMIT 1)"
    first, second = (
        f"coalesce({', '.join(record.format(log, seq) for log in _LOGS)})" for seq in (0, 1)
    )
    query = (
        f"SELECT number, id, creation_key, summary, {first}, {second} FROM rooms"
        f" WHERE game != 'chain' AND number > ? ORDER BY number LIMIT {_AT_ONCE}"
    )
    last = -1
    while rows := db.rows(query, last):
        yield from rows
        last = rows[-1][0]


def _has_class(opened: Opened, second: str | None) -> bool:
    if opened.counts:
        return False
    if opened.settings.get("late_join"):
        return True
    joined = second and msgspec.json.decode(second, type=Record)
    return not (opened.lineup or (isinstance(joined, Joined) and joined.name == opened.host))


def _store_lesson(db: Database, number: int, opened: Opened, summary: str) -> None:
    db.run("UPDATE rooms SET unlisted = 1 WHERE number = ?", number)
    record = to_json(opened).decode()
    for log in _LOGS:
        db.run(f"UPDATE {log} SET record = ? WHERE room = ? AND seq = 0", record, number)
    marked = to_json(msgspec.json.decode(summary) | {"lesson": True}).decode()
    db.run("UPDATE rooms SET summary = ? WHERE number = ?", marked, number)
