"""One client's connection: who it is, and its requests in order."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting.protocol.codec import Malformed, decode_request, to_msgpack
from ketting_server import metrics
from ketting_server.allowance import Allowance
from ketting_server.net.frames import Outgoing
from ketting_server.net.link import Link
from ketting_server.sessions.call import Call, Summons, unavailable
from ketting_server.sessions.routes import Access, Route
from ketting_server.store.database import Unavailable

if TYPE_CHECKING:
    from ketting_server.node import Node

log = logging.getLogger(__name__)

VISITOR = Player("", bot=False)

_LONGEST_BACKLOG = 64
_WRONG_GUESSES = (Code.NO_ROOM, Code.NO_TOURNAMENT)


class _Waiting(NamedTuple):
    call: Call
    request: wire.Request | Refused


class Session:
    __slots__ = (
        *("_backlog", "_blocked", "_forwarded", "_link", "_pace", "_routes", "pass_on"),
        *("access", "finished", "is_open", "node", "on_close", "player", "rooms", "seats"),
    )

    def __init__(self, node: "Node", routes: Mapping[type, Route], link: Link) -> None:
        self.node = node
        self.player = VISITOR
        self.access = {Access.ANYONE}
        self.is_open = True
        self.rooms: dict[str, str] = {}  # the rooms that it is in, and under which name
        self.finished: list[str] = []  # those of them that are over, oldest first
        self.seats: list[str] = []  # `welcome.rooms`
        self.on_close: list[Callable[[Session], None]] = []
        self.pass_on = link.send
        self._link = link
        self._routes = routes
        self._backlog: list[_Waiting] = []
        self._blocked = False  # it waits for the database, another node or its next turn
        self._forwarded = 0  # moves on their way to another node
        self._pace = Allowance(node.limits.requests_per_second, 1, node.limits.request_burst)
        node.sessions.add(self)

    @property
    def address(self) -> str:
        return self._link.address

    @property
    def greeted(self) -> bool:
        return Access.VISITOR in self.access

    def receive(self, data: bytes, text: bool) -> None:
        if self._link.speaks_text is None:
            self._link.speaks_text = text
        request: wire.Request | Refused
        try:
            request = decode_request(data, text, self.node.limits.nesting)
        except Malformed as malformed:
            call, request = Call(self, malformed.id, malformed.room), malformed
        else:
            call = Call(self, request.id, getattr(request, "room", None))
            # A move counts against the rate only if it is refused, so none in turn is throttled.
            if type(request) is not wire.Move:
                request = self._paced(request)
        self._submit(call, request)

    def summon(self, room: str) -> None:
        """Bring the connection into a room where the server has given its player a seat."""
        if self.is_open:
            self._submit(Summons(self, None, room), wire.Watch(room))

    def send(self, message: wire.Message) -> None:
        self.pass_on(Outgoing(to_msgpack(message)))

    def charge(self) -> None:
        now = self.node.loop.time()
        self._pace.spend(None, now)
        if self._pace.is_flooded(None, now) and self.is_open:
            log.info("dropped a connection from %s that kept flooding", self.address)
            metrics.REFUSALS.labels("flood").inc()
            self.close(CloseCode.POLICY_VIOLATION, "too many requests")

    def check_guesses(self) -> None:
        self.node.guesses.check(
            self.address, self.node.loop.time(), "unknown ids from your address"
        )

    def judge_refusal(self, refusal: Refused, call: Call) -> Refused:
        """Count an error against the limits, and return the error to send."""
        if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
            self.node.loop.call_soon(self.charge)
        if refusal.code in (*_WRONG_GUESSES, Code.NOT_SEATED) and call.room not in self.rooms:
            try:
                self.check_guesses()  # past the limit, a right guess looks like a wrong one
            except Refused as limited:
                self.node.loop.call_soon(self.charge)
                return limited
            if refusal.code in _WRONG_GUESSES:
                self.node.guesses.spend(self.address, self.node.loop.time())
        return refusal

    def close(self, code: CloseCode, reason: str) -> None:
        for waiting in self._backlog:
            self.node.open_calls.discard(waiting.call)
        self._backlog.clear()
        self._link.close(code, reason)

    def closed(self) -> None:
        """Requests that arrived before the client hung up still take effect."""
        self.is_open = False
        self.node.sessions.discard(self)
        for room in list(self.rooms):
            self.node.audiences.dismiss(self, room)
        while self.on_close:
            self.on_close.pop()(self)

    def _paced(self, request: wire.Request) -> wire.Request | Refused:
        try:
            self._pace.check(None, self.node.loop.time(), "requests")
        except Refused as refusal:
            return refusal
        finally:
            self.charge()
        return request

    def _submit(self, call: Call, request: wire.Request | Refused) -> None:
        if not self._backlog and self._may_start(request):
            self._start(call, request)
        elif not self.node.available:
            call.refuse(unavailable())
        else:
            self._backlog.append(_Waiting(call, request))
            if len(self._backlog) == _LONGEST_BACKLOG:
                self._link.hold_input(True)

    def _may_start(self, request: wire.Request | Refused) -> bool:
        # Moves don't wait for each other: a dead node must not hold up games on the others.
        return not self._blocked and (not self._forwarded or type(request) is wire.Move)

    def _start(self, call: Call, request: wire.Request | Refused) -> None:
        try:
            if isinstance(request, Refused):
                raise request
            access, handle = self._routes[type(request)]
            if access not in self.access:
                raise _denied(access)
            if not self.node.available:
                raise unavailable()
            outcome = handle(call, request)
        except Exception as error:  # noqa: BLE001 (one bad request must not end the others)
            self._fail(call, error)
            return
        if outcome is None:
            if type(request) is not wire.Move:
                # A burst of answers or snapshots, handled in one go, would hold up every game.
                self._blocked = True
                self.node.loop.call_soon(self._go_on)
        elif isinstance(outcome, wire.Reply):
            self.node.journal.then(call.reply, outcome)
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
            self.node.journal.then(call.reply, reply)
        self._go_on(forwarded)

    def _go_on(self, forwarded: bool = False) -> None:
        if forwarded:
            self._forwarded -= 1
        else:
            self._blocked = False
        while self._backlog and self._may_start(self._backlog[0].request):
            waiting = self._backlog.pop(0)
            if len(self._backlog) == _LONGEST_BACKLOG - 1:
                self._link.hold_input(False)
            if waiting.call in self.node.open_calls:
                self._start(*waiting)

    def _fail(self, call: Call, error: BaseException) -> None:
        if isinstance(error, Unavailable):
            error = unavailable()
        elif not isinstance(error, Refused):
            log.error("a request failed", exc_info=error)
            error = unavailable("the server failed at this request")
        assert isinstance(error, Refused)
        if self.node.available:
            self.node.journal.then(call.refuse, error)
        else:
            call.refuse(error)


def _denied(needed: Access) -> Refused:
    if needed is Access.OPERATOR:
        return Refused(Code.NOT_ALLOWED, "that is for the operator: send `operate` first")
    return Refused(Code.HELLO_FIRST, "say `hello` with your name first")
