"""One connection's requests: each is decoded and given to its handler, in order."""

import asyncio
import logging
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ketting import protocol as wire
from ketting.protocol import Code, Refused
from ketting.protocol.codec import Malformed, decode_request
from ketting_server.availability import Availability
from ketting_server.limits import Limits
from ketting_server.net.websocket import WebSocket
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.call import Call, OpenCalls, Summons, unavailable
from ketting_server.sessions.routes import Routes
from ketting_server.sessions.session import Access, Session
from ketting_server.sessions.subscriptions import Subscriptions
from ketting_server.store.database import Unavailable
from ketting_server.store.journal import Journal

log = logging.getLogger(__name__)

_LONGEST_BACKLOG = 64


@dataclass(frozen=True, slots=True)
class Shared:
    """What the dispatchers of all connections have in common."""

    routes: Routes
    limits: Limits
    guesses: RateLimit
    availability: Availability
    journal: Journal
    subscriptions: Subscriptions
    open_calls: OpenCalls
    sessions: set[Session]


class _Waiting(NamedTuple):
    call: Call
    request: wire.Request | Refused


class Dispatcher:
    __slots__ = ("_backlog", "_blocked", "_forwarded", "_session", "_shared", "_socket")

    def __init__(self, shared: Shared, socket: WebSocket) -> None:
        self._shared = shared
        self._socket = socket
        self._session = Session(socket, shared.limits, shared.guesses, self._summon)
        self._backlog: list[_Waiting] = []
        self._blocked = False  # it waits for the database, another node or its next turn
        self._forwarded = 0  # moves on their way to another node
        shared.sessions.add(self._session)

    @property
    def greeted(self) -> bool:
        return self._session.greeted

    def charge(self) -> None:
        self._session.charge()

    def receive(self, data: bytes, text: bool) -> None:
        shared, session = self._shared, self._session
        if self._socket.speaks_text is None:
            self._socket.speaks_text = text
        request: wire.Request | Refused
        try:
            request = decode_request(data, text, shared.limits.nesting)
            id_, room = request.id, getattr(request, "room", None)
            # A move counts against the rate only if it is refused, so none in turn is throttled.
            if type(request) is not wire.Move:
                session.take_request()
        except Malformed as malformed:
            request, id_, room = malformed, malformed.id, malformed.room
        except Refused as refusal:
            request = refusal
        self._submit(Call(shared.open_calls, shared.subscriptions, session, id_, room), request)

    def closed(self) -> None:
        """Requests that arrived before the client itself hung up still take effect."""
        session = self._session
        session.is_open = False
        while session.was_dropped and self._backlog:
            self._backlog.pop().call.close()
        self._shared.sessions.discard(session)
        for room in list(session.rooms):
            self._shared.subscriptions.remove(session, room)
        while session.on_close:
            session.on_close.pop()(session)

    def _summon(self, room: str) -> None:
        shared, session = self._shared, self._session
        if session.is_open:
            call = Summons(shared.open_calls, shared.subscriptions, session, None, room)
            self._submit(call, wire.Watch(room))

    def _submit(self, call: Call, request: wire.Request | Refused) -> None:
        if not self._backlog and self._may_start(request):
            self._start(call, request)
        elif not self._shared.availability.holds():
            call.refuse(unavailable())
        else:
            self._backlog.append(_Waiting(call, request))
            if len(self._backlog) == _LONGEST_BACKLOG:
                self._socket.hold_input(True)

    def _may_start(self, request: wire.Request | Refused) -> bool:
        # Moves don't wait for each other: a dead node must not hold up games on the others.
        return not self._blocked and (not self._forwarded or type(request) is wire.Move)

    def _start(self, call: Call, request: wire.Request | Refused) -> None:
        shared = self._shared
        try:
            if isinstance(request, Refused):
                raise request
            access, handle = shared.routes[type(request)]
            if access not in self._session.access:
                raise _denied(access)
            if not shared.availability.holds():
                raise unavailable()
            outcome = handle(call, request)
        except Exception as error:  # noqa: BLE001 (one bad request must not end the others)
            self._fail(call, error)
            return
        if outcome is None:
            if type(request) is not wire.Move:
                # A burst of answers or snapshots, handled in one go, would hold up every game.
                self._blocked = True
                asyncio.get_running_loop().call_soon(self._go_on)
        elif isinstance(outcome, wire.Reply):
            shared.journal.then(call.reply, outcome)
        else:
            self._await(call, outcome, type(request) is wire.Move and asyncio.isfuture(outcome))

    def _await(self, call: Call, outcome: Awaitable[wire.Reply | None], forwarded: bool) -> None:
        self._forwarded += forwarded
        self._blocked = not forwarded
        asyncio.ensure_future(outcome).add_done_callback(partial(self._finish, call, forwarded))

    def _finish(self, call: Call, forwarded: bool, done: asyncio.Future[Any]) -> None:
        if done.cancelled():
            return
        if error := done.exception():
            self._fail(call, error)
        elif reply := done.result():
            self._shared.journal.then(call.reply, reply)
        self._go_on(forwarded)

    def _go_on(self, forwarded: bool = False) -> None:
        if forwarded:
            self._forwarded -= 1
        else:
            self._blocked = False
        while self._backlog and self._may_start(self._backlog[0].request):
            waiting = self._backlog.pop(0)
            if len(self._backlog) == _LONGEST_BACKLOG - 1:
                self._socket.hold_input(False)
            if waiting.call.is_open:
                self._start(*waiting)

    def _fail(self, call: Call, error: BaseException) -> None:
        if isinstance(error, Unavailable):
            error = unavailable()
        elif not isinstance(error, Refused):
            log.error("a request failed", exc_info=error)
            error = unavailable("the server failed at this request")
        assert isinstance(error, Refused)
        if self._shared.availability.holds():
            self._shared.journal.then(call.refuse, error)
        else:
            call.refuse(error)


def _denied(needed: Access) -> Refused:
    if needed is Access.OPERATOR:
        return Refused(Code.NOT_ALLOWED, "that is for the operator: send `operate` first")
    return Refused(Code.HELLO_FIRST, "say `hello` with your name first")
