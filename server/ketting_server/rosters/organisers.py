"""Who helps to organise a roster's group or event. A group's list has its opener too."""

from collections.abc import Collection, Sequence

from ketting_server.access import Thing
from ketting_server.store import players
from ketting_server.store.database import Database


def of(db: Database, roster: str) -> list[str]:
    rows = db.rows("SELECT name FROM organisers WHERE roster = ? ORDER BY name", roster)
    return [name for (name,) in rows]


def beside(db: Database, roster: str, opener: str) -> list[str]:
    return [name for name in of(db, roster) if name != opener]


def claimed(db: Database, names: Sequence[str]) -> set[str]:
    """Spell each name as its player does, and refuse one that is nobody's."""
    return {players.get(db, name).name for name in names}


def put(db: Database, roster: str, names: Collection[str]) -> None:
    db.run("DELETE FROM organisers WHERE roster = ?", roster)
    db.insert("organisers", [(roster, name) for name in names])


def as_thing(
    db: Database, kind: str, code: str, opener: str, group: str | None, asker: str
) -> Thing:
    """What the access policy needs to know of who is in charge, and of who is let in."""
    organisers = of(db, group or code)
    if group is None:
        return Thing(kind, opener, (opener, *organisers))
    # A member whose events have yet to get their name would turn up there twice.
    is_member = db.row(
        "SELECT 1 FROM members WHERE roster = ? AND name = ? AND bound = 1 AND removed = 0"
        " AND name NOT IN (SELECT new FROM name_changes WHERE group_code = ?)",
        *(group, asker, group),
    )
    insiders = (*organisers, asker) if is_member else organisers
    return Thing(kind, opener, organisers, insiders=insiders)
