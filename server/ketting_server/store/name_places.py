"""Changing a name where it is stored: in rooms, and through their hooks in the features' tables.

A test fails on a column of text that it doesn't know. Each change is short enough for a commit
that moves share, and harmless to repeat.
"""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, TypeVar

import msgspec

from ketting.protocol import RoomSummary
from ketting.protocol.codec import as_text
from ketting.protocol.names import name_key
from ketting_server.rooms.records import NameChange, Record
from ketting_server.store.database import HOLDS, Database, Row, holding

T = TypeVar("T")


class Erasing(Enum):
    DELETES_THE_ROW = auto()
    LEAVES_A_PLACEHOLDER = auto()


#: Columns that hold just a name, each with the column that says whose row it is.
Places = Mapping[str, tuple[str, Erasing]]

IN_ROOM: Places = {
    "rooms.host": ("number", Erasing.LEAVES_A_PLACEHOLDER),
    "rooms.opener": ("number", Erasing.LEAVES_A_PLACEHOLDER),
    "seats.name": ("room", Erasing.LEAVES_A_PLACEHOLDER),
    "challenges.name": ("room", Erasing.DELETES_THE_ROW),
    "late_chat.name": ("room", Erasing.DELETES_THE_ROW),
}

_ROOMS_AT_ONCE = 100


def pending_changes(db: Database) -> list[NameChange]:
    rows = db.rows("SELECT old, new, erased, group_code FROM name_changes")
    return [NameChange(old, new, bool(erased), group) for old, new, erased, group in rows]


def add_pending(db: Database, change: NameChange, playable: bool) -> None:
    """Store a change for `accounts` to carry out. Unless `playable`, the new name waits."""
    row = (change.old, change.new, int(change.erased), int(playable), change.group)
    db.insert("name_changes", [row])


def is_changing(db: Database, name: str) -> bool:
    names = (each for change in pending_changes(db) for each in (change.old, change.new))
    return name_key(name) in map(name_key, names)


def search_rooms(
    db: Database, change: NameChange, after: int, only_unfinished: bool
) -> tuple[list[Row], int | None]:
    """Those of the next rooms that have the old name, and where to go on from.

    No index can tell: somebody who sat down and left again is only in the log.
    """
    group = (change.group,) if change.group else ()
    some = (
        "SELECT number, id, ended_at IS NOT NULL AS is_over FROM rooms WHERE number > ?"
        f"{' AND group_code = ?' * len(group)}"
        f"{' AND ended_at IS NULL' * only_unfinished} ORDER BY number LIMIT {_ROOMS_AT_ONCE}"
    )
    rows, numbers = db.rows(some, after, *group), set()
    for table in ("events", "fresh_events") if rows else ():
        for number, text in db.rows(
            f"SELECT room, record FROM {table}"
            f" WHERE room IN (SELECT number FROM ({some}) AS page) AND record {HOLDS}",
            *(after, *group, holding(as_text(change.old))),
        ):
            # The same text may as well be a line of chat, or a word in a puzzle.
            if number not in numbers and _changed(text, change, Record, change.of_record) != text:
                numbers.add(number)
    return [row for row in rows if row[0] in numbers], rows[-1][0] if rows else None


def change_in_room(db: Database, number: int, change: NameChange) -> None:
    """Change all of a room together, since half a rewritten log makes no sense."""
    for table in ("events", "fresh_events"):
        where = {"room": number}
        change_json(db, f"{table}.record", where, "seq", change, Record, change.of_record)
    where = {"number": number}
    change_json(db, "rooms.summary", where, "number", change, RoomSummary, change.of_summary)
    change_columns(db, IN_ROOM, number, change)


def change_columns(db: Database, places: Places, whose: object, change: NameChange) -> None:
    for place, (key, erasing) in places.items():
        change_column(db, place, erasing, change, **{key: whose})


def change_column(
    db: Database, place: str, erasing: Erasing, change: NameChange, **only: object
) -> None:
    table, column = place.split(".")
    where = " AND ".join(f"{key} = ?" for key in (column, *only))
    values = (change.old, *only.values())
    if erasing is Erasing.DELETES_THE_ROW and not change.is_same_player:
        db.run(f"DELETE FROM {table} WHERE {where}", *values)
    else:
        db.run(f"UPDATE {table} SET {column} = ? WHERE {where}", change.new, *values)


def change_json(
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
    query = f"SELECT {key}, {column} FROM {table} WHERE {where} AND {column} {HOLDS}"
    for at, text in db.rows(query, *only.values(), holding(as_text(change.old))):
        update = f"UPDATE {table} SET {column} = ? WHERE {where} AND {key} = ?"
        db.run(update, _changed(text, change, type_, changed), *only.values(), at)


def _changed(text: str, change: NameChange, type_: Any, changed: Callable[[T], T]) -> str:
    try:
        before = msgspec.json.decode(text, type=type_)
    except msgspec.DecodeError:  # a damaged row must not keep the name either
        return text.replace(as_text(change.old), as_text(change.new))
    return text if (after := changed(before)) == before else as_text(after)
