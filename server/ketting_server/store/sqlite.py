"""SQLite: one file and no set-up."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from ketting_server.store.database import ROWS_PER_BATCH, Database, Row, StoreError

#: On macOS, a plain fsync leaves the data in the drive's cache. Elsewhere this changes nothing.
FULL_FSYNC = "fullfsync = ON"

_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON")
_BUSY_MS = 500
_APPLICATION_ID = int.from_bytes(b"KTNG")  # in the file's header
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Sqlite(Database):
    dialect = {
        "begin_write": "BEGIN IMMEDIATE",
        "begin_read": "BEGIN",
        "serial": "INTEGER PRIMARY KEY",
        "clustered": "WITHOUT ROWID",
        "concat": "group_concat",
        "json_array": "json_array",
        "skip_locked": "",
        "now": "CAST((julianday('now') - julianday('1970-01-01')) * 86400000 AS INTEGER)",
    }
    passing_errors = (sqlite3.OperationalError,)
    shared = False

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path.expanduser().resolve()
        self._reservation: sqlite3.Connection | None = None

    def __str__(self) -> str:
        return str(self.path)

    def another(self) -> Self:
        return type(self)(self.path)

    def reserve(self, alone: bool) -> None:
        if self.path.is_dir():
            raise StoreError(f"{self} is a folder; name a file in it, such as ketting.db")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it holds the ids of private rooms
            if not os.access(self.path, os.W_OK):
                raise StoreError(f"can't write to {self}: permission denied")
            # SQLite's own lock on a side file works on every system, and dies with the process.
            lock = sqlite3.connect(f"{self}.lock", timeout=0.5, check_same_thread=False)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except OSError as error:
            raise StoreError(f"can't write in {self.path.parent}: {error.strerror}") from None
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StoreError(f"another server is already using {self}") from None
            raise StoreError(f"can't write in {self.path.parent}: {error}") from None
        self._reservation = lock

    def take_turns(self) -> None:
        """Do nothing: SQLite has one writer at a time anyway."""

    def format_version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def set_format_version(self, version: int) -> None:
        self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
        self.run(f"PRAGMA user_version = {version}")

    def take_time(self) -> None:
        """Do nothing: SQLite never hurries a transaction."""

    def continue_numbering(self) -> None:
        """Do nothing: SQLite goes on from the highest number by itself."""

    def batches(self, sql: str) -> Iterator[list[Row]]:
        cursor = self._execute(sql, ())
        while rows := cursor.fetchmany(ROWS_PER_BATCH):
            yield rows

    def vacuum(self, tables: Sequence[str]) -> None:
        """Write the whole file anew.

        `secure_delete` won't do: it misses what was deleted without it, and the copies that stay
        behind where a row has moved to another page.
        """
        self.run("VACUUM")

    def check_pages(self) -> None:
        """Read the whole file, and raise `StoreError` if its tables and indexes don't add up."""
        with self.transaction(write=False):
            if (finding := self.value("PRAGMA integrity_check(1)")) != "ok":
                raise StoreError(f"{self} is damaged: {finding.splitlines()[-1]}")

    def empty_log(self) -> bool:
        self.run("PRAGMA busy_timeout = 0")  # no commit can pass while this waits
        try:
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self.run(f"PRAGMA busy_timeout = {_BUSY_MS}")

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Self]:
        try:
            with super().transaction(write):
                yield self
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                raise
            raise StoreError(f"{self} is damaged or no Ketting database: {error}") from None

    def close(self) -> None:
        super().close()
        if self._reservation:
            self._reservation.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=_BUSY_MS / 1000,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=256,
        )
        # The driver's own error for a damaged text would look like an outage.
        connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        try:
            # Before the journal mode, which would change a file that is not ours.
            tables, maker = connection.execute(
                "SELECT (SELECT count(*) FROM sqlite_master), * FROM pragma_application_id"
            ).fetchone()
            if tables and maker != _APPLICATION_ID:
                raise StoreError(f"{self} is another program's database")
            for pragma in (FULL_FSYNC, *_PRAGMAS):
                connection.execute(f"PRAGMA {pragma}")
        except (sqlite3.Error, StoreError):
            connection.close()
            raise
        return connection
