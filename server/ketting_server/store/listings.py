"""Lists of rooms, a page at a time, each from an index of its own."""

import re

import msgspec

from ketting.protocol import Code, List, Refused, Rooms, RoomSummary
from ketting_server.store import ids
from ketting_server.store.blocks import BLOCKED
from ketting_server.store.damage import readable, reading
from ketting_server.store.database import Database, Row
from ketting_server.store.ids import label_of

PAGE = 50

#: SQL, which takes a name twice: the groups that it organises or is in.
OWN_GROUPS = (
    "SELECT roster FROM organisers WHERE name = ?"
    " UNION SELECT roster FROM members WHERE name = ? AND bound = 1 AND removed = 0"
)
#: Keeps out of a list what belongs to any other group.
NOT_SHUT_OUT = f"(group_code IS NULL OR group_code IN ({OWN_GROUPS}))"

_read_summary = msgspec.json.Decoder(RoomSummary).decode


def read_cursor(after: str | None, default: int) -> int:
    if after is None:
        return default
    if not re.fullmatch("[0-9]{1,18}", after):
        raise bad_cursor()
    return int(after)


def bad_cursor() -> Refused:
    return Refused(Code.BAD_MESSAGE, "`after` has to be the `next` of an earlier reply")


def rooms(
    db: Database, game: str | None, status: str | None, after: str | None, with_unlisted: bool
) -> Rooms:
    given = {"game = ?": game, "status = ?": status, "number < ?": read_cursor(after, 2**62)}
    conditions = [condition for condition, value in given.items() if value is not None]
    conditions.append("ended_at IS NOT NULL" if status == "over" else "ended_at IS NULL")
    conditions.append("set_aside = 0")
    if not with_unlisted:
        conditions.append("unlisted = 0")
    rows = db.rows(
        f"SELECT number, id, summary FROM rooms WHERE {' AND '.join(conditions)}"
        f" ORDER BY number DESC LIMIT {PAGE + 1}",
        *(value for value in given.values() if value is not None),
    )
    return _page(rows)


def mine(db: Database, name: str, asked: List) -> Rooms:
    """The rooms that a player hosts, opened, has a seat in, or is invited to by name."""
    game, status, after = asked.game, asked.status, asked.after
    is_over = int(status == "over")
    no_table = " AND NOT EXISTS (SELECT 1 FROM fixtures WHERE fixtures.room = rooms.id)"
    ended = "ended_at IS NOT NULL" if is_over else "ended_at IS NULL"
    rows = db.rows(
        "SELECT number, id, summary FROM rooms WHERE number IN ("
        "SELECT room FROM seats WHERE name = ? AND finished = ?"
        f" UNION SELECT number FROM rooms WHERE host = ? AND {ended}"
        f"{'' if asked.organised else no_table}"
        f" UNION SELECT number FROM rooms WHERE opener = ? AND {ended}"
        " UNION SELECT room FROM challenges JOIN rooms ON number = room"
        f" WHERE name = ? AND status = 'waiting' AND ? = 0 AND host NOT IN ({BLOCKED})"
        " AND NOT EXISTS (SELECT 1 FROM players WHERE players.name = opener AND banned = 1))"
        f" AND {NOT_SHUT_OUT} AND number < ? AND set_aside = 0 AND game = coalesce(?, game)"
        f" AND status = coalesce(?, status) ORDER BY number DESC LIMIT {PAGE + 1}",
        *(name, is_over, name, name, name, is_over, name, name, name),
        *(read_cursor(after, 2**62), game, status),
    )
    return _page(rows)


def summary(db: Database, id_: str) -> RoomSummary | None:
    query = "SELECT number, id, summary FROM rooms WHERE id = ?"
    return next(iter(_page(db.rows(query, id_) if ids.could_be_id(id_) else []).rooms), None)


def recent(db: Database, name: str, game: str | None, after: str | None) -> Rooms:
    rows = db.rows(
        "SELECT number, id, summary FROM seats JOIN rooms ON number = room"
        " WHERE name = ? AND finished = 1 AND room < ? AND unlisted = 0 AND set_aside = 0"
        f" AND game = coalesce(?, game) ORDER BY room DESC LIMIT {PAGE + 1}",
        *(name, read_cursor(after, 2**62), game),
    )
    page = _page(rows)
    games = [room for room in page.rooms if room.result and room.result.reason != "abandoned"]
    return Rooms(games, page.next)


def _page(rows: list[Row]) -> Rooms:
    following = str(rows[PAGE - 1][0]) if len(rows) > PAGE else None
    return Rooms(readable(rows[:PAGE], read_summary), following)


def read_summary(row: Row) -> RoomSummary:
    _, id_, summary = row
    with reading(f"the summary of room {label_of(id_)}"):
        return _read_summary(summary)
