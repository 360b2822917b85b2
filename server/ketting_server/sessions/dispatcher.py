"""One connection's requests: each is decoded and given to its handler, in its turn."""

import asyncio
import logging
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ketting import protocol as wire
from ketting.protocol import Refused
from ketting.protocol.codec import Malformed, decode_request
from ketting_server import tasks
from ketting_server.access import check_connection
from ketting_server.availability import Availability
from ketting_server.fairness.scheduler import Scheduler
from ketting_server.limits import Limits
from ketting_server.net.websocket import WebSocket
from ketting_server.sessions.call import Call, OpenCalls, Summons, unavailable
from ketting_server.sessions.guesses import Guesses
from ketting_server.sessions.large_frames import LARGE_BYTES, LargeFrames
from ketting_server.sessions.routes import Order, Routes
from ketting_server.sessions.session import Session
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store.damage import Damaged, refusal_for
from ketting_server.store.database import Unavailable
from ketting_server.store.journal import Journal

log = logging.getLogger(__name__)

_TASK_SECONDS = 0.000_3  # roughly what the loop spends on a handler that waits for a thread
_MOST_PENDING = 256  # more than a player has rooms, which may all wait for a dead node


@dataclass(frozen=True, slots=True)
class Shared:
    """What the dispatchers of all connections have in common."""

    routes: Routes
    limits: Limits
    guesses: Guesses
    scheduler: Scheduler
    large_frames: LargeFrames
    availability: Availability
    journal: Journal
    subscriptions: Subscriptions
    open_calls: OpenCalls
    sessions: set[Session]


@dataclass(slots=True, eq=False)
class _Pending:
    """A request that waits for its turn, or whose handler waits for something."""

    call: Call
    request: wire.Request | Refused
    order: Order
    work: asyncio.Future[Any] | None = None


