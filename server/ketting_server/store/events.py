"""The event log: the records of every room, in order.

SQLite writes a whole page for each room that a commit touches. So a commit of many events only
adds them to the end of `fresh_events`, from where they are filed in `events` by the thousand.
A room's log is its rows in both.
"""

from collections.abc import Iterator, Sequence

import msgspec

from ketting.protocol.codec import as_text
from ketting_server.rooms.records import Record
from ketting_server.store.database import Database, Row, as_one_text, marks
from ketting_server.store.nodes import FENCE

EVERY_EVENT = "(SELECT * FROM events UNION ALL SELECT * FROM fresh_events) AS every_event"

_MANY = 32
_FILED_AT = 2048  # reading a log goes through all fresh events, so they stay few
_FILED_ROOMS = 200  # at once: every move waits for these pages to be written

# One value, as PostgreSQL's driver takes longer over a parameter than a room does over its move.
_APPEND = (
    "INSERT INTO events SELECT (event->>0)::bigint, (event->>1)::integer, event->>2"
    " FROM json_array_elements(?::json) AS event"
)

_read_log = msgspec.json.Decoder(list[tuple[int, msgspec.Raw]]).decode
_read_record = msgspec.json.Decoder(Record).decode


def event_row(number: int, seq: int, record: Record) -> Row:
    return number, seq, as_text(record)


def append(db: Database, events: Sequence[Row], again: bool = False) -> None:
    """Add rows to the log. If `again`, an earlier attempt may have stored them after all."""
    if db.shared:
        if events:
            db.run(_APPEND + " ON CONFLICT DO NOTHING" * again, as_text(events))
    elif again:
        _file_fresh(db, db.value("SELECT count(*) FROM fresh_events"))
        db.insert("events", events, unless_there=True)
    elif len(events) < _MANY:
        db.insert("events", events)
    else:
        db.insert("fresh_events", events)
        if db.value("SELECT count(*) FROM fresh_events") >= _FILED_AT:
            _file_fresh(db, max(len(events), _FILED_ROOMS))


def fit_one_statement(db: Database, events: Sequence[Row]) -> bool:
    return bool(events) and (db.shared or len(events) < _MANY)


def append_fenced(db: Database, node: str, events: Sequence[Row]) -> bool:
    """`nodes.hold` and `append`, for events that fit one statement; false if fenced."""
    if not db.shared:
        db.insert("events", events)
        return True
    return bool(db.run(f"{_APPEND} WHERE EXISTS ({FENCE})", as_text(events), node))


def last_seqs(db: Database, rooms: Sequence[int]) -> dict[int, int]:
    among = marks(len(rooms))
    filed = db.rows(
        "SELECT number, (SELECT max(seq) FROM events WHERE room = number) FROM rooms"
        f" WHERE number IN {among}",
        *rooms,
    )
    fresh = db.rows(
        f"SELECT room, max(seq) FROM fresh_events WHERE room IN {among} GROUP BY room", *rooms
    )
    last = dict.fromkeys(rooms, 0)
    for room, seq in (*filed, *fresh):
        if isinstance(seq, int):
            last[room] = max(last[room], seq)
    return last


def pieces(db: Database, rooms: Sequence[int], first: int, count: int) -> dict[int, str]:
    """Each room's records from `first` on, for `decode`."""
    texts: dict[int, list[str]] = {room: [] for room in rooms}
    for table in ("events", "fresh_events"):
        for room, text in db.rows(
            f"SELECT room, {as_one_text('seq', 'record')} FROM {table}"
            f" WHERE room IN {marks(len(rooms))} AND seq >= ? AND seq < ? GROUP BY room",
            *(*rooms, first, first + count),
        ):
            texts[room].append(text)
    return {room: ",".join(parts) for room, parts in texts.items()}


def decode(piece: str, first: int, count: int) -> Iterator[Record]:
    """Yield records singly, as decoding holds the GIL. Raises `ValueError` at a missing one."""
    found = dict(_read_log(f"[{piece}]"))
    for seq in range(first, first + count):
        if seq not in found:
            raise ValueError(f"record {seq} is missing")
        yield _read_record(found[seq])


def delete(db: Database, rooms: Sequence[int]) -> None:
    for table in ("events", "fresh_events"):
        db.run(f"DELETE FROM {table} WHERE room IN {marks(len(rooms))}", *rooms)


def _file_fresh(db: Database, oldest: int) -> None:
    """File the oldest fresh events, and all others of their rooms."""
    due = "fresh_events WHERE room IN (SELECT room FROM fresh_events ORDER BY rowid LIMIT ?)"
    db.run(f"INSERT INTO events SELECT * FROM {due} ORDER BY room, seq", oldest)
    db.run(f"DELETE FROM {due}", oldest)
