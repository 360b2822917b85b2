"""The versions that were handed in, each with its file in the pieces in which it came."""

from collections.abc import Iterable, Iterator

import msgspec

from ketting.protocol.codec import as_text
from ketting_server.leagues.rules.records import (
    Build,
    Contender,
    Elo,
    JobLease,
    Moment,
    StoredVersion,
    VersionTally,
)
from ketting_server.store import ids
from ketting_server.store.damage import Damaged, damage_in, readable, reading
from ketting_server.store.database import Database, Row

_COLUMNS = (
    "entry, entrant, version, build, file, size, submitted_at, problem,"
    " mean, deviation, tally, lease_key, lease_until, late, language, fingerprint"
)
_ALL = f"SELECT {_COLUMNS} FROM league_versions"
_WITH_ENTRANT = "league_versions AS own JOIN league_entrants ON id = entrant"
_REPLACED = "version < latest AND version != playing AND build != 'waiting'"

_read_tally = msgspec.json.Decoder(VersionTally).decode


def current(db: Database, code: str) -> list[StoredVersion]:
    """Of each entrant, the newest version, the one that plays, and those that may be built next."""
    waiting = "SELECT version FROM league_versions WHERE entrant = id AND build = 'waiting'"
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM {_WITH_ENTRANT} WHERE league_entrants.league = ?"
        " AND version IN (latest, playing,"
        f" ({waiting} ORDER BY version DESC LIMIT 1),"
        f" ({waiting} AND problem IS NULL ORDER BY version DESC LIMIT 1))",
        code,
    )
    rows += db.rows(f"{_ALL} WHERE league = ? AND lease_key IS NOT NULL", code)
    return readable(rows, _version)


def of_entrant(db: Database, entrant: str) -> list[StoredVersion]:
    """An entrant's versions, newest first."""
    query = f"{_ALL} WHERE entrant = ? AND build != 'uploading' ORDER BY version DESC"
    return readable(db.rows(query, entrant), _version)


def find(db: Database, code: str, entry: str) -> StoredVersion | None:
    known = ids.could_be_id(entry)
    return _one(db, "league = ? AND entry = ?", code, entry) if known else None


def in_seat(db: Database, seat: Contender) -> StoredVersion | None:
    return _one(db, "entrant = ? AND version = ?", seat.entrant, seat.version)


def sent_with(db: Database, entrant: str, key: str) -> StoredVersion | None:
    return _one(db, "entrant = ? AND upload_key = ?", entrant, key)


def any_waits(db: Database, entrant: str) -> bool:
    query = "SELECT 1 FROM league_versions WHERE entrant = ? AND build = 'waiting' LIMIT 1"
    return bool(db.row(query, entrant))


def log(db: Database, entry: str) -> str:
    return str(db.value("SELECT log FROM league_versions WHERE entry = ?", entry))


def begin_upload(db: Database, code: str, seat: Contender, key: str, file: str) -> None:
    columns = "entry, league, entrant, version, upload_key, build, file, mean, deviation, tally"
    own = (ids.new_id(ids.PRIVATE_LENGTH), code, seat.entrant, seat.version, key)
    row = (*own, Build.UPLOADING.value, file, *Elo(), as_text(VersionTally()))
    db.insert(f"league_versions ({columns})", [row])


def add_piece(db: Database, version: StoredVersion, piece: bytes) -> None:
    db.insert("league_files", [(version.entry, version.size, piece)])
    db.run("UPDATE league_versions SET size = size + ? WHERE entry = ?", len(piece), version.entry)


def end_upload(db: Database, entry: str, now: int, is_late: bool) -> None:
    change = "build = 'waiting', submitted_at = ?, late = ?"
    db.run(f"UPDATE league_versions SET {change} WHERE entry = ?", now, int(is_late), entry)


def piece(db: Database, entry: str, offset: int) -> bytes | None:
    found = db.value("SELECT data FROM league_files WHERE entry = ? AND start = ?", entry, offset)
    return bytes(found) if isinstance(found, bytes | memoryview) else None


def set_build(
    db: Database, entry: str, build: Build, problem: str | None = None, text: str = ""
) -> None:
    change = "build = ?, problem = ?, log = ?, lease_key = NULL, lease_until = 0"
    db.run(
        f"UPDATE league_versions SET {change} WHERE entry = ?", build.value, problem, text, entry
    )


def describe(db: Database, entry: str, language: str | None, fingerprint: str | None) -> None:
    change = "UPDATE league_versions SET language = ?, fingerprint = ? WHERE entry = ?"
    db.run(change, language, fingerprint, entry)


