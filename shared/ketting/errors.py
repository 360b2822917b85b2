"""The root of Ketting's errors. Every message is one line that tells a person the cause.

KettingError
├── InvalidInput              a board, position, table, word or name that breaks the rules
├── chain.NotPlaying          a step in a finished game, or by a seat that is out
└── protocol.Refused          a server's `error` reply
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Cause(NamedTuple):
    """What went wrong: in English, and for some causes as a key of `reasons` with its details."""

    text: str
    reason: str | None = None
    args: dict[str, str | int] = {}
    place: dict[str, str | int] = {}  # in a file, such as its line and column

    def __str__(self) -> str:
        place = ", ".join(f"{unit} {number}" for unit, number in self.place.items())
        return f"{place}: {self.text}" if place else self.text


class KettingError(Exception):
    """Something that a user can put right."""

    @property
    def cause(self) -> Cause:
        return next((each for each in self.args if isinstance(each, Cause)), Cause(str(self)))


class InvalidInput(KettingError, ValueError):
    """A value or a file's content that breaks the rules or a stated limit."""


@contextmanager
def located(**place: str | int) -> Iterator[None]:
    """Add to an `InvalidInput` where it was found, such as `line=3`."""
    try:
        yield
    except InvalidInput as error:
        cause = error.cause
        raise InvalidInput(cause._replace(place=place | cause.place)) from None
