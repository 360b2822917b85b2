"""From the `--db` flag to a database that is ready for use."""

from pathlib import Path

from ketting_server.store.database import Database, StoreError, Unavailable
from ketting_server.store.migrations import migrate
from ketting_server.store.sqlite import Sqlite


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
        migrate(db)
    except (StoreError, Unavailable) as error:
        db.close()
        if isinstance(error, StoreError):
            raise
        raise StoreError(f"can't open {db}: {error}") from None
    return db
