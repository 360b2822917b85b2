"""Putting a backup in place. All work is on a copy, until one step that happens whole or not."""

import itertools
import os
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ketting_server.store import clocks
from ketting_server.store.backup import copy_all, stamp, sync_folder
from ketting_server.store.damage import Damaged
from ketting_server.store.database import Database, StoreError, Unavailable
from ketting_server.store.migrations import MIGRATIONS, TABLES, check_format, migrate
from ketting_server.store.sqlite import Sqlite

FindDamage = Callable[[Database], Iterable[Damaged]]

_LOG, _LOG_INDEX = "-wal", "-shm"


class Restored(NamedTuple):
    damage: list[Damaged]  # rows that were damaged before the backup was made, or since
    replaced: Path | None = None  # where the earlier database is now


class _Draft(Sqlite):
    """The working copy of a backup, whose name it has in errors."""

    def __init__(self, path: Path, backup: Path) -> None:
        super().__init__(path)
        self._backup = backup

    def __str__(self) -> str:
        return str(self._backup)


def restore(backup: Path, target: Database, find_damage: FindDamage, now: datetime) -> Restored:
    if not backup.is_file():
        raise StoreError(f"there is no backup at {backup}")
    try:
        if isinstance(target, Sqlite):
            return _replace_file(backup, target, find_damage, now)
        return _fill(backup, target, find_damage)
    except Unavailable as error:
        raise StoreError(f"can't restore into {target}: {error}") from None


def _fill(backup: Path, target: Database, find_damage: FindDamage) -> Restored:
    target.reserve(alone=True)
    with target.transaction(write=False):
        if 0 < check_format(target) < len(MIGRATIONS):  # and migrating would change it
            raise StoreError(f"{target} is not empty")
    with TemporaryDirectory() as work, closing(_Draft(Path(work, "new"), backup)) as draft:
        damage = _prepare(backup, draft, find_damage)
        migrate(target)
        copy_all(draft, target)
    return Restored(damage)


def _replace_file(backup: Path, target: Sqlite, find_damage: FindDamage, now: datetime) -> Restored:
    path, was_there = target.path, target.path.exists()
    if was_there and path.samefile(backup):
        raise StoreError(f"{backup} is the database itself")
    target.reserve(alone=True)
    if not was_there:
        path.unlink()  # which reserving has made
    hand_over = _handing_over(path)
    hand_over(_beside(path, ".lock"))
    work = _beside(path, ".restoring")
    shutil.rmtree(work, ignore_errors=True)  # after a crash
    work.mkdir(0o700)
    try:
        with closing(_Draft(work / "new", backup)) as draft:
            damage = _prepare(backup, draft, find_damage)
            _take_in_log(draft)
        hand_over(draft.path)
        replaced = _keep(target, work / "old", hand_over, now)
        for ending in (_LOG, _LOG_INDEX, "-journal"):  # which would be applied to the new file
            _beside(path, ending).unlink(missing_ok=True)
        sync_folder(path.parent)
        draft.path.replace(path)
        sync_folder(path.parent)
    finally:
        shutil.rmtree(work)
    return Restored(damage, replaced)


def _prepare(backup: Path, draft: Sqlite, find_damage: FindDamage) -> list[Damaged]:
    """Copy the backup, check the copy, and bring it to the newest format."""
    _copy(backup, draft.path)
    if (log := _beside(backup.resolve(), _LOG)).is_file():  # the last moves of a crashed server
        _copy(log, _beside(draft.path, _LOG))
    try:
        draft.check_pages()
        with draft.transaction(write=False):
            if not check_format(draft):
                raise StoreError(f"{backup} is empty")
        migrate(draft)
        with draft.transaction(write=True):
            for table in TABLES:
                draft.columns(table)
            clocks.forget_all(draft)  # whoever has moved since doesn't know that they must again
        return list(find_damage(draft))
    except (Unavailable, sqlite3.Error) as error:
        raise StoreError(f"can't use {backup}: {error}") from None


def _keep(
    old: Sqlite, draft: Path, hand_over: Callable[[Path], None], now: datetime
) -> Path | None:
    """Copy the bytes of the database that is replaced, as it may be too damaged to open."""
    if old.path.exists() and old.path.stat().st_size:
        _take_in_log_unless_damaged(old)
    stem = f"{old.path.stem}.replaced-{stamp(now)}"
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    kept = next(path for path in map(old.path.with_stem, stems) if not path.exists())
    endings = [ending for ending in (_LOG, "") if _beside(old.path, ending).exists()]
    for ending in endings:
        _copy(_beside(old.path, ending), draft)
        hand_over(draft)
        draft.replace(_beside(kept, ending))
    sync_folder(kept.parent)
    return kept if "" in endings else None


def _take_in_log(db: Sqlite) -> None:
    """Make the file whole by itself. That fails while anybody else has it open."""
    with db.connected():
        db.run("PRAGMA journal_mode = DELETE")
    db.disconnect()


def _take_in_log_unless_damaged(db: Sqlite) -> None:
    try:
        _take_in_log(db)
    except (Unavailable, sqlite3.DatabaseError) as error:
        db.disconnect()
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            raise StoreError(f"another program, such as a backup, is using {db}") from None


def _handing_over(database: Path) -> Callable[[Path], None]:
    """What gives a new file to the server's user, who owns the database or else its folder."""
    if sys.platform == "win32":
        return lambda _: None
    owner = (database if database.exists() else database.parent).stat()
    if os.geteuid() == 0:
        return lambda path: os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
    if database.exists() and owner.st_uid != os.geteuid():
        raise StoreError(f"{database} is another user's: restore as that user, or as root")
    return lambda _: None


def _copy(source: Path, target: Path) -> None:
    target.touch(0o600, exist_ok=False)
    shutil.copyfile(source, target)
    with target.open("r+b") as file:
        os.fsync(file.fileno())


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)
