"""Rooms, each with a row that sums it up."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ketting.protocol import RoomSummary
from ketting.protocol.codec import as_text
from ketting_server.rooms.records import Opened, Record
from ketting_server.store import events, ids
from ketting_server.store.clocks import StoredClock
from ketting_server.store.damage import reading
from ketting_server.store.database import Database, Row, marks, now_ms
from ketting_server.store.listings import read_summary

_BY_ROOM = ("seats", "late_chat", "mutes", "reviews", "challenges")


class Stored(NamedTuple):
    id: str
    number: int
    owner: str | None
    is_over: bool
    is_set_aside: bool
    last_seq: int
    clock: StoredClock


class Whereabouts(NamedTuple):
    id: str
    owner: str | None
    seq: int
    is_asleep: bool


def find_created(db: Database, key: str) -> str | None:
    id_: str | None = db.value("SELECT id FROM rooms WHERE creation_key = ?", key)
    return id_


def find_own(db: Database, key: str, opener: str) -> str | None:
    """As `find_created`, unless a former holder of this name opened the room."""
    query = "SELECT id FROM rooms WHERE creation_key = ? AND coalesce(opener, host) = ?"
    id_: str | None = db.value(query, key, opener)
    return id_


def free_key(db: Database, id_: str) -> None:
    """Let another room be opened under this one's creation key."""
    db.run("UPDATE rooms SET creation_key = id WHERE id = ?", id_)


def insert(
    db: Database,
    node: str,
    key: str,
    summary: RoomSummary,
    log: Sequence[Record],
    opener: str | None,
) -> bool:
    """Add a room for a node to run; false if its id or its key is taken."""
    opened = log[0]
    assert isinstance(opened, Opened)
    number = db.value(
        "INSERT INTO rooms (id, creation_key, owner, game, unlisted, status, host, summary,"
        f" opener, group_code) VALUES {marks(10)} ON CONFLICT DO NOTHING RETURNING number",
        *(summary.room, key, node, summary.game, int(not opened.is_listed), summary.status),
        *(summary.host, as_text(summary), opener, opened.group),
    )
    if number is not None:
        events.append(db, [events.event_row(number, *numbered) for numbered in enumerate(log)])
        _seat(db, number, summary)
    return number is not None


def invite(db: Database, id_: str, names: Iterable[str], rated: bool) -> None:
    """Put a challenge or a rematch in these players' own lists for as long as it waits."""
    number, now = db.value("SELECT number FROM rooms WHERE id = ?", id_), now_ms()
    db.insert("challenges", [(number, name, now, int(rated)) for name in names], unless_there=True)


def update(
    db: Database, number: int, summary: RoomSummary, movers: Sequence[str] | None = None
) -> bool:
    """Bring a room's row up to date, and its seats or those of `movers`; false if it had ended."""
    host = "" if summary.host_left else summary.host
    changed = db.run(
        "UPDATE rooms SET status = ?, host = ?, ended_at = ?, summary = ?"
        f"{', owner = NULL' if summary.result else ''} WHERE number = ? AND ended_at IS NULL",
        *(
            summary.status,
            host,
            summary.ended_at,
            as_text(summary),
            number,
        ),
    )
    if changed and movers:
        db.run(
            f"DELETE FROM seats WHERE room = ? AND name IN {marks(len(movers))}", number, *movers
        )
        db.insert("seats", [(number, it.name, 0) for it in summary.players if it.name in movers])
    elif changed:
        db.run("DELETE FROM seats WHERE room = ?", number)
        _seat(db, number, summary)
    return bool(changed)


def load(db: Database, wanted: Sequence[str]) -> list[Stored]:
    rows = db.rows(
        "SELECT id, number, owner, ended_at IS NOT NULL, set_aside, mover, due, wakes_at"
        f" FROM rooms WHERE id IN {marks(len(wanted))} ORDER BY number",
        *wanted,
    )
    last = events.last_seqs(db, [row[1] for row in rows]) if rows else {}
    return [
        Stored(id_, number, owner, bool(is_over), bool(aside), last[number], StoredClock(*clock))
        for id_, number, owner, is_over, aside, *clock in rows
    ]


