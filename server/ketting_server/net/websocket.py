"""An open websocket, on websockets' Sans-I/O layer.

There is no task for a connection. Its bytes wait for the scheduler, and each of its steps parses
a few of them or hands one message to the receiver. While any wait, the socket is not read.
Only a move or an answer is recognised as it arrives, so that it need not wait with its address's
other requests.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Protocol, cast

from websockets.exceptions import PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from ketting.protocol import Move
from ketting.protocol.codec import is_answer, plain_move
from ketting_server import metrics
from ketting_server.fairness.scheduler import Scheduler
from ketting_server.fairness.share import Share, for_moves
from ketting_server.limits import Limits
from ketting_server.net import frames
from ketting_server.net.admission import Admission
from ketting_server.net.connection import CountedSocket

_SLICE_BYTES = 1024
_BYTES_PER_CHARGE = 4 * 1024  # a large frame takes as long to read as many small ones
_LEAST_LAG_MS = 10
_TEXT, _BINARY, _CONTINUATION = Opcode.TEXT, Opcode.BINARY, Opcode.CONT


class Receiver(Protocol):
    """Whoever gets a websocket's messages."""

    @property
    def greeted(self) -> bool: ...

    @property
    def is_busy(self) -> bool:
        """Whether a request still waits for its reply."""

    def receive(self, data: bytes, text: bool) -> None: ...

    def accept(self, request: Move) -> object: ...

    def charge(self) -> None:
        """Count a frame that is no request against the connection's rate."""

    def drained(self) -> None:
        """Hear that the websocket is no longer congested."""

    def closed(self) -> None: ...


OpenReceiver = Callable[["WebSocket"], Receiver]


def discard(protocol: ServerProtocol) -> None:
    """Let go of its parser and its errors' frames, each of which refers back to it."""
    protocol.parser.close()
    for error in filter(None, (protocol.parser_exc, protocol.handshake_exc)):
        error.__traceback__ = error.__context__ = error.__cause__ = None


def _is_lone_answer(data: bytes) -> bool:
    """Whether these bytes are an answer that one step can deal with."""
    is_short = len(data) <= _SLICE_BYTES
    message = is_short and (frames.lone_message(data) or frames.lone_longer_message(data))
    return is_answer(message, data[0] == frames.TEXT) if message else False


