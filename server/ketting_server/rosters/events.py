"""What a room, a tournament and a league have in common: they may belong to a group."""

from collections.abc import Sequence

from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting_server.access import Thing
from ketting_server.rosters import members, organisers
from ketting_server.store import ids
from ketting_server.store.database import Database

MAX_EVENTS = 1000


def look_up_group(db: Database, code: str, asker: str) -> Thing:
    query = "SELECT organiser FROM groups WHERE code = ? AND deleted = 0"
    if not (ids.could_be_id(code) and (opener := db.value(query, code))):
        raise no_group(code)
    thing = organisers.as_thing(db, "group", code, opener, code, asker)
    return thing._replace(players=thing.insiders or ())


def no_group(code: str) -> Refused:
    return Refused(Code.NO_GROUP, Reason.UNKNOWN_GROUP(code=code))


def add_to_group(db: Database, table: str, key: str, code: str, group: str) -> None:
    """Give a new row of that table the next number among its group's events."""
    db.take_turns()
    count = "UPDATE groups SET events = events + 1 WHERE code = ? AND deleted = 0 RETURNING events"
    if (number := db.value(count, group)) is None:
        raise no_group(group)
    if number > MAX_EVENTS:
        raise Refused(Code.NOT_ALLOWED, Reason.TOO_MANY_EVENTS(n=MAX_EVENTS))
    db.run(f"UPDATE {table} SET group_code = ?, event = ? WHERE {key} = ?", group, number, code)


def set_people(
    db: Database,
    code: str,
    opener: str,
    group: str | None,
    lines: Sequence[str] | None,
    helpers: Sequence[str] | None,
    student_ids: Sequence[str | None] = (),
) -> None:
    """Give a tournament or a league its own roster and co-organisers. None leaves one as it is."""
    if group and (lines or helpers):
        raise Refused(Code.BAD_SETTINGS, Reason.GROUP_DECIDES())
    if lines is not None:
        members.set_lines(db, code, lines, student_ids)
    if helpers is not None:
        organisers.put(db, code, organisers.claimed(db, helpers) - {opener})


def delete_people(db: Database, roster: str) -> None:
    members.delete(db, roster)
    organisers.put(db, roster, ())
