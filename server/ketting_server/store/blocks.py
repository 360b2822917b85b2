"""Whom each player has blocked. Lists, the chat and the queue all ask."""

from collections import defaultdict
from collections.abc import Collection

from ketting_server.store.database import Database, marks

# While a rename is under way, some rooms still have the old name.
_ALL = (
    "(SELECT name, blocked FROM blocks UNION ALL SELECT name, old FROM name_changes"
    " JOIN blocks ON blocked = new WHERE group_code IS NULL) AS known"
)
#: SQL, which takes a name: those whom it has blocked.
BLOCKED = f"SELECT blocked FROM {_ALL} WHERE name = ?"


def blocked_by(db: Database, name: str) -> frozenset[str]:
    return frozenset(blocked for (blocked,) in db.rows(BLOCKED, name))


def blocked_by_each(db: Database, names: Collection[str]) -> dict[str, frozenset[str]]:
    found = defaultdict(list)
    query = f"SELECT name, blocked FROM {_ALL} WHERE name IN {marks(len(names))}"
    for name, blocked in db.rows(query, *names):
        found[name].append(blocked)
    return {name: frozenset(found[name]) for name in names}


def listed(db: Database, name: str) -> list[str]:
    rows = db.rows("SELECT blocked FROM blocks WHERE name = ?", name)
    return sorted((blocked for (blocked,) in rows), key=str.casefold)


def set_blocked(db: Database, name: str, other: str, on: bool) -> None:
    db.run("DELETE FROM blocks WHERE name = ? AND blocked = ?", name, other)
    if on:
        db.insert("blocks", [(name, other)])