class WebSocket(CountedSocket):
    __slots__ = (
        *("_frames", "_heard", "_held", "_input", "_limits", "_lost", "_open_receiver", "_parts"),
        *("_paused", "_parser", "_receiver", "_scheduled", "_scheduler", "_unparsed", "_unsent"),
        *("_move_share", "_pinged_at", "is_congested", "round_trip_ms", "share", "speaks_text"),
    )

    def __init__(
        self,
        admission: Admission,
        address: str,
        limits: Limits,
        scheduler: Scheduler,
        open_receiver: OpenReceiver,
    ) -> None:
        super().__init__(admission, address)
        self.share: Share = address, ""
        self.speaks_text: bool | None = None  # as in its first message
        self.is_congested = False  # whether the client is behind with reading
        self.round_trip_ms = 0  # of the last ping; 0 if it is too short to matter
        self._move_share: Share | None = None  # once it has a name
        self._pinged_at: float | None = None
        self._limits = limits
        self._scheduler = scheduler
        self._open_receiver = open_receiver
        self._parser: ServerProtocol | None = None
        self._receiver: Receiver | None = None  # set just while messages can be sent
        self._input = b""
        self._unparsed = 0  # bytes that the parser has of a frame; 0 only between frames
        self._frames: list[Frame] | None = None  # parsed but not yet taken, the last first
        self._parts: list[Frame] | None = None  # of a message that is not yet whole
        self._unsent = 0  # bytes, at the last ping
        self._heard = True
        self._scheduled = self._held = self._paused = self._lost = False

    @property
    def _protocol(self) -> ServerProtocol:
        """It is only kept while it has work or a state, as it is a seventh of a connection."""
        if self._parser is None:
            self._parser = ServerProtocol(state=State.OPEN, max_size=self._limits.frame_bytes)
        return self._parser

    def set_name(self, name: str) -> None:
        self.share = self.address, name
        self._move_share = for_moves(self.share)

    def send(self, message: frames.Outgoing) -> None:
        transport = self._transport
        if self._receiver and not transport.is_closing():
            transport.write(message.text if self.speaks_text else message.binary)
            if self.is_congested and transport.get_write_buffer_size() > self._limits.output_bytes:
                self._drop_stalled_reader()

    def close(self, code: CloseCode, reason: str) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.fail(code, reason)
        self._flush()

    def ping(self) -> None:
        if self._protocol.state is State.OPEN:
            self._pinged_at = self._loop.time()
            self._protocol.send_ping(b"")
            self._flush()

    def hold_input(self, hold: bool) -> None:
        self._held = hold
        self._go_on()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # Congested long before it is dropped, so that there is room for one more large reply.
        self._transport.set_write_buffer_limits(self._limits.output_bytes // 8)
        self._receiver = self._open_receiver(self)
        self._after(self._limits.hello_ms / 1000, self._expect_greeting)

    def data_received(self, data: bytes) -> None:
        self._heard = True
        is_idle = not (self._scheduled or self._held or self._unparsed or self._parts)
        message = is_idle and frames.lone_message(data)
        if self._move_share and message and (move := plain_move(message, data[0] == frames.TEXT)):
            self._scheduled = True
            self._scheduler.soon(self._move_share, partial(self._play, move))
            return
        if self._input or len(data) > _SLICE_BYTES:
            self._pause(True)
        self._input += data
        if not self._scheduled:
            self._scheduled = True
            share = self._move_share if is_idle and _is_lone_answer(data) else None
            self._scheduler.soon(share or self.share, self._step)

    def pause_writing(self) -> None:
        self.is_congested = True

    def resume_writing(self) -> None:
        self.is_congested, self._heard = False, True
        if self._receiver:
            self._receiver.drained()

    def connection_lost(self, exc: Exception | None) -> None:
        """Note the loss. What has arrived still takes effect, and until then the socket counts."""
        self._stop_timer()
        self.resume_writing()
        self._lost = True
        self._go_on()

    def _play(self, move: Move) -> None:
        self._scheduled = False
        if self._receiver:
            self._receiver.accept(move)
        if self._input or self._lost:
            self._go_on()

    def _step(self) -> None:
        self._scheduled = False
        if self._held:
            return
        if self._frames:
            self._take(self._frames.pop())
        else:
            data, self._input = self._input[:_SLICE_BYTES], self._input[_SLICE_BYTES:]
            self._parse(data)
        self._go_on()

    def _go_on(self) -> None:
        if self._held or self._scheduled:
            return
        if self._frames or self._input:
            self._scheduled = True
            self._scheduler.soon(self.share, self._step)
        elif self._lost:
            self._lost = False
            super().connection_lost(None)
            self._end_receiver()
            discard(self._protocol)
        else:
            self._pause(False)
            is_between_messages = not (self._unparsed or self._parts)
            if self._parser and self._parser.state is State.OPEN and is_between_messages:
                discard(self._parser)
                self._parser = None

    def _pause(self, paused: bool) -> None:
        if paused != self._paused and not self._transport.is_closing():
            self._paused = paused
            (self._transport.pause_reading if paused else self._transport.resume_reading)()

    def _parse(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        parsed = cast(list[Frame], self._protocol.events_received())
        self._unparsed += len(data) - sum(frames.received_bytes(len(each.data)) for each in parsed)
        self._frames = parsed[::-1]
        if parsed:
            self._take(self._frames.pop())
        else:
            self._flush()

    def _take(self, frame: Frame) -> None:
        if receiver := self._receiver:
            for _ in range(len(frame.data) // _BYTES_PER_CHARGE):
                receiver.charge()
        if receiver := self._receiver:
            if parts := self._completed_by(frame):
                message = b"".join(part.data for part in parts)
                self._deliver(receiver, message, parts[0].opcode is _TEXT)
            elif frame.opcode is Opcode.PONG and self._pinged_at is not None:
                took_ms, self._pinged_at = round(1000 * (self._loop.time() - self._pinged_at)), None
                self.round_trip_ms = took_ms if took_ms >= _LEAST_LAG_MS else 0
            else:
                receiver.charge()
        if not self._frames:  # not sooner: a close frame must not overtake the requests before it
            self._flush()

    def _deliver(self, receiver: Receiver, message: bytes, text: bool) -> None:
        try:
            if text:
                message.decode()
        except UnicodeDecodeError:
            self.close(CloseCode.INVALID_DATA, "a text frame has to be UTF-8")
        else:
            receiver.receive(message, text)

    def _completed_by(self, frame: Frame) -> list[Frame] | None:
        """The frames of the message that this one ends, if it ends one."""
        if frame.opcode not in (_TEXT, _BINARY, _CONTINUATION):
            return None
        parts = self._parts or []
        if frame.data or not parts:
            parts.append(frame)
        self._parts = None if frame.fin else parts
        return parts if frame.fin else None

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            if data:
                self._write(data)
                continue
            if isinstance(self._protocol.parser_exc, PayloadTooBig):
                metrics.REFUSALS.labels("frame_too_large").inc()
            self._input, self._frames = b"", None
            self._end_receiver()
            self._hang_up()
            self.hold_input(False)

    def _expect_greeting(self) -> None:
        if self._receiver and self._receiver.greeted:
            self._keep_alive()
        elif self._receiver and (self._scheduled or self._receiver.is_busy):
            # It may be the server that is late, as when a whole hall reconnects.
            self._after(self._limits.hello_ms / 1000, self._expect_greeting)
        else:
            metrics.REFUSALS.labels("no_hello").inc()
            self.close(CloseCode.POLICY_VIOLATION, "no hello in time")

    def _keep_alive(self) -> None:
        # While the server doesn't read, or the ping is behind other output, no pong can come.
        unsent, before = self._transport.get_write_buffer_size(), self._unsent
        if not (self._heard or unsent < before or (self._paused and not self.is_congested)):
            if self.is_congested:
                self._drop_stalled_reader()
            else:
                metrics.REFUSALS.labels("missed_ping").inc()
                self._transport.abort()
            return
        self._heard, self._unsent = False, unsent
        self._after(self._limits.ping_ms / 1000, self._keep_alive)
        self.ping()

    def _end_receiver(self) -> None:
        receiver, self._receiver = self._receiver, None
        if receiver:
            receiver.closed()
