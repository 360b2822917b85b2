"""A connection to a server, for which a restart or a cut cable is only a pause."""

import asyncio
import itertools
import logging
import secrets
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Any, Self, TypeVar

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from ketting import protocol as wire
from ketting.errors import InvalidInput, KettingError
from ketting.protocol import PROTOCOL, Code, Message, Refused, Reply, Request, Snapshot
from ketting.protocol.challenges import Challenge, SetAvailable
from ketting.protocol.codec import MAX_FRAME_BYTES, decode_message, to_msgpack
from ketting.protocol.groups import ChangeGroup, CreateGroup, GetGroup
from ketting.protocol.leagues import CreateLeague
from ketting.protocol.moderation import Report
from ketting.text import printable
from ketting_client import mirror
from ketting_client.address import DEFAULT_SERVER, Address
from ketting_client.credentials import token_for
from ketting_client.waiting import Changes
from ketting_client.websocket import Unreachable, back_off, open_websocket

log = logging.getLogger(__name__)

R = TypeVar("R", bound=Reply)

#: The same request may succeed a moment later.
TEMPORARY_REFUSALS = (Code.UNAVAILABLE, Code.RATE_LIMITED)
# Sending one of these twice would do it twice.
_NOT_REPEATABLE = (wire.Say, wire.AddBot, Report)
# So would one of these, without a key.
_WithKey = (
    wire.Create | wire.CreateTournament | CreateLeague | CreateGroup | ChangeGroup | Challenge
)
_LONGEST_WAIT_MS = 5_000
_WELCOME_SECONDS = 30
_FINISHED_ROOMS_KEPT = 256


class Disconnected(Message):
    """The connection is lost and will be made again. A `Welcome` tells when it is back."""

    cause: str


