"""What a socket has from its first byte to its last, whether it speaks HTTP or websocket."""

import asyncio
import logging
from collections.abc import Callable

from ketting_server import metrics
from ketting_server.net.admission import Admission

log = logging.getLogger(__name__)

CLOSING_SECONDS = 10


class CountedSocket(asyncio.Protocol):
    """A socket that is counted against the limits of its `address`. It has one timer at most."""

    __slots__ = ("_admission", "_loop", "_timer", "_transport", "address")

    _transport: asyncio.Transport

    def __init__(self, admission: Admission, address: str = "") -> None:
        self.address = address
        self._admission = admission
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None

    def connection_lost(self, exc: Exception | None) -> None:
        self._admission.leave(self.address)
        self._stop_timer()

    def _drop_stalled_reader(self) -> None:
        """Drop a client that doesn't read. It can reconnect, and gets a snapshot."""
        log.info("dropped a connection from %s that did not read its messages", self.address)
        metrics.REFUSALS.labels("stalled_reader").inc()
        self._transport.abort()

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def _hang_up(self) -> None:
        if self._transport.is_closing():
            return
        self._after(CLOSING_SECONDS, self._transport.abort)
        # Closing with input unread would reset the connection, and lose what we last wrote.
        if self._transport.can_write_eof():
            self._transport.write_eof()
        else:
            self._transport.close()

    def _after(self, seconds: float, act: Callable[[], None]) -> None:
        self._stop_timer()
        self._timer = self._loop.call_later(seconds, act)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
