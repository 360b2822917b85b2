"""One client's connection: who it is, where it is, and how much it may still ask."""

import asyncio
import itertools
import logging
from collections.abc import Callable
from functools import partial

from websockets.frames import CloseCode

from ketting import protocol as wire
from ketting.protocol import Code, Player, Refused
from ketting.protocol.codec import to_msgpack
from ketting_server import metrics
from ketting_server.access import Access, Asker
from ketting_server.fairness.scheduler import Scheduler, Step
from ketting_server.limits import Limits
from ketting_server.net.frames import Outgoing
from ketting_server.net.websocket import WebSocket
from ketting_server.rate_limit import RateLimit
from ketting_server.sessions.guesses import Guesses
from ketting_server.sessions.screening import send_screened

log = logging.getLogger(__name__)

VISITOR = Player("", bot=False)

_WRONG_GUESSES = (
    Code.NO_ROOM,
    Code.NO_TOURNAMENT,
    Code.NO_LEAGUE,
    Code.NO_GROUP,
    Code.BAD_INVITATION,
)

_numbers = itertools.count()


class Session:
    __slots__ = (
        *("_guesses", "_loop", "_number", "_pace", "_scheduler", "_socket", "access", "finished"),
        *("is_open", "on_close", "player", "rooms", "seats", "send_encoded", "summon"),
        *("blocked", "shows", "shows_for", "was_dropped"),
    )

    def __init__(
        self,
        socket: WebSocket,
        limits: Limits,
        guesses: Guesses,
        scheduler: Scheduler,
        summon: Callable[[str], None],
    ) -> None:
        self.player = VISITOR
        self.access = {Access.ANYONE}
        self.is_open = True
        self.was_dropped = False  # closed by the server, and not by its client
        self.rooms: dict[str, str] = {}  # the rooms that it is in, and under which name
        self.finished: list[str] = []  # those of them that are over, oldest first
        self.seats: list[str] = []  # `welcome.rooms`
        self.shows: str | None = None  # the room that it has a projector's link to
        self.shows_for: str | None = None  # that room's group
        self.on_close: list[Callable[[Session], None]] = []
        self.blocked: frozenset[str] = frozenset()
        self.send_encoded: Callable[[Outgoing], None] = socket.send
        #: Brings the connection into a room where the server has given its player a seat.
        self.summon = summon
        self._socket = socket
        self._number = next(_numbers)
        self._guesses = guesses
        self._scheduler = scheduler
        self._loop = asyncio.get_running_loop()
        self._pace = RateLimit(limits.requests_per_second, 1, limits.request_burst)

    @property
    def address(self) -> str:
        return self._socket.address

    @property
    def round_trip_ms(self) -> int:
        return self._socket.round_trip_ms

    @property
    def greeted(self) -> bool:
        return Access.GREETED in self.access

    @property
    def is_let_in(self) -> bool:
        return Access.VISITOR in self.access

    def asker(self, room: str | None) -> Asker:
        is_projector = room is not None and room == self.shows
        return Asker(self.player.name, Access.OPERATOR in self.access, self.is_let_in, is_projector)

    def show(self, room: str, group: str | None) -> None:
        self.shows, self.shows_for = room, group
        self.access.add(Access.PROJECTOR)

    def sign_in(self, player: Player, seats: list[str]) -> None:
        self.player, self.seats = player, seats
        self.access |= {Access.GREETED, Access.VISITOR, Access.PLAYER}
        self._socket.set_name(player.name)
        self._socket.ping()  # ahead of the welcome, so that the lag is known by the first turn

    def keep_out(self, blocked: frozenset[str]) -> None:
        """Screen what is sent from now on. A connection without blocks pays nothing for that."""
        send, self.blocked = self._socket.send, blocked
        self.send_encoded = partial(send_screened, send, blocked) if blocked else send

    def send(self, message: wire.Message) -> None:
        self.send_encoded(Outgoing(to_msgpack(message)))

    def close(self, code: CloseCode, reason: str) -> None:
        self.was_dropped = True
        self._socket.close(code, reason)

    def take_request(self) -> None:
        """Count a request against the connection's rate, and refuse it if it is one too many."""
        try:
            self._pace.check(None, self._loop.time(), "requests")
        finally:
            self.charge()

    def charge(self) -> None:
        """Count something against the connection's rate, and drop it if it keeps flooding."""
        now = self._loop.time()
        self._pace.spend(None, now)
        if self._pace.is_flooded(None, now) and self.is_open:
            log.info("dropped a connection from %s that kept flooding", self.address)
            metrics.REFUSALS.labels("flood").inc()
            self.close(CloseCode.POLICY_VIOLATION, "too many requests")

    def in_turn(self, step: Step) -> asyncio.Future[None]:
        return self._scheduler.in_turn(self._socket.share, step)

    def book(self, seconds: float) -> None:
        """Count work that a request has set off against the address's share of the server."""
        self._scheduler.book(self.address, seconds)

    def check_guesses(self) -> None:
        self._guesses.check(self.address, self._number, self._loop.time())

    def count_refusal(self, refusal: Refused, room: str | None) -> Refused:
        """Count an error against the limits, and return the error to send."""
        if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
            self._loop.call_soon(self.charge)
        if refusal.code in (*_WRONG_GUESSES, Code.NOT_SEATED) and room not in self.rooms:
            try:
                self.check_guesses()  # past the limit, a right guess looks like a wrong one
            except Refused as limited:
                self._loop.call_soon(self.charge)
                return limited
            if refusal.code in _WRONG_GUESSES:
                self._guesses.spend(self.address, self._number, self._loop.time())
        return refusal