class Connection:
    """Send with `request`, and read what happens with `async for`.

    The stream has a `Welcome` after each connect, every `Snapshot` and `Standings`, each
    room's events in order, notices, and `Disconnected`. Wherever events were missed, a new
    `Snapshot` takes their place. Without a name, the connection is a visitor's. Without `bot`,
    a name stays what it is, and a new one is a person's. With `resume`, an erased name is
    refused instead of claimed anew. With `by_bot`, it plays as a bot and only marks a new name so.
    With a group's `invitation`, a new name needs no password.
    """

    welcome: wire.Welcome

    def __init__(
        self,
        server: str = DEFAULT_SERVER,
        name: str | None = None,
        *,
        token: str | None = None,
        bot: bool | None = None,
        password: str | None = None,
        resume: bool = False,
        by_bot: bool = False,
        invitation: str | None = None,
    ) -> None:
        self.address = Address.parse(server)
        #: The latest state of each room that this connection is in; it may be ahead of the stream.
        self.rooms: dict[str, Snapshot] = {}
        #: The same for each tournament that it follows.
        self.standings: dict[str, wire.Standings] = {}
        #: The groups that have shut this player out, and have not let them back in here since.
        self.shut_out_of: set[str | None] = set()
        #: Whether it has asked to be shown as open to challenges. A reconnect asks again.
        self.is_available = False
        #: Notified when a message arrives, and when the connection is lost or made.
        self.changes = Changes()
        self._greeting: Request = wire.Visit(PROTOCOL, password)
        if name is not None:
            token = token or token_for(self.address, name)
            self._greeting = wire.Hello(
                PROTOCOL, name, token, bot, password, resume, by_bot, invitation
            )
        self._socket: ClientConnection | None = None
        self._connected = asyncio.Event()
        self._failure: KettingError | None = None
        self._stream: asyncio.Queue[tuple[Message, Snapshot | None] | None] = asyncio.Queue()
        self._ids = itertools.count(1)
        self._awaited: dict[int, asyncio.Future[Reply]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._resyncing: set[str] = set()

    async def __aenter__(self) -> Self:
        """Connect. Only this first attempt raises `Unreachable`; later ones are repeated."""
        self._spawn(self._stay_connected(await self._connect()))
        return self

    async def __aexit__(self, *_: object) -> None:
        socket = self._socket
        self._fail(KettingError("the connection is closed"))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if socket:
            await socket.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        message, _ = await self._next()
        return message

    async def updates(self) -> AsyncIterator[tuple[Message, Snapshot | None]]:
        """Yield the stream, with each message's room as it was right after that message."""
        while True:
            yield await self._next()

    @property
    def is_connected(self) -> bool:
        return self._socket is not None

    @property
    def has_unread(self) -> bool:
        """Whether `rooms` and `standings` may be ahead of the stream's reader."""
        return not self._stream.empty()

    async def request(self, request: Request, reply: type[R] = Reply) -> R:  # type: ignore[assignment]
        """Send a request and return its reply, which has to be of type `reply`.

        Waits out a lost connection, an unavailable server and a short rate limit, and sends
        again. So a move that did arrive the first time may be refused with `stale_turn`.
        """
        if isinstance(request, _WithKey) and request.key is None:
            request = replace(request, key=secrets.token_hex(12))
        for pause in back_off():
            answer = await self._exchange(request)
            if not isinstance(answer, wire.Error):
                break
            wait_ms = answer.retry_ms or 0
            repeatable = answer.code in TEMPORARY_REFUSALS and _is_repeatable(request)
            if not repeatable or wait_ms > _LONGEST_WAIT_MS:
                raise Refused.of(answer)
            await asyncio.sleep(pause + wait_ms / 1000)
        if not isinstance(answer, reply):
            raise KettingError(f"expected {reply.__name__}, but got {type(answer).__name__}")
        if isinstance(request, wire.Unwatch | wire.Leave):
            self.rooms.pop(request.room, None)
        elif isinstance(request, wire.Unfollow):
            self.standings.pop(request.tournament, None)
        elif isinstance(request, SetAvailable):
            self.is_available = request.on
        return answer

    async def history(self, room: str, after: int = 0, states: bool = False) -> list[wire.Event]:
        """Fetch all of a room's events after `after`, however many pages they take."""
        events: list[wire.Event] = []
        while True:
            page = await self.request(wire.History(room, after, states), wire.Events)
            events += page.events
            if not page.more:
                return events
            after = events[-1].seq

    async def _next(self) -> tuple[Message, Snapshot | None]:
        if (update := await self._stream.get()) is not None:
            return update
        self._stream.put_nowait(None)  # so that the next reader fails too
        assert self._failure
        raise self._failure

    def _publish(self, message: Message) -> None:
        self._stream.put_nowait((message, self.rooms.get(getattr(message, "room", None) or "")))
        self.changes.notify()

    async def _exchange(self, request: Request) -> Reply:
        await self._connected.wait()
        if self._failure:
            raise self._failure
        id_ = next(self._ids)
        frame = to_msgpack(replace(request, id=id_))
        if len(frame) > MAX_FRAME_BYTES:
            raise InvalidInput(f"a request takes at most {MAX_FRAME_BYTES // 1024} KiB")
        if self._socket is None:
            return _lost()
        answered: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._awaited[id_] = answered
        try:
            with suppress(ConnectionClosed):
                await self._socket.send(frame)
            return await answered
        finally:
            del self._awaited[id_]

    async def _connect(self) -> ClientConnection:
        socket = await open_websocket(self.address)
        try:
            async with asyncio.timeout(_WELCOME_SECONDS):
                await socket.send(to_msgpack(self._greeting))
                while (answer := decode_message(await socket.recv())) is None:
                    pass
            if isinstance(answer, wire.Error):
                raise Refused.of(answer)
            if not isinstance(answer, wire.Welcome):
                raise ValueError(answer)
        except BaseException as error:
            socket.transport.abort()
            if isinstance(error, ConnectionClosed | TimeoutError | ValueError):
                raise Unreachable(f"no Ketting server answered at {self.address.page}") from None
            raise
        if isinstance(self._greeting, wire.Hello):
            self._greeting = replace(self._greeting, resume=True, invitation=None)
        self.welcome, self._socket = answer, socket
        self._connected.set()
        self._publish(answer)
        return socket

    async def _stay_connected(self, socket: ClientConnection) -> None:
        pauses = back_off()
        try:
            while True:
                since = asyncio.get_running_loop().time()
                await self._read(socket)
                # A server that accepts and closes at once must not reset the back-off.
                if asyncio.get_running_loop().time() - since > 2:
                    pauses = back_off()
                while True:
                    await asyncio.sleep(next(pauses))
                    try:
                        socket = await self._connect()
                        break
                    except (Unreachable, Refused) as error:
                        if isinstance(error, Refused) and error.code not in TEMPORARY_REFUSALS:
                            raise
                        log.debug("%s", error)
                self._resume()
        except KettingError as error:
            self._fail(error)
        except ValueError as error:
            self._fail(KettingError(f"the server sent something unreadable: {error}"))

    async def _read(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            async for frame in socket:
                if (message := decode_message(frame, self._game_of)) is not None:
                    self._receive(message)
        self._socket = None
        self._connected.clear()
        self._give_up_waiting()
        self._publish(Disconnected(printable(socket.close_reason or "connection lost")))

    def _game_of(self, room: str) -> str | None:
        return self.rooms[room].game if room in self.rooms else None

    def _receive(self, message: Message) -> None:
        match message:
            case wire.Event():
                self._receive_event(message)
                return
            case Snapshot(recap=True) if message.room not in self.rooms:
                return  # of a hall that it has just left
            case Snapshot():
                self.rooms[message.room] = message
                self.shut_out_of.discard(message.group)
                self._forget_finished_rooms()
            case wire.Online() if message.room in self.rooms:
                self.rooms[message.room] = replace(self.rooms[message.room], online=message.names)
            case wire.Judged() if message.room in self.rooms:
                self.rooms[message.room] = mirror.after_verdict(self.rooms[message.room], message)
            case wire.HistoryChanged() if message.room in self.rooms:
                self._resync(message.room)
            case wire.Standings():
                self.standings[message.tournament] = message
                self.shut_out_of.discard(message.group)
            case wire.ShutOut():
                self.shut_out_of.add(message.group)
                for room in [it.room for it in self.rooms.values() if it.group == message.group]:
                    del self.rooms[room]
        asked = isinstance(message, Reply) and message.id is not None
        if not asked or isinstance(message, Snapshot | wire.Standings):
            self._publish(message)
        if isinstance(message, Reply) and (answered := self._awaited.get(message.id or 0)):
            _settle(answered, message)

    def _receive_event(self, event: wire.Event) -> None:
        room = self.rooms.get(event.room)
        if room is None or event.seq <= room.seq:
            return
        if event.seq > room.seq + 1:
            self._resync(event.room)
            return
        self.rooms[event.room] = mirror.advance(room, event, self.welcome.name)
        self._publish(event)

    def _resume(self) -> None:
        if self.is_available:
            self._spawn(self._be_available_again())
        for room in self.rooms.values():
            # The last finished room too: its players may still chat or offer a rematch.
            if room.status != "over" or room.room == next(reversed(self.rooms)):
                self._resync(room.room)
        for followed in self.standings.values():
            if followed.group not in self.shut_out_of:
                self._spawn(self._follow_again(followed.tournament))

    def _resync(self, room: str) -> None:
        if room not in self._resyncing:
            self._resyncing.add(room)
            self._spawn(self._watch_again(room))

    async def _watch_again(self, room: str) -> None:
        try:
            await self.request(wire.Watch(room))
        except Refused as refusal:
            if room in self.rooms and await self._missed_shut_out(self.rooms[room].group):
                return
            # A finished lesson is closed to its spectators, who have seen all there was.
            is_over = room in self.rooms and self.rooms[room].status == "over"
            if not (is_over and refusal.code == Code.NOT_ALLOWED):
                self.rooms.pop(room, None)
                self._publish(wire.Error(refusal.code, str(refusal), room))
        finally:
            self._resyncing.discard(room)

    async def _be_available_again(self) -> None:
        await self.request(SetAvailable(on=True))

    async def _follow_again(self, tournament: str) -> None:
        try:
            await self.request(wire.Follow(tournament))
        except Refused as refusal:
            followed = self.standings.get(tournament)
            if not (followed and await self._missed_shut_out(followed.group)):
                self._publish(wire.Error(refusal.code, str(refusal)))

    async def _missed_shut_out(self, group: str | None) -> bool:
        """Find out whether a group shut this player out during an outage, and then tell so."""
        if group is None:
            return False
        try:
            await self.request(GetGroup(group))
        except Refused as refusal:
            if refusal.code in (Code.NOT_ALLOWED, Code.NO_GROUP):
                self._receive(wire.ShutOut(group))
        return group in self.shut_out_of

    def _forget_finished_rooms(self) -> None:
        finished = [room.room for room in self.rooms.values() if room.status == "over"]
        for room in finished[:-_FINISHED_ROOMS_KEPT]:
            del self.rooms[room]

    def _give_up_waiting(self) -> None:
        for answered in self._awaited.values():
            _settle(answered, _lost())

    def _fail(self, failure: KettingError) -> None:
        self._failure = self._failure or failure
        self._connected.set()
        self._give_up_waiting()
        self._stream.put_nowait(None)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def until_failure() -> None:
            with suppress(KettingError):  # the stream raises it
                await work

        task = asyncio.create_task(until_failure())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())


def password_wanted(given: str | None) -> Refused:
    """Make the refusal that tells how to give the server's password."""
    cause = "that is not this server's password" if given else "this server asks for its password"
    return Refused(Code.BAD_PASSWORD, f"{cause}: give it with --password or KETTING_PASSWORD")


def _is_repeatable(request: Request) -> bool:
    if isinstance(request, wire.TakeBack):
        return request.turn is not None
    return not isinstance(request, _NOT_REPEATABLE)


def _settle(answered: asyncio.Future[Reply], reply: Reply) -> None:
    if not answered.done():
        answered.set_result(reply)


def _lost() -> wire.Error:
    return wire.Error(Code.UNAVAILABLE, "the connection was lost before the server answered")
