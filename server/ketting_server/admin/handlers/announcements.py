"""The operator's word to everybody, such as that the server is about to restart."""

import logging
from time import monotonic

import msgspec

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.codec import as_text, to_msgpack
from ketting.text import printable
from ketting_server.live.broadcast import Broadcast
from ketting_server.live.peers import Topic
from ketting_server.net.frames import Outgoing
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Route, Routes
from ketting_server.sessions.session import Session

log = logging.getLogger(__name__)

_MAX_TEXT = 300
_LATEST_RESTART_MS = 86_400_000
_TEXT_ALONE_MS = 600_000  # how long newcomers get an announcement that has no restart


class AnnouncementHandlers:
    """Keeps the latest announcement, in memory only: the restart that it warns of ends it."""

    def __init__(self, broadcast: Broadcast, sessions: set[Session]) -> None:
        self._broadcast = broadcast
        self._sessions = sessions
        self._latest = wire.Announcement()
        self._made_at = 0.0
        broadcast.listen(Topic.ANNOUNCEMENT, self._show)
        self.routes: Routes = {wire.Announce: Route(self._announce)}

    def tell_newcomer(self, session: Session) -> None:
        text, restart_ms = self._latest.text, self._latest.restart_ms
        age_ms = round(1000 * (monotonic() - self._made_at))
        if restart_ms is not None and age_ms < restart_ms:
            session.send(wire.Announcement(text, restart_ms - age_ms))
        elif restart_ms is None and text and age_ms < _TEXT_ALONE_MS:
            session.send(self._latest)

    def _announce(self, call: Call, request: wire.Announce) -> wire.Ok:
        if len(request.text) > _MAX_TEXT:
            raise Refused(Code.BAD_MESSAGE, f"an announcement has at most {_MAX_TEXT} characters")
        if not 0 <= (request.restart_ms or 0) <= _LATEST_RESTART_MS:
            raise Refused(Code.BAD_MESSAGE, f"restart_ms is from 0 to {_LATEST_RESTART_MS}")
        text = printable(" ".join(request.text.split()))
        encoded = as_text(wire.Announcement(text, request.restart_ms))
        log.info("the operator announced %s", encoded)
        self._broadcast.signal(Topic.ANNOUNCEMENT, encoded)
        return wire.Ok()

    def _show(self, encoded: str) -> None:
        self._latest = msgspec.json.decode(encoded, type=wire.Announcement)
        self._made_at = monotonic()
        message = Outgoing(to_msgpack(self._latest))
        for session in [each for each in self._sessions if each.is_let_in]:
            session.send_encoded(message)
