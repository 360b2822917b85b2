"""An open websocket, on websockets' Sans-I/O layer.

There is no task for a connection: bytes come in, and whole messages go straight to its session.
"""

import asyncio
from typing import Protocol, cast

from websockets.exceptions import PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from ketting_server import metrics
from ketting_server.net import frames
from ketting_server.net.door import Door, Guest

_SLICE_BYTES = 8 * 1024
_BYTES_PER_CHARGE = 4 * 1024  # a large frame takes as long to read as many small ones
_TEXT, _BINARY, _CONTINUATION = Opcode.TEXT, Opcode.BINARY, Opcode.CONT


class Listener(Protocol):
    """What a link needs of its session."""

    @property
    def greeted(self) -> bool: ...

    def receive(self, data: bytes, text: bool) -> None: ...

    def charge(self) -> None:
        """Count a frame that is no request against the connection's rate."""

    def closed(self) -> None: ...


class Link(Guest):
    __slots__ = ("_heard", "_held", "_parts", "_session", "_unparsed", "_websocket", "speaks_text")

    def __init__(self, door: Door, address: str) -> None:
        super().__init__(door, address)
        self.speaks_text: bool | None = None  # as in its first message
        self._websocket = ServerProtocol(state=State.OPEN, max_size=door.limits.frame_bytes)
        self._session: Listener | None = None  # set just while messages can be sent
        self._parts: list[Frame] | None = None
        self._unparsed = 0  # bytes that the parser has of a frame; 0 only between frames
        self._heard = True
        self._held = False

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
        self._transport = cast(asyncio.Transport, transport)
        self._session = self._door.open_session(self)
        self._after(self._door.limits.hello_ms / 1000, self._expect_greeting)

    def data_received(self, data: bytes) -> None:
        self._heard = True
        # Not between two reads: the kernel's work there pushes ours out of the processor's caches.
        self._door.loop.call_soon(self._digest, data)
        if len(data) > _SLICE_BYTES and not (self._held or self._transport.is_closing()):
            # The loop would read megabytes more of this socket before it gave another a turn.
            self._transport.pause_reading()
            self._door.loop.call_soon(lambda: self.hold_input(self._held))

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._end_session()

    def _digest(self, data: bytes) -> None:
        between_messages = not (self._unparsed or self._parts)
        if between_messages and self._session and (message := frames.lone_message(data)):
            self._session.receive(message, data[0] == frames.TEXT)
            return
        # In slices, so that a flood is cut off before all of it is parsed.
        for start in range(0, len(data), _SLICE_BYTES):
            self._parse(data[start : start + _SLICE_BYTES])

    def _parse(self, data: bytes) -> None:
        self._unparsed += len(data)
        self._websocket.receive_data(data)
        for frame in cast(list[Frame], self._websocket.events_received()):
            self._unparsed -= frames.received_bytes(len(frame.data))
            if self._session:
                self._take(self._session, frame)
        self._flush()

    def _take(self, session: Listener, frame: Frame) -> None:
        opcode = frame.opcode
        for _ in range(len(frame.data) // _BYTES_PER_CHARGE):
            session.charge()
        if not self._session:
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
            if data:
                self._write(data)
                continue
            if isinstance(self._websocket.parser_exc, PayloadTooBig):
                metrics.REFUSALS.labels("frame_too_large").inc()
            self._end_session()
            self._hang_up()
            self.hold_input(False)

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

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            session.closed()
