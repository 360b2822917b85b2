"""Copies of a whole database: backups, and the move to PostgreSQL."""

import os
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from ketting_server.store.database import Database, StoreError
from ketting_server.store.events import EVERY_EVENT
from ketting_server.store.migrations import MIGRATIONS, TABLES, check_format, migrate
from ketting_server.store.sqlite import FULL_FSYNC, Sqlite

# A dated backup, or what a crash or a reader has left beside one.
_DATED = re.compile(r"(ketting-\d{4}-\d\d-\d\d-\d{6}\.db)(\.\d+\.part)?(-wal|-shm|-journal)?")


def back_up(source: Database, target: Path) -> None:
    """Copy one moment of a database, which may be in use, into a new SQLite file."""
    if target.exists():
        raise StoreError(f"{target} exists already, and a backup overwrites nothing")
    # Under its own name only when it is whole.
    draft = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        draft.touch(0o600)
        with closing(Sqlite(draft)) as copy:
            if isinstance(source, Sqlite):
                _copy_pages(source, draft)
            else:
                _copy_rows(source, copy)
        draft.replace(target)
        sync_folder(target.parent)
    except OSError as error:
        raise StoreError(f"can't write {target}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def back_up_in_turn(source: Database, folder: Path, keep: int, now: datetime) -> Path:
    """Add a dated backup to a folder. Only once that is sound, delete all but the latest `keep`."""
    if not folder.is_dir():
        raise StoreError(f"--keep needs a folder, and {folder} is none")
    newest = folder / f"ketting-{stamp(now)}.db"
    back_up(source, newest)
    try:
        with closing(Sqlite(newest)) as copy:
            copy.check_pages()
    except StoreError:
        newest.unlink()
        raise StoreError(f"{source} is damaged, so the earlier backups stay") from None
    dated = {path: found[1] for path in folder.iterdir() if (found := _DATED.fullmatch(path.name))}
    earlier = sorted(name for path, name in dated.items() if path.name == name != newest.name)
    kept = {newest.name, *earlier[::-1][: keep - 1]}
    for path, name in dated.items():
        if name not in kept:
            path.unlink(missing_ok=True)
    return newest


def stamp(moment: datetime) -> str:
    """A moment for in a file's name. It is in UTC, so that the names sort by age."""
    return f"{moment.astimezone(UTC):%Y-%m-%d-%H%M%S}"


def sync_folder(folder: Path) -> None:
    """Make a file's new name outlast a power cut."""
    with suppress(OSError):  # Windows and some network drives can't
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def copy_all(source: Database, target: Database, tables: Sequence[str] = TABLES) -> dict[str, int]:
    """Copy every row into an empty database, in one transaction. Returns each table's count."""
    counts = dict.fromkeys(tables, 0)
    with source.transaction(write=False), target.transaction(write=True):
        if source.format_version() != target.format_version():
            raise StoreError(f"{source} is being upgraded; try again")
        if any(target.row(f"SELECT 1 FROM {table} LIMIT 1") for table in tables):
            raise StoreError(f"{target} is not empty")
        source.take_time()
        target.take_time()
        for table in tables:
            columns = ", ".join(name for name in source.columns(table) if name != "owner")
            origin = EVERY_EVENT if table == "events" else table
            for rows in source.batches(f"SELECT {columns} FROM {origin}"):
                target.insert(f"{table} ({columns})", rows)
                counts[table] += len(rows)
        target.continue_numbering()
    return counts


def _format_of(source: Database) -> int:
    with source.transaction(write=False):
        if not (found := check_format(source)):
            raise StoreError(f"{source} is empty")
    return found


def _copy_rows(source: Database, copy: Sqlite) -> None:
    """Copy in the source's own format, so that a new release can back up before it upgrades."""
    migrate(copy, MIGRATIONS[: _format_of(source)])
    there = {name for (name,) in copy.rows("SELECT name FROM sqlite_master")}
    copy_all(source, copy, [table for table in TABLES if table in there])


def _copy_pages(source: Sqlite, draft: Path) -> None:
    _format_of(source)
    try:
        with closing(sqlite3.connect(source.path)) as live, closing(sqlite3.connect(draft)) as copy:
            copy.execute(f"PRAGMA {FULL_FSYNC}")
            live.backup(copy)
    except sqlite3.Error as error:
        raise StoreError(f"can't back up {source}: {error}") from None
