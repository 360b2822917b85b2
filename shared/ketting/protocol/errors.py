"""Why a server refuses a request."""

from enum import StrEnum, auto

from ketting.errors import KettingError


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

    def __init__(self, code: str, message: str, retry_ms: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.retry_ms = retry_ms