def skip_before(db: Database, seat: Contender) -> None:
    db.run(
        "UPDATE league_versions SET build = 'skipped', problem = NULL, lease_key = NULL,"
        " lease_until = 0 WHERE entrant = ? AND version < ? AND build = 'waiting'",
        *(seat.entrant, seat.version),
    )


def save_score(db: Database, version: StoredVersion) -> None:
    change = "UPDATE league_versions SET mean = ?, deviation = ?, tally = ? WHERE entry = ?"
    db.run(change, *version.rating, as_text(version.tally), version.entry)


def take(db: Database, entry: str, key: str, moment: Moment) -> bool:
    """Lease a build to a worker, and return whether it was still there to be had."""
    free = "build = 'waiting' AND (lease_until <= ? OR lease_until > ? OR lease_key = ?)"
    change = "UPDATE league_versions SET lease_key = ?, lease_until = ?"
    values = (*moment.lease(key), entry, moment.now, moment.horizon, key)
    return bool(db.run(f"{change} WHERE entry = ? AND {free}", *values))


def set_lease(db: Database, code: str, key: str, lease: JobLease) -> None:
    change = "UPDATE league_versions SET lease_key = ?, lease_until = ?"
    db.run(f"{change} WHERE league = ? AND lease_key = ?", *lease, code, key)


def bytes_of(db: Database, name: str) -> int:
    return int(db.value(f"SELECT sum(size) FROM {_WITH_ENTRANT} WHERE name = ?", name) or 0)


def oldest_spare_file(db: Database, name: str) -> str | None:
    """Find the oldest of a player's files, in any league, that will never play again."""
    where = f"name = ? AND size > 0 AND {_REPLACED}"
    entry: str | None = db.value(
        f"SELECT entry FROM {_WITH_ENTRANT} WHERE {where} ORDER BY submitted_at LIMIT 1", name
    )
    return entry


def delete_file(db: Database, entry: str) -> None:
    db.run("DELETE FROM league_files WHERE entry = ?", entry)
    db.run("UPDATE league_versions SET size = 0 WHERE entry = ?", entry)


def delete(db: Database, entries: Iterable[str]) -> None:
    for entry in entries:
        db.run("DELETE FROM league_files WHERE entry = ?", entry)
        db.run("DELETE FROM league_versions WHERE entry = ?", entry)


def all_but(db: Database, entrant: str, version: int) -> list[str]:
    query = "SELECT entry FROM league_versions WHERE entrant = ? AND version != ?"
    return [entry for (entry,) in db.rows(query, entrant, version)]


def surplus(db: Database, entrant: str, kept: int) -> list[str]:
    """Those behind the newest `kept`, unless they play, or still may if the newer ones fail."""
    hopeful = (
        "SELECT version FROM league_versions WHERE entrant = ? AND build = 'waiting'"
        " ORDER BY version DESC LIMIT ?"
    )
    rows = db.rows(
        f"SELECT entry FROM {_WITH_ENTRANT} WHERE entrant = ? AND version <= latest - ?"
        f" AND version != playing AND lease_key IS NULL AND version NOT IN ({hopeful})",
        *(entrant, kept) * 2,
    )
    return [entry for (entry,) in rows]


def any_of_league(db: Database, code: str) -> str | None:
    entry: str | None = db.value("SELECT entry FROM league_versions WHERE league = ? LIMIT 1", code)
    return entry


def find_damage(db: Database) -> Iterator[Damaged]:
    yield from damage_in(db.batches(_ALL), _version)
    stored = "SELECT coalesce(sum(length(data)), 0) FROM league_files WHERE entry = own.entry"
    for (entry,) in db.rows(f"SELECT entry FROM league_versions AS own WHERE size != ({stored})"):
        yield missing_piece(entry)


def missing_piece(entry: str) -> Damaged:
    return Damaged(f"the file of the league entry {entry} is damaged: a piece is missing")


def _one(db: Database, condition: str, *values: object) -> StoredVersion | None:
    row = db.row(f"{_ALL} WHERE {condition}", *values)
    return _version(row) if row else None


def _version(row: Row) -> StoredVersion:
    with reading(f"the league entry {row[0]}"):
        own = (row[0], row[1:3], *row[3:8], row[8:10], _read_tally(row[10]), row[11:13])
        version = msgspec.convert((*own, bool(row[13]), *row[14:]), StoredVersion)
        assert version.rating.deviation > 0, "the rating has no deviation"
        return version
