"""What the queries need from a database, whichever it is."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, ClassVar, Self, TypeVar

from ketting.errors import KettingError

Row = tuple[Any, ...]
T = TypeVar("T")

#: SQL, which takes what `holding` gives.
HOLDS = "LIKE ? ESCAPE '!'"

ROWS_PER_BATCH = 512  # a row may hold a piece of a file, or a replay
_ROWS_PER_INSERT = 128


class StoreError(KettingError):
    """A database that the server can't start on."""


class Unavailable(KettingError):
    """The database can't be used now: full, locked or away. It may pass."""


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Database(ABC):
    """One connection, for one thread at a time. Queries write `?` for a parameter."""

    #: The few words of SQL that differ, filled in where a query has `{name}`.
    dialect: ClassVar[dict[str, str]]
    #: The driver's errors that say nothing against the query.
    passing_errors: ClassVar[tuple[type[Exception], ...]]
    #: Whether other processes may write to it too.
    shared: ClassVar[bool]

    def __init__(self) -> None:
        self._connection: Any = None

    @abstractmethod
    def another(self) -> Self:
        """A second connection to the same database."""

    @abstractmethod
    def reserve(self, alone: bool) -> None:
        """Keep out other servers, except other nodes if not `alone`; raises `StoreError`."""

    @abstractmethod
    def take_turns(self) -> None:
        """Wait for every other transaction that has called this, and keep them waiting in turn.

        It is one lock, since a commit has many changes and nodes would take several in any order.
        """

    @abstractmethod
    def format_version(self) -> int: ...

    @abstractmethod
    def set_format_version(self, version: int) -> None: ...

    @abstractmethod
    def take_time(self) -> None:
        """Let this transaction pause for as long as it needs."""

    @abstractmethod
    def continue_numbering(self) -> None:
        """Give new rooms numbers above those that were copied in."""

    @abstractmethod
    def batches(self, sql: str) -> Iterator[list[Row]]:
        """A query's rows, without holding them all in memory."""

    @abstractmethod
    def vacuum(self, tables: Sequence[str]) -> None:
        """Get rid of the rows that were deleted from these tables. Outside a transaction."""

    @abstractmethod
    def empty_log(self) -> bool:
        """Get rid of the log of earlier commits. Returns false if a reader still needs it."""

    @abstractmethod
    def _connect(self) -> Any: ...

    def _translate(self, sql: str) -> str:
        return sql.format_map(self.dialect)

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Connect if need be. Outside a transaction, each statement is a commit of its own."""
        try:
            self._connection = self._connection or self._connect()
            yield
        except self.passing_errors as error:
            self.disconnect()
            raise Unavailable(str(error).strip().partition("\n")[0]) from error

    @contextmanager
    def transaction(self, write: bool) -> Iterator[Self]:
        with self.connected():
            self.run("{begin_write}" if write else "{begin_read}")
            try:
                yield self
            except BaseException:
                with suppress(*self.passing_errors):  # which must not hide the first error
                    self.run("ROLLBACK")
                raise
            self.run("COMMIT")

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Undo just this part of the transaction if it fails."""
        self.run("SAVEPOINT part")
        try:
            yield
        except self.passing_errors:
            raise
        except Exception:
            self.run("ROLLBACK TO part")
            raise
        self.run("RELEASE part")

    def run(self, sql: str, *values: object) -> int:
        """Run a statement, and return how many rows it changed."""
        return int(self._execute(sql, values).rowcount)

    def rows(self, sql: str, *values: object) -> list[Row]:
        return list(self._execute(sql, values).fetchall())

    def row(self, sql: str, *values: object) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def value(self, sql: str, *values: object) -> Any:
        return row[0] if (row := self.row(sql, *values)) else None

    def columns(self, table: str) -> list[str]:
        found = self._execute(f"SELECT * FROM {table} LIMIT 0", ())
        return [column[0] for column in found.description]

    def insert(self, into: str, rows: Sequence[Row], unless_there: bool = False) -> None:
        # Not `executemany`: that lets go of the GIL, and has to win it back, for every row.
        for start in range(0, len(rows), _ROWS_PER_INSERT):
            part = rows[start : start + _ROWS_PER_INSERT]
            sql = _insert(into, len(part[0]), len(part), unless_there)
            self._execute(sql, list(chain.from_iterable(part)))

    def disconnect(self) -> None:
        if self._connection is not None:
            with suppress(*self.passing_errors):
                self._connection.close()
            self._connection = None

    def close(self) -> None:
        self.disconnect()

    def _execute(self, sql: str, values: Sequence[object]) -> Any:
        return self._connection.execute(self._translate(sql), values)


def marks(count: int) -> str:
    """Parameters for a list in SQL.

    >>> marks(3)
    '(?,?,?)'
    """
    return f"({','.join('?' * count)})"


def holding(text: str) -> str:
    """The pattern for all that have this text in them.

    >>> holding("100%")
    '%100!%%'
    """
    escaped = text.replace("!", "!!").replace("%", "!%").replace("_", "!_")
    return f"%{escaped}%"


def as_one_text(number: str, json: str) -> str:
    """SQL for many numbered JSON values as one, which is far quicker than a row for each."""
    return f"{{concat}}('[' || {number} || ',' || {json} || ']', ',')"


def in_order(decode: Callable[[str], list[tuple[int, T]]], text: str | None) -> list[T]:
    """The values in the outcome of `as_one_text`, by their numbers."""
    return [value for _, value in sorted(decode(f"[{text or ''}]"), key=itemgetter(0))]


@lru_cache(maxsize=512)
def _insert(into: str, width: int, height: int, unless_there: bool) -> str:
    conflict = " ON CONFLICT DO NOTHING" if unless_there else ""
    return f"INSERT INTO {into} VALUES {','.join([marks(width)] * height)}{conflict}"
