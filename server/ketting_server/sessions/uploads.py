"""Files that arrive in pieces, one at a time on each connection."""

import base64
from collections import Counter

from ketting.errors import InvalidInput
from ketting.protocol import Code, Refused
from ketting.reasons import Reason
from ketting.spreadsheet import check_file_size
from ketting_server.limits import Limits, within
from ketting_server.rate_limit import too_many
from ketting_server.sessions.session import Session


def decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except ValueError:
        raise Refused(Code.BAD_MESSAGE, "`data` is not base64") from None


class Uploads:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files: dict[Session, bytearray] = {}
        self._bytes_from: Counter[str] = Counter()
        self._bytes = 0

    def add(self, session: Session, offset: int, piece: bytes) -> bytearray:
        """Add a piece, and return the file so far. It counts against the limits until `drop`."""
        if offset == 0:
            self.drop(session)
        if offset != len(self._files.get(session, b"")):
            raise InvalidInput(Reason.PIECE_MISSING())
        check_file_size(offset + len(piece))
        own, limits = self._bytes_from[session.address], self._limits
        if not (
            within(own, limits.upload_bytes_per_address)
            and within(self._bytes, limits.upload_bytes)
        ):
            raise too_many("too many files are being read; try again in a moment")
        if self.drop not in session.on_close:
            session.on_close.append(self.drop)
        self._count(session, len(piece))
        file = self._files.setdefault(session, bytearray())
        file += piece
        return file

    def drop(self, session: Session) -> None:
        self._count(session, -len(self._files.pop(session, b"")))

    def _count(self, session: Session, change: int) -> None:
        self._bytes += change
        self._bytes_from[session.address] += change
        if not self._bytes_from[session.address]:
            del self._bytes_from[session.address]
