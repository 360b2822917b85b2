"""Why a server refuses a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto

from ketting.errors import Cause, InvalidInput, KettingError
from ketting.protocol.replies import Error
from ketting.text import printable


class Code(StrEnum):
    """The `code` of an `error`. A later server may send others."""

    BAD_MESSAGE = auto()  # unreadable, an unknown request, a wrong field, or a second `hello`
    BAD_PROTOCOL = auto()  # the server speaks another version
    HELLO_FIRST = auto()  # the request needs a name
    BAD_NAME = auto()  # that can't be a name
    NAME_TAKEN = auto()  # the name is another's or reserved, or looks like such a one
    BAD_TOKEN = auto()  # the token is wrong, or too short
    BAD_PASSWORD = auto()  # the server's password is missing or wrong
    BANNED = auto()  # the operator has shut this name out
    BAD_SETTINGS = auto()  # a room, queue or event that can't be made, or an unreadable file
    NO_ROOM = auto()  # there is no such room
    NO_PLAYER = auto()  # there is no such player
    NO_TOURNAMENT = auto()  # there is no such tournament
    NO_LEAGUE = auto()  # there is no such league
    NO_GROUP = auto()  # there is no such group
    NO_REPORT = auto()  # there is no such report
    BAD_INVITATION = auto()  # it is unknown, replaced or used
    ROOM_FULL = auto()  # there is no place left
    ROOM_STARTED = auto()  # too late, for a tournament or league too
    TOO_FEW_PLAYERS = auto()  # too early, for a tournament or league too
    NOT_HOST = auto()  # only for the host or an organiser
    NOT_SEATED = auto()  # only for those who take part
    NOT_PLAYING = auto()  # the game is not running, or you are out of it
    NOT_ALLOWED = auto()  # not for you, or not now
    STALE_TURN = auto()  # the move is for another turn; checked before `not_your_turn`
    NOT_YOUR_TURN = auto()  # another seat is to move
    STALE_ROUND = auto()  # that round is not open
    BAD_ANSWER = auto()  # the answer is malformed, which costs no attempt
    NO_ATTEMPTS = auto()  # you have used this round's attempts
    RATE_LIMITED = auto()  # past a limit; try again after `retry_ms`
    #: Nothing can be stored now, and it may yet take effect: `join` and resend it.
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
