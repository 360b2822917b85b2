"""Deleting what an erased player has handed in to a league, and what it printed."""

from ketting_server.leagues.queries import versions
from ketting_server.store.database import Database

_LOGS_AT_ONCE = 200


def erase_some(db: Database, code: str, name: str) -> bool:
    """Erase a part of an entrant's work, or return false once nothing is left.

    Their games stay, and so does their place in a final that is over.
    """
    row = db.row(
        "SELECT id, playing, stage = 'over' FROM league_entrants JOIN leagues ON code = league"
        " WHERE league = ? AND name = ?",
        *(code, name),
    )
    if row is None:
        return False
    entrant, playing, is_over = row
    kept = playing if is_over else 0
    change = "latest = ?, playing = ?, removed = CASE WHEN ? = 0 THEN 1 ELSE removed END"
    db.run(f"UPDATE league_entrants SET {change} WHERE id = ?", kept, kept, kept, entrant)
    if entries := versions.all_but(db, entrant, kept):
        versions.delete(db, entries[:1])
        return True
    scrub = "UPDATE league_versions SET file = '', log = '', fingerprint = NULL"
    for (entry,) in db.rows(f"{scrub} WHERE entrant = ? RETURNING entry", entrant):
        versions.delete_file(db, entry)
    some = f"SELECT number FROM league_seats WHERE entrant = ? AND log != '' LIMIT {_LOGS_AT_ONCE}"
    clear = f"UPDATE league_seats SET log = '' WHERE entrant = ? AND number IN ({some})"
    return bool(db.run(clear, entrant, entrant))


def give_up_places(db: Database, code: str) -> None:
    """Take out those who were erased after a final that no longer counts: their file is gone."""
    rows = db.rows(
        "SELECT id, entry FROM league_entrants JOIN league_versions ON entrant = id"
        " AND version = playing WHERE league_entrants.league = ? AND size = 0",
        code,
    )
    for id_, entry in rows:
        db.run("UPDATE league_entrants SET latest = 0, playing = 0, removed = 1 WHERE id = ?", id_)
        versions.delete(db, [entry])
