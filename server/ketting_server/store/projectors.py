"""The links with which another machine may show a room."""

from ketting_server.store import ids
from ketting_server.store.database import Database, now_ms

#: After a lesson's end its link still shows the podium, and goes on to the class's next room.
_LASTS_MS = 3 * 3_600_000
_IS_VALID = "(ended_at IS NULL OR ended_at > ?)"


def link_to(db: Database, room: str) -> str:
    """Make the room's link, unless it has one."""
    change = "UPDATE rooms SET projector = coalesce(projector, ?) WHERE id = ? RETURNING projector"
    return str(db.value(change, ids.new_id(ids.PRIVATE_LENGTH), room))


def room_of(db: Database, link: str) -> str | None:
    query = f"SELECT id FROM rooms WHERE projector = ? AND {_IS_VALID} ORDER BY number DESC LIMIT 1"
    return db.value(query, link, now_ms() - _LASTS_MS) if ids.could_be_id(link) else None


def revoke_all(db: Database, group: str) -> None:
    db.run(
        "UPDATE rooms SET projector = NULL WHERE group_code = ? AND projector IS NOT NULL", group
    )


def hand_on(db: Database, old: str, new: str) -> None:
    link = f"SELECT projector FROM rooms WHERE id = ? AND {_IS_VALID}"
    db.run(f"UPDATE rooms SET projector = ({link}) WHERE id = ?", old, now_ms() - _LASTS_MS, new)
