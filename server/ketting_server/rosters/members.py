"""The lines of every roster, and the player behind each.

A roster goes by the code of its group, or of a tournament or a league that has none. A group's line
is taken with an invitation, and any other by entering under its name. It then stays that player's.
"""

from collections.abc import Iterator, Sequence

import msgspec

from ketting_server.rosters import rules
from ketting_server.rosters.rules import Member
from ketting_server.store.damage import Damaged, damage_in, reading
from ketting_server.store.database import Database, Row

_COLUMNS = "roster, number, listed_as, name, bound, removed, student_id, invitation"


def of(db: Database, roster: str) -> list[Member]:
    return where(db, "roster = ?", roster)


def where(db: Database, condition: str, *values: object) -> list[Member]:
    query = f"SELECT {_COLUMNS} FROM members WHERE {condition} ORDER BY roster, number"
    return list(map(_member, db.rows(query, *values)))


def count(db: Database, roster: str) -> int:
    return int(db.value("SELECT count(*) FROM members WHERE roster = ? AND removed = 0", roster))


def add(db: Database, members: Sequence[Member]) -> None:
    rows = [(*each[:4], int(each.bound), int(each.removed), *each[6:]) for each in members]
    db.insert("members", rows)


def save(db: Database, member: Member) -> None:
    db.run("DELETE FROM members WHERE roster = ? AND number = ?", member.roster, member.number)
    add(db, [member])


def delete(db: Database, roster: str) -> None:
    db.run("DELETE FROM members WHERE roster = ?", roster)


def set_lines(
    db: Database, roster: str, lines: Sequence[str], student_ids: Sequence[str | None] = ()
) -> None:
    """Give a tournament or a league another roster. Whoever has a line keeps it."""
    members = rules.relisted(roster, of(db, roster), lines, student_ids)
    delete(db, roster)
    add(db, members)


def find_line(db: Database, roster: str, name: str) -> str | None:
    """Find the line for `take_line`, outside its commit, since comparing names takes a while."""
    return rules.roster_line([it.listed_as for it in of(db, roster) if not it.removed], name)


def take_line(db: Database, roster: str, line: str | None, name: str) -> None:
    if line is not None:
        save(db, free_line(db, roster, line, name)._replace(name=name, bound=True))


def free_line(db: Database, roster: str, line: str, name: str) -> Member:
    namesakes = where(db, "roster = ? AND listed_as = ? AND removed = 0", roster, line)
    return rules.first_free(namesakes, name)


def release_line(db: Database, roster: str, name: str) -> None:
    db.run("DELETE FROM members WHERE roster = ? AND name = ? AND removed = 1", roster, name)
    db.run("UPDATE members SET name = NULL, bound = 0 WHERE roster = ? AND name = ?", roster, name)


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches(f"SELECT {_COLUMNS} FROM members"), _member)


def _member(row: Row) -> Member:
    with reading(f"line {row[1]} of the roster of {row[0]}"):
        return msgspec.convert((*row[:4], bool(row[4]), bool(row[5]), *row[6:]), Member)
