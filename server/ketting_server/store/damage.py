"""Rows that can't be read. Each is named in the log and passed over, and none is deleted."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from ketting.errors import KettingError
from ketting.protocol import Code, Refused
from ketting.text import printable
from ketting_server.store.database import Row

log = logging.getLogger(__name__)

T = TypeVar("T")


class Damaged(KettingError):
    """What is stored of something makes no sense. The message says of what, and why."""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn a failure to make sense of rows into `Damaged`. Run no query here: an outage is none."""
    try:
        yield
    except (Damaged, Refused):
        raise
    except Exception as error:  # a damaged row can fail in any way
        cause = f"{type(error).__name__}: {error}"[:200]
        raise Damaged(printable(f"{what} is damaged: {cause}")) from error


def readable(rows: Iterable[Row], read: Callable[[Row], T]) -> list[T]:
    """What `read` makes of each row, without those for which it raises `Damaged`."""
    found = []
    for row in rows:
        try:
            found.append(read(row))
        except Damaged as damage:
            report(damage)
    return found


def damage_in(batches: Iterable[list[Row]], read: Callable[[Row], object]) -> Iterator[Damaged]:
    for row in chain.from_iterable(batches):
        try:
            read(row)
        except Damaged as damage:
            yield damage


def refusal_for(damage: Damaged) -> Refused:
    report(damage)
    return Refused(Code.NOT_ALLOWED, "what is stored of that is damaged; tell the operator")


def report(damage: Damaged) -> None:
    _log_once(str(damage))


@lru_cache(maxsize=1024)  # a guest who keeps asking must not fill the log
def _log_once(message: str) -> None:
    log.error("%s; it is set aside, and `ketting-server check` lists all such rows", message)