def outline(db: Database, id_: str) -> tuple[Opened, RoomSummary] | None:
    """A room's first record and its summary, which take no replay."""
    query = "SELECT number, id, summary FROM rooms WHERE id = ?"
    if not (ids.could_be_id(id_) and (row := db.row(query, id_))):
        return None
    [piece] = events.pieces(db, [row[0]], 0, 1).values()
    with reading(f"room {ids.label_of(id_)}"):
        [opened] = events.decode(piece, 0, 1)
        assert isinstance(opened, Opened), "its first record opens no room"
    return opened, read_summary(row)


def summaries_after(db: Database, number: int, most: int) -> list[Row]:
    query = "SELECT number, id, summary FROM rooms WHERE number > ? ORDER BY number LIMIT ?"
    return db.rows(query, number, most)


def whereabouts(db: Database, wanted: Sequence[str]) -> list[Whereabouts]:
    """Each room's owner and last `seq`. Only a cluster needs that, and has no fresh events."""
    rows = db.rows(
        "SELECT id, owner, (SELECT max(seq) FROM events WHERE room = number),"
        " ended_at IS NULL AND owner IS NULL AND wakes_at > 0"
        f" FROM rooms WHERE id IN {marks(len(wanted))}",
        *wanted,
    )
    return [Whereabouts(*row) for row in rows]


def seated_in(db: Database, name: str) -> list[str]:
    """The unfinished rooms where a player has a seat."""
    rows = db.rows(
        "SELECT id FROM seats JOIN rooms ON number = room"
        " WHERE name = ? AND finished = 0 AND set_aside = 0 ORDER BY room",
        name,
    )
    return [id_ for (id_,) in rows]


def held_by(db: Database, name: str) -> set[str]:
    """The unfinished rooms where a player has a seat or waits as the host."""
    hosted = db.rows(
        "SELECT id FROM rooms WHERE host = ? AND ended_at IS NULL AND status = 'waiting'", name
    )
    return {*seated_in(db, name), *(id_ for (id_,) in hosted)}


def count_hosted(db: Database, name: str) -> int:
    return int(db.value("SELECT count(*) FROM rooms WHERE host = ? AND ended_at IS NULL", name))


def count_opened_by(db: Database, name: str) -> int:
    return int(db.value("SELECT count(*) FROM rooms WHERE opener = ?", name))


def set_aside(db: Database, number: int, damaged: bool) -> None:
    """Mark a room as damaged or not. A damaged one stays, but is not listed, run or pruned."""
    db.run("UPDATE rooms SET set_aside = ? WHERE number = ?", int(damaged), number)


def unfinished_set_aside(db: Database, id_: str) -> Row | None:
    query = "SELECT number, id, summary FROM rooms WHERE id = ?"
    return db.row(f"{query} AND set_aside = 1 AND ended_at IS NULL", id_)


def prune(db: Database, ended_before: int, most: int) -> int:
    """Delete some of the rooms that ended long ago, and return how many."""
    return _delete(db, "ended_at < ? AND set_aside = 0 AND group_code IS NULL", ended_before, most)


def delete_of_group(db: Database, group: str, most: int) -> int:
    """Delete some of a group's rooms that no longer run, and return how many."""
    return _delete(db, "group_code = ? AND (ended_at IS NOT NULL OR set_aside = 1)", group, most)


def _delete(db: Database, condition: str, value: object, most: int) -> int:
    found = db.rows(f"SELECT number FROM rooms WHERE {condition} LIMIT ?", value, most)
    if numbers := [number for (number,) in found]:
        events.delete(db, numbers)
        for table, column in (*((each, "room") for each in _BY_ROOM), ("rooms", "number")):
            db.run(f"DELETE FROM {table} WHERE {column} IN {marks(len(numbers))}", *numbers)
    return len(numbers)


def _seat(db: Database, number: int, summary: RoomSummary) -> None:
    finished = int(summary.result is not None)
    db.insert("seats", [(number, player.name, finished) for player in summary.players])
