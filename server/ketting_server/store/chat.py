"""What a room's log doesn't hold of its chat: who is muted, and the lines after its end."""

from collections.abc import Collection

from ketting.protocol import ChatLine
from ketting_server.store import blocks, ids
from ketting_server.store.database import Database, marks

KEPT_LINES = 200

_ROOM = "(SELECT number FROM rooms WHERE id = ?)"


def add_late_line(db: Database, number: int, said_at_us: int, line: ChatLine) -> None:
    db.insert("late_chat", [(number, said_at_us, line.name, line.text)], unless_there=True)
    db.run(
        "DELETE FROM late_chat WHERE room = ? AND said_at_us <= (SELECT said_at_us FROM late_chat"
        f" WHERE room = ? ORDER BY said_at_us DESC LIMIT 1 OFFSET {KEPT_LINES})",
        *(number, number),
    )


def late_lines(db: Database, room: str) -> list[ChatLine]:
    rows = db.rows(
        f"SELECT name, text FROM late_chat WHERE room = {_ROOM} ORDER BY said_at_us", room
    )
    return [ChatLine(*row) for row in rows]


def muted(db: Database, room: str) -> list[str]:
    query = f"SELECT name FROM mutes WHERE room = {_ROOM}"
    return sorted(name for (name,) in db.rows(query, room)) if ids.could_be_id(room) else []


def set_muted(db: Database, room: str, name: str, on: bool) -> None:
    db.run(f"DELETE FROM mutes WHERE room = {_ROOM} AND name = ?", room, name)
    if on:
        db.run(f"INSERT INTO mutes VALUES ({_ROOM}, ?) ON CONFLICT DO NOTHING", room, name)


def hidden(db: Database, room: str, speakers: Collection[str], reader: str) -> set[str]:
    """Those of the speakers whose lines a reader is not shown: the banned, muted and blocked."""
    if not speakers:
        return set()
    query = f"SELECT name FROM players WHERE banned = 1 AND name IN {marks(len(speakers))}"
    banned = [name for (name,) in db.rows(query, *speakers)]
    return {*banned, *muted(db, room), *blocks.blocked_by(db, reader)}
