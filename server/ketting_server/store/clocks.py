"""Long clocks, and the uptime by which they run: the time for which any node has served."""

from collections.abc import Sequence
from typing import NamedTuple

from ketting_server.store.database import Database, marks

COUNT_SECONDS = 5
#: SQL for the uptime when it was last counted.
UPTIME = "coalesce((SELECT total_ms FROM uptime), 0)"

_LONGEST_GAP_MS = 8_000


class StoredClock(NamedTuple):
    mover: int  # a seat, or 0
    due: int | None  # in uptime
    wakes_at: int  # until then, no node has to run the room unasked


NO_CLOCK = StoredClock(0, None, 0)


def count_uptime(db: Database) -> int:
    """Add the time since the last count, and return the sum.

    After a longer gap, the server was away or its clock was set, and none of that counts.
    """
    if (row := db.row("SELECT total_ms, counted_at, {now} FROM uptime")) is None:
        db.run("INSERT INTO uptime VALUES (1, 0, {now}) ON CONFLICT DO NOTHING")
        return 0
    total_ms, counted_at, now = map(int, row)
    if 0 <= now - counted_at <= _LONGEST_GAP_MS:
        total_ms += now - counted_at
    db.run(
        "UPDATE uptime SET total_ms = ?, counted_at = ?"
        " WHERE id IN (SELECT id FROM uptime WHERE counted_at = ? {skip_locked})",
        *(total_ms, now, counted_at),
    )
    return total_ms


def note_gap(db: Database) -> None:
    """Leave out the time since the last count, however short."""
    db.run("UPDATE uptime SET counted_at = 0")


def save(db: Database, room: int, clock: StoredClock, is_news: bool) -> None:
    """Store a clock. If it is new and `is_news`, `push` will find it by its `news_at`."""
    news_at = 0 if is_news and clock.due is not None else None
    db.run(
        "UPDATE rooms SET news_at = CASE WHEN mover = ? AND due = ? THEN news_at ELSE ? END,"
        " mover = ?, due = ?, wakes_at = ? WHERE number = ?",
        *(clock.mover, clock.due, news_at, *clock, room),
    )


def forget_all(db: Database) -> None:
    """Give every long clock its whole time again, from the next start."""
    cleared = "mover = 0, due = NULL, wakes_at = 0, news_at = NULL"
    db.run(f"UPDATE rooms SET {cleared} WHERE due IS NOT NULL")


def of_rooms(db: Database, ids: Sequence[str]) -> dict[str, StoredClock]:
    query = f"SELECT id, mover, due, wakes_at FROM rooms WHERE id IN {marks(len(ids))}"
    return {id_: StoredClock(*clock) for id_, *clock in db.rows(query, *ids)}
