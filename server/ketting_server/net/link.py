"""One socket, from the HTTP request to the close, on websockets' Sans-I/O layer.

There is no task for a connection: bytes come in, and whole messages go straight to its session.
"""

import asyncio
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Protocol, cast

from websockets.exceptions import InvalidMessage, PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from ketting_server import metrics
from ketting_server.limits import Limits
from ketting_server.net import frames
from ketting_server.net.gate import SPARE_SOCKETS, Gate
from ketting_server.net.site import Site, plain
from ketting_server.net.sockets import peer_of

log = logging.getLogger(__name__)

_SLICE_BYTES = 8 * 1024
_CLOSING_SECONDS = 10
_REQUEST_BYTES = 32 * 1024
_BYTES_PER_CHARGE = 4 * 1024  # a large frame takes as long to read as many small ones
_NO_HTTP = plain(HTTPStatus.BAD_REQUEST, "expected a plain HTTP request without a body")
_TEXT, _BINARY, _CONTINUATION = Opcode.TEXT, Opcode.BINARY, Opcode.CONT


class Listener(Protocol):
    """What a link needs of its session."""

    @property
    def greeted(self) -> bool: ...

    def receive(self, data: bytes, text: bool) -> None: ...

    def charge(self) -> None:
        """Count a frame that is no request against the connection's rate."""

    def closed(self) -> None: ...


@dataclass(frozen=True)
class Door:
    """What all links of one listening socket share."""

    loop: asyncio.AbstractEventLoop
    limits: Limits
    gate: Gate
    site: Site
    open_session: Callable[["Link"], Listener]


