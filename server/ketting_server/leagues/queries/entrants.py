"""Who has handed in to a league."""

from collections.abc import Iterator

import msgspec

from ketting_server.leagues.rules.records import Author
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, readable, reading
from ketting_server.store.database import Database, Row

_ALL = (
    "SELECT id, name, (SELECT min(listed_as) FROM members WHERE members.name = entrant.name"
    " AND roster = (SELECT coalesce(group_code, code) FROM leagues WHERE code = league)),"
    " removed + expelled + coalesce(banned, 0), latest, playing"
    " FROM league_entrants AS entrant LEFT JOIN players USING (name)"
)


def of_league(db: Database, code: str) -> list[Author]:
    return readable(db.rows(f"{_ALL} WHERE league = ?", code), _entrant)


def names(db: Database, code: str) -> dict[str, str]:
    """The entrants' names by their ids."""
    return dict(db.rows("SELECT id, name FROM league_entrants WHERE league = ?", code))


def find(db: Database, code: str, name: str) -> Author | None:
    row = db.row(f"{_ALL} WHERE league = ? AND name = ?", code, name)
    return _entrant(row) if row else None


def get(db: Database, id_: str) -> Author:
    return _entrant(db.row(f"{_ALL} WHERE id = ?", id_) or (id_,))


def count(db: Database, code: str) -> int:
    """Count the entrants. Those whom the organiser has removed make room for others."""
    query = "SELECT count(*) FROM league_entrants WHERE league = ? AND removed = 0"
    return int(db.value(query, code))


def add(db: Database, code: str, name: str) -> Author:
    id_ = ids.new_id(ids.PRIVATE_LENGTH)
    db.insert("league_entrants (id, league, name)", [(id_, code, name)])
    return get(db, id_)


def set_removed(db: Database, id_: str, removed: bool) -> None:
    db.run("UPDATE league_entrants SET removed = ? WHERE id = ?", int(removed), id_)


def set_expelled(db: Database, code: str, name: str, expelled: bool) -> None:
    change = "UPDATE league_entrants SET expelled = ? WHERE league = ? AND name = ?"
    db.run(change, int(expelled), code, name)


def set_latest(db: Database, id_: str, version: int) -> None:
    db.run("UPDATE league_entrants SET latest = ? WHERE id = ?", version, id_)


def set_playing(db: Database, id_: str, version: int) -> None:
    db.run("UPDATE league_entrants SET playing = ? WHERE id = ?", version, id_)


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches(_ALL), _entrant)


def _entrant(row: Row) -> Author:
    with reading(f"the league entrant {row[0]}"):
        return msgspec.convert((*row[:3], bool(row[3]), *row[4:]), Author)
