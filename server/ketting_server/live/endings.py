"""Storing a room's summary, and in the same transaction all that follows from its end."""

from collections.abc import Sequence

from msgspec.structs import replace

from ketting.chain import Result
from ketting_server.hooks import Hooks, SavedRoom
from ketting_server.store import ids, name_places, rooms
from ketting_server.store.database import Database, now_ms
from ketting_server.store.listings import read_summary


def save_room(db: Database, hooks: Sequence[Hooks], room: SavedRoom) -> None:
    """Update a room's row. Only the update that ends it runs the hooks, so no game counts twice."""
    summary = room.summary
    if not rooms.update(db, room.number, summary, room.movers) or summary.result is None:
        return
    if summary.rated or summary.unrated or room.tournament or room.was_set_aside:
        db.take_turns()
        for change in name_places.pending_changes(db):  # which have yet to reach this room
            if change.group in (None, summary.group):
                summary = change.of_summary(summary)
    for each in hooks:
        each.after_game(db, room._replace(summary=summary))


def end_set_aside(db: Database, hooks: Sequence[Hooks], id_: str) -> bool:
    """End a damaged room as stopped, so that its players and its tournament can go on.

    Its records stay as they are. Returns whether it is such a room.
    """
    if not ids.could_be_id(id_) or (row := rooms.unfinished_set_aside(db, id_)) is None:
        return False
    stopped = {"status": "over", "result": Result("stopped", ()), "ended_at": now_ms()}
    summary = replace(read_summary(row), rated=False, **stopped)
    save_room(db, hooks, SavedRoom(row[0], summary, None, was_set_aside=True))
    return True
