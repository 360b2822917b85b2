"""Why a server refuses a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto

from ketting.errors import Cause, InvalidInput, KettingError
from ketting.protocol.replies import Error
from ketting.text import printable


class Code(StrEnum):
    """The `code` of an `error`. A later server may send others."""

    BAD_MESSAGE = auto()
    BAD_PROTOCOL = auto()
    HELLO_FIRST = auto()
    BAD_NAME = auto()
    NAME_TAKEN = auto()
    BAD_TOKEN = auto()
    BAD_PASSWORD = auto()
    BANNED = auto()
    BAD_SETTINGS = auto()
    NO_ROOM = auto()
    NO_PLAYER = auto()
    NO_TOURNAMENT = auto()
    NO_LEAGUE = auto()
    NO_GROUP = auto()
    BAD_INVITATION = auto()
    ROOM_FULL = auto()
    ROOM_STARTED = auto()
    TOO_FEW_PLAYERS = auto()
    NOT_HOST = auto()
    NOT_SEATED = auto()
    NOT_PLAYING = auto()
    NOT_ALLOWED = auto()
    STALE_TURN = auto()
    NOT_YOUR_TURN = auto()
    STALE_ROUND = auto()
    BAD_ANSWER = auto()
    NO_ATTEMPTS = auto()
    RATE_LIMITED = auto()
    UNAVAILABLE = auto()


class Refused(KettingError):
    """An `error` reply. Nothing changed, except that after `unavailable` nobody knows yet."""

    def __init__(self, code: str, message: str | Cause, retry_ms: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_ms = retry_ms

    @classmethod
    def of(cls, error: Error) -> "Refused":
        cause = Cause(printable(error.message), error.reason, error.args or {})
        return cls(error.code, cause, error.retry_ms)

    def as_reply(self, room: str | None = None) -> Error:
        _, reason, args, place = self.cause
        details = (place | args or None) if reason else None
        return Error(self.code, str(self), room, self.retry_ms, reason, details)


@contextmanager
def refused_as(code: Code) -> Iterator[None]:
    """Turn an `InvalidInput` into a refusal with the same cause."""
    try:
        yield
    except InvalidInput as error:
        raise Refused(code, error.cause) from None