class Dispatcher:
    __slots__ = ("_large", "_pending", "_scheduled", "_session", "_shared", "_socket")

    def __init__(self, shared: Shared, socket: WebSocket) -> None:
        self._shared = shared
        self._socket = socket
        self._session = Session(
            socket, shared.limits, shared.guesses, shared.scheduler, self._summon
        )
        self._pending: list[_Pending] = []  # in the order of their arrival
        self._large: asyncio.Event | None = None  # while a large request is being dealt with
        self._scheduled = False
        shared.sessions.add(self._session)

    @property
    def greeted(self) -> bool:
        return self._session.greeted

    @property
    def is_busy(self) -> bool:
        return bool(self._pending)

    def charge(self) -> None:
        self._session.charge()

    def receive(self, data: bytes, text: bool) -> None:
        if self._socket.speaks_text is None:
            self._socket.speaks_text = text
        if len(data) > LARGE_BYTES:
            self._large = asyncio.Event()
            self._socket.hold_input(True)
            tasks.spawn(self._receive_large(data, text, self._large), self._socket.share)
            return
        try:
            self.accept(decode_request(data, text, self._shared.limits.nesting))
        except Malformed as malformed:
            self.accept(malformed)

    def accept(self, request: wire.Request | Malformed) -> Call:
        shared, session, room = self._shared, self._session, getattr(request, "room", None)
        call = Call(shared.open_calls, shared.subscriptions, session, request.id, room)
        try:
            # A move counts against the rate only if it is refused, so none in turn is throttled.
            if type(request) is not wire.Move and type(request) is not Malformed:
                session.take_request()
        except Refused as refusal:
            self._submit(call, refusal)
        else:
            self._submit(call, request)
        return call

    def drained(self) -> None:
        self._go_on_soon()

    def closed(self) -> None:
        """Clean up. Requests that arrived before the client itself hung up still take effect."""
        session = self._session
        session.is_open, session.summon = False, _stay_away  # which leaves no reference cycle
        for each in self._pending:
            if each.order is Order.READ or (session.was_dropped and not each.work):
                each.call.close()
        self._go_on_soon()
        self._shared.sessions.discard(session)
        for room in list(session.rooms):
            self._shared.subscriptions.remove(session, room)
        while session.on_close:
            session.on_close.pop()(session)

    async def _receive_large(self, data: bytes, text: bool, removed: asyncio.Event) -> None:
        """Decode a large request in a thread, and hold the input until it has been dealt with."""
        frames, session = self._shared.large_frames, self._session
        try:
            async with frames.place(session.address):
                request, seconds = await frames.decode(data, text)
                session.book(seconds)
                call = None if session.was_dropped else self.accept(request)
                while any(each.call is call for each in self._pending):
                    removed.clear()
                    await removed.wait()
        finally:
            self._large = None
            self._socket.hold_input(len(self._pending) >= _MOST_PENDING)

    def _summon(self, room: str) -> None:
        shared, session = self._shared, self._session
        if session.is_open:
            call = Summons(shared.open_calls, shared.subscriptions, session, None, room)
            self._submit(call, wire.Watch(room))

    def _submit(self, call: Call, request: wire.Request | Refused) -> None:
        if not (self._pending or self._socket.is_congested):
            if work := self._start(call, request):
                self._pending.append(pending := _Pending(call, request, self._order_of(request)))
                self._wait_for(pending, work)
        elif not self._shared.availability.holds():
            call.refuse(unavailable())
        else:
            self._pending.append(_Pending(call, request, self._order_of(request)))
            if len(self._pending) == _MOST_PENDING:
                self._socket.hold_input(True)
            self._start_next()

    def _order_of(self, request: wire.Request | Refused) -> Order:
        if isinstance(request, Refused):
            return Order.READ
        order = self._shared.routes[type(request)].order
        # Until `hello` has been answered, a move has to wait for that.
        return Order.SEAT if order is Order.PLAY and not self._session.player.name else order

    def _next(self) -> _Pending | None:
        """The first waiting request that nothing earlier holds up.

        While the client is behind with reading, only play goes on: its replies are short.
        """
        changing: set[str | None] = set()
        seating = False
        for index, each in enumerate(self._pending):
            if each.order is Order.PLAY:
                is_free = each.call.room not in changing
            elif each.order is Order.SEAT:
                is_free = not (seating or each.call.room in changing or self._socket.is_congested)
            else:
                is_free = not (index or self._socket.is_congested)
            if not each.work and (is_free or not each.call.is_open):
                return each
            seating |= each.order is Order.SEAT
            if each.order is not Order.READ:
                changing.add(each.call.room)
        return None

    def _go_on_soon(self) -> None:
        if self._pending and not self._scheduled:
            self._scheduled = True
            self._shared.scheduler.soon(self._socket.share, self._go_on)

    def _go_on(self) -> None:
        self._scheduled = False
        self._start_next()

    def _start_next(self) -> None:
        """Start one request: a burst of them, handled in one go, would hold up every game."""
        if (pending := self._next()) is None:
            return
        if pending.call.is_open and (work := self._start(pending.call, pending.request)):
            self._wait_for(pending, work)
            self._go_on_soon()
        else:
            self._remove(pending)

    def _start(self, call: Call, request: wire.Request | Refused) -> Awaitable[Any] | None:
        """Hand a request to its handler, and return what that still has to do, if anything."""
        shared = self._shared
        try:
            if isinstance(request, Refused):
                raise request
            check_connection(type(request), self._session.access)
            if not shared.availability.holds():
                raise unavailable()
            outcome = shared.routes[type(request)].handle(call, request)
        except Exception as error:  # noqa: BLE001 (one bad request must not end the others)
            self._fail(call, error)
            return None
        if outcome is not None and isinstance(outcome, wire.Reply):
            shared.journal.then(call.reply, outcome)
            return None
        return outcome

    def _wait_for(self, pending: _Pending, work: Awaitable[Any]) -> None:
        if asyncio.iscoroutine(work):
            self._session.book(_TASK_SECONDS)
            work = tasks.start(work, self._socket.share)
        pending.work = asyncio.ensure_future(work)
        pending.work.add_done_callback(partial(self._finish, pending))

    def _finish(self, pending: _Pending, done: asyncio.Future[Any]) -> None:
        if done.cancelled():
            return
        if error := done.exception():
            self._fail(pending.call, error)
        elif reply := done.result():
            self._shared.journal.then(pending.call.reply, reply)
        self._remove(pending)

    def _remove(self, pending: _Pending) -> None:
        self._pending.remove(pending)
        if self._large:
            self._large.set()
        elif len(self._pending) == _MOST_PENDING - 1:
            self._socket.hold_input(False)
        self._go_on_soon()

    def _fail(self, call: Call, error: BaseException) -> None:
        refusal = _refusal_for(error)
        # Their frames hold the error, which would make a reference cycle.
        error.__traceback__ = error.__context__ = error.__cause__ = None
        if self._shared.availability.holds():
            self._shared.journal.then(call.refuse, refusal)
        else:
            call.refuse(refusal)


def _refusal_for(error: BaseException) -> Refused:
    if isinstance(error, Refused):
        return error
    if isinstance(error, Unavailable):
        return unavailable()
    if isinstance(error, Damaged):
        return refusal_for(error)
    log.error("a request failed", exc_info=error)
    return unavailable("the server failed at this request")


def _stay_away(room: str) -> None:
    """Summon a connection that has closed."""
