"""An open websocket, on websockets' Sans-I/O layer.

There is no task for a connection: bytes come in, and whole messages go straight to its receiver.
"""

import asyncio
from collections.abc import Callable
from typing import Protocol, cast

from websockets.exceptions import PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from ketting_server import metrics
from ketting_server.limits import Limits
from ketting_server.net import frames
from ketting_server.net.admission import Admission
from ketting_server.net.connection import Connection

_SLICE_BYTES = 8 * 1024
_BYTES_PER_CHARGE = 4 * 1024  # a large frame takes as long to read as many small ones
_TEXT, _BINARY, _CONTINUATION = Opcode.TEXT, Opcode.BINARY, Opcode.CONT


class Receiver(Protocol):
    """Whoever gets a websocket's messages."""

    @property
    def greeted(self) -> bool: ...

    def receive(self, data: bytes, text: bool) -> None: ...

    def charge(self) -> None:
        """Count a frame that is no request against the connection's rate."""

    def closed(self) -> None: ...


OpenReceiver = Callable[["WebSocket"], Receiver]


class WebSocket(Connection):
    __slots__ = (
        *("_heard", "_held", "_limits", "_open_receiver", "_parts", "_protocol", "_receiver"),
        *("_unparsed", "speaks_text"),
    )

    def __init__(
        self, admission: Admission, address: str, limits: Limits, open_receiver: OpenReceiver
    ) -> None:
        super().__init__(admission, address)
        self._limits = limits
        self._open_receiver = open_receiver
        self.speaks_text: bool | None = None  # as in its first message
        self._protocol = ServerProtocol(state=State.OPEN, max_size=limits.frame_bytes)
        self._receiver: Receiver | None = None  # set just while messages can be sent
        self._parts: list[Frame] | None = None
        self._unparsed = 0  # bytes that the parser has of a frame; 0 only between frames
        self._heard = True
        self._held = False

    def send(self, message: frames.Outgoing) -> None:
        if self._receiver and not self._transport.is_closing():
            self._transport.write(message.text if self.speaks_text else message.binary)

    def close(self, code: CloseCode, reason: str) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.fail(code, reason)
        self._flush()

    def hold_input(self, hold: bool) -> None:
        self._held = hold
        if not self._transport.is_closing():
            (self._transport.pause_reading if hold else self._transport.resume_reading)()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._receiver = self._open_receiver(self)
        self._after(self._limits.hello_ms / 1000, self._expect_greeting)

    def data_received(self, data: bytes) -> None:
        self._heard = True
        # Not between two reads: the kernel's work there pushes ours out of the processor's caches.
        self._loop.call_soon(self._read, data)
        if len(data) > _SLICE_BYTES and not (self._held or self._transport.is_closing()):
            # The loop would read megabytes more of this socket before it gave another a turn.
            self._transport.pause_reading()
            self._loop.call_soon(lambda: self.hold_input(self._held))

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._end_receiver()

    def _read(self, data: bytes) -> None:
        between_messages = not (self._unparsed or self._parts)
        if between_messages and self._receiver and (message := frames.lone_message(data)):
            self._receiver.receive(message, data[0] == frames.TEXT)
            return
        # In slices, so that a flood is cut off before all of it is parsed.
        for start in range(0, len(data), _SLICE_BYTES):
            self._parse(data[start : start + _SLICE_BYTES])

    def _parse(self, data: bytes) -> None:
        self._unparsed += len(data)
        self._protocol.receive_data(data)
        for frame in cast(list[Frame], self._protocol.events_received()):
            self._unparsed -= frames.received_bytes(len(frame.data))
            if self._receiver:
                self._take(self._receiver, frame)
        self._flush()

    def _take(self, receiver: Receiver, frame: Frame) -> None:
        opcode = frame.opcode
        for _ in range(len(frame.data) // _BYTES_PER_CHARGE):
            receiver.charge()
        if not self._receiver:
            return
        if opcode in (_TEXT, _BINARY, _CONTINUATION):
            parts = self._parts = self._parts or []
            if frame.data or not parts:
                parts.append(frame)
            if frame.fin:
                self._parts = None
                receiver.receive(b"".join(part.data for part in parts), parts[0].opcode is _TEXT)
                return
        receiver.charge()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if data:
                self._write(data)
                continue
            if isinstance(self._protocol.parser_exc, PayloadTooBig):
                metrics.REFUSALS.labels("frame_too_large").inc()
            self._end_receiver()
            self._hang_up()
            self.hold_input(False)

    def _expect_greeting(self) -> None:
        if self._receiver and self._receiver.greeted:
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
        self._after(self._limits.ping_ms / 1000, self._keep_alive)
        self._protocol.send_ping(b"")
        self._flush()

    def _end_receiver(self) -> None:
        receiver, self._receiver = self._receiver, None
        if receiver:
            receiver.closed()
