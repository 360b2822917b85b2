"""From the `--db` flag to a database that is ready for use."""

import itertools
import logging
from pathlib import Path

from ketting_server.store.backup import back_up
from ketting_server.store.database import Database, StoreError, Unavailable
from ketting_server.store.migrations import MIGRATIONS, check_format, migrate
from ketting_server.store.sqlite import Sqlite

log = logging.getLogger(__name__)


def is_postgres(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://"))


def locate(location: str) -> Database:
    if not is_postgres(location):
        if "://" in location:
            raise StoreError("--db takes the path of an SQLite file or a postgresql:// URL")
        return Sqlite(Path(location))
    try:
        from ketting_server.store.postgres import Postgres
    except ImportError:
        raise StoreError("PostgreSQL needs the extra `cluster`: pip install '.[cluster]'") from None
    return Postgres(location)


def open_database(location: str, alone: bool = True) -> Database:
    db = locate(location)
    try:
        db.reserve(alone)
        _upgrade(db)
    except (StoreError, Unavailable) as error:
        db.close()
        if isinstance(error, StoreError):
            raise
        raise StoreError(f"can't open {db}: {error}") from None
    return db


def _upgrade(db: Database) -> None:
    """Migrate the database, keeping a copy of an SQLite file: an older server refuses the new."""
    copy = _keep_copy(db) if isinstance(db, Sqlite) else None
    try:
        found = migrate(db)
    except (StoreError, Unavailable):
        if copy:  # nothing has changed, and a server that keeps restarting must not fill the disk
            copy.unlink()
        raise
    if 0 < found < len(MIGRATIONS):
        log.warning("upgraded %s from format %d to format %d", db, found, len(MIGRATIONS))


def _keep_copy(db: Sqlite) -> Path | None:
    with db.transaction(write=False):
        found = check_format(db)
    if not 0 < found < len(MIGRATIONS):
        return None
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (db.path.with_stem(f"{db.path.stem}.format-{found}{ending}") for ending in endings)
    copy = next(path for path in paths if not path.exists())
    back_up(db, copy)
    log.warning("kept a copy of %s in %s, to go back to; delete it when all is well", db, copy)
    return copy
