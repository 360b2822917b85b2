"""What is stored of groups, apart from their members and organisers."""

from collections.abc import Iterator
from typing import Any

import msgspec

from ketting.protocol import Puzzles
from ketting.protocol.codec import as_text
from ketting.protocol.groups import CODE_LENGTH, GroupEvent, PuzzleSet
from ketting_server.rosters.events import no_group
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, reading
from ketting_server.store.database import Database, Row, now_ms
from ketting_server.store.listings import OWN_GROUPS, read_summary, summary

_LISTED = 200


def insert(db: Database, key: str, organiser: str, title: str) -> None:
    """Add a group, unless the key, or the code that it draws, is taken."""
    row = (ids.new_id(CODE_LENGTH), key, organiser, title, now_ms())
    columns = "code, creation_key, organiser, title, created_at"
    db.insert(f"groups ({columns})", [row], unless_there=True)


def title_and_organiser(db: Database, code: str) -> tuple[str, str]:
    query = "SELECT title, organiser FROM groups WHERE code = ? AND deleted = 0"
    if (row := db.row(query, code)) is None:
        raise no_group(code)
    return row[0], row[1]


def of_player(db: Database, name: str) -> list[Row]:
    """The code, title and organiser of each group that a player organises or is in."""
    query = f"SELECT code, title, organiser FROM groups WHERE code IN ({OWN_GROUPS})"
    # Anybody can name a co-organiser, so those groups come last.
    helps = "organiser != ? AND code IN (SELECT roster FROM organisers WHERE name = ?)"
    return db.rows(f"{query} ORDER BY ({helps}), created_at DESC LIMIT {_LISTED}", *[name] * 4)


def count_joined_by(db: Database, name: str) -> int:
    query = "SELECT count(*) FROM members WHERE name = ? AND invitation IS NOT NULL"
    return int(db.value(query, name))


def count_events(db: Database, code: str) -> int:
    return int(db.value("SELECT events FROM groups WHERE code = ?", code) or 0)


def opened_by(db: Database, name: str) -> list[str]:
    return [code for (code,) in db.rows("SELECT code FROM groups WHERE organiser = ?", name)]


def set_opener(db: Database, code: str, name: str) -> None:
    db.run("UPDATE groups SET organiser = ? WHERE code = ?", name, code)


def set_title(db: Database, code: str, title: str) -> None:
    db.run("UPDATE groups SET title = ? WHERE code = ?", title, code)


def note_key(db: Database, code: str, key: str) -> bool:
    """Remember the key of a change, and return whether the last had another."""
    change = "UPDATE groups SET change_key = ? WHERE code = ? AND coalesce(change_key, '') != ?"
    return bool(db.run(change, key, code, key))


def mark_deleted(db: Database, code: str) -> None:
    db.run("UPDATE groups SET deleted = 1, title = '', creation_key = code WHERE code = ?", code)
    db.run("DELETE FROM puzzle_sets WHERE group_code = ?", code)


def being_deleted(db: Database) -> list[str]:
    return [code for (code,) in db.rows("SELECT code FROM groups WHERE deleted = 1")]


def delete(db: Database, code: str) -> bool:
    return bool(db.run("DELETE FROM groups WHERE code = ?", code))


# Its rooms


def rooms_of(db: Database, group: str, condition: str, *values: object) -> list[GroupEvent]:
    """Its events that are rooms and meet a condition, without those that ended unplayed."""
    query = "SELECT event, id, summary FROM rooms WHERE group_code = ? AND event IS NOT NULL"
    found = (
        (row[0], read_summary(row)) for row in db.rows(f"{query} AND {condition}", group, *values)
    )
    return [
        GroupEvent(number, "room", it.room, it.title, it.game, it.status, it.opened_at or 0)
        for number, it in found
        if it.points or not it.result
    ]


def points_in_room(db: Database, id_: str) -> dict[str, float]:
    """The points by name, without those of the pupils whom the host has removed."""
    if (room := summary(db, id_)) is None:
        return {}
    by_seat = zip(room.players, room.points, strict=True)
    return {it.name: points for it, points in by_seat if points is not None}


def has_rooms(db: Database, group: str) -> bool:
    return db.row("SELECT 1 FROM rooms WHERE group_code = ? LIMIT 1", group) is not None


def is_in_rooms(db: Database, group: str, name: str) -> bool:
    query = (
        "SELECT 1 FROM rooms WHERE group_code = ?"
        " AND (host = ? OR opener = ? OR number IN (SELECT room FROM seats WHERE name = ?)) LIMIT 1"
    )
    return db.row(query, group, name, name, name) is not None


def rename_mutes(db: Database, group: str, old: str, new: str) -> None:
    own = "room IN (SELECT number FROM rooms WHERE group_code = ?)"
    db.run(f"DELETE FROM mutes WHERE name = ? AND {own}", new, group)
    db.run(f"UPDATE mutes SET name = ? WHERE name = ? AND {own}", new, old, group)


_RUNNING_HERE = "owner = ? AND group_code IS NOT NULL AND ended_at IS NULL"


def removed_by_room(db: Database, node: str) -> dict[str, set[str]]:
    """For each room of a group that this node runs, the removed members with a seat there."""
    running = db.rows(f"SELECT id FROM rooms WHERE {_RUNNING_HERE}", node)
    removed: dict[str, set[str]] = {id_: set() for (id_,) in running}
    for id_, name in db.rows(
        "SELECT id, seats.name FROM rooms JOIN seats ON room = rooms.number"
        " JOIN members ON roster = group_code AND members.name = seats.name"
        f" WHERE {_RUNNING_HERE} AND removed = 1",
        node,
    ):
        removed.setdefault(id_, set()).add(name)
    return removed


def rooms_of_the_deleted(db: Database, node: str) -> list[str]:
    gone = "group_code NOT IN (SELECT code FROM groups WHERE code = group_code AND deleted = 0)"
    return [
        id_ for (id_,) in db.rows(f"SELECT id FROM rooms WHERE {_RUNNING_HERE} AND {gone}", node)
    ]


# Its own puzzles


def puzzle_sets(db: Database, group: str) -> list[PuzzleSet]:
    query = "SELECT title, game FROM puzzle_sets WHERE group_code = ? ORDER BY title"
    return [PuzzleSet(*row) for row in db.rows(query, group)]


def puzzles(db: Database, group: str, title: str) -> Puzzles | None:
    query = "SELECT group_code, content FROM puzzle_sets WHERE group_code = ? AND title = ?"
    return _puzzles(row) if (row := db.row(query, group, title)) else None


def drop_puzzles(db: Database, group: str, title: str) -> None:
    db.run("DELETE FROM puzzle_sets WHERE group_code = ? AND title = ?", group, title)


def add_puzzles(db: Database, group: str, kept: PuzzleSet, content: dict[str, Any]) -> None:
    db.insert("puzzle_sets", [(group, kept.title, kept.game, as_text(content))])


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches("SELECT group_code, content FROM puzzle_sets"), _puzzles)


def _puzzles(row: Row) -> Puzzles:
    with reading(f"a set of puzzles of group {row[0]}"):
        return msgspec.json.decode(row[1], type=Puzzles)