class Link(asyncio.Protocol):
    __slots__ = (
        *("_door", "_heard", "_parts", "_session", "_timer", "_transport", "_websocket"),
        *("_held", "_request_bytes", "_unparsed", "address", "speaks_text"),
    )

    def __init__(self, door: Door) -> None:
        self.address = ""
        self.speaks_text: bool | None = None  # as in its first message
        self._door = door
        self._websocket = ServerProtocol(max_size=door.limits.frame_bytes)
        self._session: Listener | None = None  # set just while messages can be sent
        self._parts: list[Frame] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._heard = True
        self._held = False
        self._request_bytes = 0
        self._unparsed = 0  # bytes that the parser has of a frame; 0 only between frames

    def send(self, message: frames.Outgoing) -> None:
        if self._session and not self._transport.is_closing():
            self._transport.write(message.text if self.speaks_text else message.binary)

    def close(self, code: CloseCode, reason: str) -> None:
        if self._websocket.state is State.OPEN:
            self._websocket.fail(code, reason)
        self._flush()

    def hold_input(self, hold: bool) -> None:
        self._held = hold
        if not self._transport.is_closing():
            (self._transport.pause_reading if hold else self._transport.resume_reading)()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        door = self._door
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(door.limits.output_bytes)
        self.address = door.gate.address_of(self._peer)
        door.gate.enter(self.address)
        self._after(door.limits.handshake_ms / 1000, self._transport.abort)
        if door.gate.crowding(self.address, door.loop.time(), SPARE_SOCKETS):
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._heard = True
        between_messages = not (self._unparsed or self._parts)
        if between_messages and self._session and (message := frames.lone_message(data)):
            self._session.receive(message, data[0] == frames.TEXT)
        else:
            self._parse(data)

    def _parse(self, data: bytes) -> None:
        if len(data) > _SLICE_BYTES:
            # A flood is then cut off before all of it is parsed.
            for start in range(0, len(data), _SLICE_BYTES):
                self._parse(data[start : start + _SLICE_BYTES])
            # The loop would read megabytes more of this socket before it gave another a turn.
            if not (self._held or self._transport.is_closing()):
                self._transport.pause_reading()
                self._door.loop.call_soon(lambda: self.hold_input(self._held))
            return
        if not self._session:
            self._check_request(data)
        self._unparsed += len(data)
        self._websocket.receive_data(data)
        for event in self._websocket.events_received():
            if not isinstance(event, Frame):
                # Behind a request, only a client that doesn't wait for the answer has sent more.
                self._unparsed = 0 if data.find(b"\r\n\r\n") == len(data) - 4 else sys.maxsize
                self._answer(cast(Request, event))
            elif self._session:
                self._unparsed -= frames.received_bytes(len(event.data))
                self._take(self._session, event)
        self._flush()

    def pause_writing(self) -> None:
        """The reader has fallen too far behind. It can reconnect, and gets a snapshot."""
        log.info("dropped a connection from %s that did not read its messages", self.address)
        metrics.REFUSALS.labels("stalled_reader").inc()
        # Not at once: the transport is in the middle of a write.
        self._door.loop.call_soon(self._transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        self._door.gate.leave(self.address)
        self._end_session()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    @property
    def _peer(self) -> str:
        return peer_of(self._transport)

    def _check_request(self, data: bytes) -> None:
        """Refuse at once what the parser would wait for, or keep a megabyte of."""
        websocket = self._websocket
        if websocket.state is not State.CONNECTING or websocket.eof_sent:
            return
        if not (self._request_bytes or data[:1].isalpha()):  # such as TLS
            websocket.send_response(_NO_HTTP)
        elif self._request_bytes >= _REQUEST_BYTES:
            status = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
            websocket.send_response(plain(status, "the request is too large"))
        self._request_bytes += len(data)

    def _answer(self, request: Request) -> None:
        door, websocket = self._door, self._websocket
        door.gate.leave(self.address)
        self.address = door.gate.address_of(self._peer, request.headers)
        door.gate.enter(self.address)
        if websocket.eof_sent:  # what followed the request was no websocket frame
            return
        if door.site.path_of(request) != "/ws":
            response = door.site.respond(request)
        elif refusal := (
            door.gate.crowding(self.address, door.loop.time())
            or door.gate.foreign_origin(request.headers)
        ):
            response = plain(*refusal)
        else:
            response = websocket.accept(request)
        websocket.send_response(response)
        request.headers.clear()  # the parser keeps the request for as long as it lives
        self._flush()
        if websocket.state is State.OPEN:
            self._session = door.open_session(self)
            self._after(door.limits.hello_ms / 1000, self._expect_greeting)

    def _take(self, session: Listener, frame: Frame) -> None:
        opcode = frame.opcode
        if len(frame.data) >= _BYTES_PER_CHARGE:
            for _ in range(len(frame.data) // _BYTES_PER_CHARGE):
                session.charge()
            if not self._session:
                return
        if frame.fin and (opcode is _BINARY or opcode is _TEXT):
            session.receive(cast(bytes, frame.data), opcode is _TEXT)
            return
        if opcode in (_TEXT, _BINARY, _CONTINUATION):
            parts = self._parts = self._parts or []
            if frame.data or not parts:
                parts.append(frame)
            if frame.fin:
                self._parts = None
                session.receive(b"".join(part.data for part in parts), parts[0].opcode is _TEXT)
                return
        session.charge()

    def _flush(self) -> None:
        for data in self._websocket.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
                continue
            if isinstance(self._websocket.handshake_exc, InvalidMessage):
                self._transport.write(_NO_HTTP.serialize())  # the parser only hangs up
            elif isinstance(self._websocket.parser_exc, PayloadTooBig):
                metrics.REFUSALS.labels("frame_too_large").inc()
            self._end_session()
            self._after(_CLOSING_SECONDS, self._transport.abort)
            # Closing with input unread would reset the connection, and lose our last words.
            if self._transport.can_write_eof():
                self._transport.write_eof()
                self.hold_input(False)
            else:
                self._transport.close()

    def _expect_greeting(self) -> None:
        if self._session and self._session.greeted:
            self._keep_alive()
        else:
            metrics.REFUSALS.labels("no_hello").inc()
            self.close(CloseCode.POLICY_VIOLATION, "no hello in time")

    def _keep_alive(self) -> None:
        if not self._heard:
            metrics.REFUSALS.labels("missed_ping").inc()
            self._transport.abort()
            return
        self._heard = False
        self._after(self._door.limits.ping_ms / 1000, self._keep_alive)
        self._websocket.send_ping(b"")
        self._flush()

    def _after(self, seconds: float, act: Callable[[], None]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._door.loop.call_later(seconds, act)

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            session.closed()
