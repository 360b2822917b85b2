"""A person in a room, and in the rooms that follow it: rematches, a tournament's games."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ketting import protocol as wire
from ketting import replay
from ketting.chain.clock import SLOW_MOVE_MS
from ketting.errors import KettingError
from ketting.protocol import Code, Message, Refused, Snapshot
from ketting.protocol.challenges import Challenged
from ketting.protocol.names import house_level, name_key
from ketting_client import turns
from ketting_client.connection import Connection, Disconnected
from ketting_client.signups import SHUT_OUT, news_for
from ketting_client.terminal import ratings
from ketting_client.terminal.departures import departures
from ketting_client.terminal.roster_names import CurrentNames, RosterNames
from ketting_client.terminal.session import club, event_text, shown_names
from ketting_client.terminal.session.misses import Misses
from ketting_client.terminal.wording import sentence
from ketting_client.waiting import Changes, forever, until_first

#: With this much time left, a player is warned.
HURRY_SECONDS = 10

_NO_HURRY_SECONDS = 12 * 3600
_CATCH_UP_SECONDS = 10


class Update(NamedTuple):
    """A message that has been taken in, the room as it was before, and the news in words."""

    message: Message | None
    before: Snapshot | None
    news: list[str]


class RoomPlan(ABC):
    """How a session gets its room. The plans are in `room_plans`."""

    @property
    def waiting_for(self) -> str:
        """What to say until there is a room."""
        return "Waiting for a game…"

    @abstractmethod
    async def begin(self, connection: Connection) -> str:
        """Make the first request, and return the game that will be played."""

    @abstractmethod
    def accepts(self, message: Snapshot | wire.Standings) -> bool:
        """Whether this is what the plan was waiting for."""

    async def prepare(self, session: "RoomSession") -> None:
        """Finish setting up, while the person looks on."""
        await session.until(lambda: session.room or session.standings)

    async def maintain(self, session: "RoomSession") -> None:  # noqa: B027
        """Do what a reconnect or an absence calls for, while the session lasts."""

    async def give_up(self, session: "RoomSession") -> None:
        """Stop hearing from the room. This keeps a seat."""
        if session.room:
            await session.connection.request(wire.Unwatch(session.room.room))


class RoomSession:
    """What the line client and the full-screen client show and act on."""

    def __init__(self, connection: Connection, plan: RoomPlan) -> None:
        self.connection = connection
        self.plan = plan
        #: As of the last update. The connection's own copy may be further on.
        self.room: Snapshot | None = None
        self.standings: wire.Standings | None = None
        self.connected = True
        self.is_prepared = False
        #: What the room's game did to the ratings, once it is over.
        self.rating_news: list[str] = []
        #: Who resigned from it or ran out of time, by then.
        self.departures: list[str] = []
        #: After a move in a slow game, which other games wait for one.
        self.up_next = ""
        self._destination: str | None = None
        self._names = CurrentNames(connection)
        self._misses = Misses()
        self._muted: set[str | None] = set()
        self._deadline = 0.0
        self._changes = Changes()
        self._listener: Callable[[Update], None] = lambda _: None

    @property
    def name(self) -> str:
        return self.connection.welcome.name

    @property
    def names(self) -> RosterNames:
        return self._names.latest

    def shown(self, room: Snapshot) -> Snapshot:
        """Give a room the names that people are to see. The server knows them by others."""
        return shown_names.in_room(room, self.names)

    @property
    def is_host(self) -> bool:
        return self.room is not None and self.room.host == self.name and not self.room.host_left

    @property
    def is_in_charge(self) -> bool:
        """Whether this person has a host's powers over the others, which no equal has."""
        room = self.room
        return room is not None and self.is_host and not (room.among_equals and room.seat)

    @property
    def leaving_ends_room(self) -> bool:
        """Whether leaving closes the room: a lesson, or own puzzles, pass to no other host."""
        room = self.room
        is_theirs = room is not None and (room.lesson or room.own_puzzles) and not room.tournament
        return is_theirs and self.is_host and self.is_waiting

    @property
    def is_waiting(self) -> bool:
        return self.room is not None and self.room.status == "waiting"

    @property
    def offer_lapses(self) -> bool:
        """Whether this person waits in a rematch that keeps no seat for somebody who is away."""
        room = self.room
        if not (room and room.seat and room.lineup and self.is_waiting):
            return False
        is_slow = room.settings.get("move_ms", 0) >= SLOW_MOVE_MS
        return not (room.tournament or room.rated or room.challenge or is_slow)

    @property
    def is_enrolling(self) -> bool:
        """Whether this person has entered a tournament that has yet to start."""
        return self.standings is not None and self.standings.status == "waiting"

    @property
    def is_over(self) -> bool:
        """Whether nothing more will happen by itself."""
        latest = self.standings or self.room
        return latest is not None and latest.status == "over"

    @property
    def is_playing(self) -> bool:
        """Whether this person is still in a running game."""
        return turns.is_playing(self.room)

    @property
    def is_slow(self) -> bool:
        """Whether this person has a seat in a game of hours or days, not just with house bots."""
        if not (self.room and self.room.seat):
            return False
        names = {*self.room.lineup, *(player.name for player in self.room.players)} - {self.name}
        is_long = self.room.settings.get("move_ms", 0) >= SLOW_MOVE_MS
        return is_long and not all(map(house_level, names))

    @property
    def invited(self) -> list[str]:
        """Who have yet to accept the room's challenge."""
        if not (self.room and self.room.challenge and self.is_waiting):
            return []
        seated = {player.name for player in self.room.players}
        return [name for name in self.room.lineup if name not in seated]

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def is_timed(self) -> bool:
        """Whether the time is short enough to matter."""
        return self.seconds_left < _NO_HURRY_SECONDS

    @property
    def bank_seconds(self) -> list[float]:
        """What each seat has in the bank right now; empty in a room without banks."""
        state = self.room and self.room.state
        if not (isinstance(state, wire.ChainState) and state.banks):
            return []
        banks = [bank / 1000 for bank in state.banks]
        if state.next and self.connected and not (self.room and self.room.result):
            banks[state.next - 1] = min(banks[state.next - 1], self.seconds_left)
        return banks

    def mute(self, name: str | None, on: bool) -> None:
        """Hide or show one player's chat, or with None everybody's."""
        key = name and name_key(name)
        self._muted = self._muted | {key} if on else self._muted - {key} if key else set()

    def is_muted(self, name: str | None) -> bool:
        return not self._muted.isdisjoint({None, name and name_key(name)})

    def tell(self, *lines: str) -> None:
        self._listener(Update(None, self.room, list(lines)))

    async def until(self, condition: Callable[[], object]) -> None:
        await self._changes.until(condition)

    async def start(self) -> None:
        """Start the room that is waiting, or else the tournament."""
        if self.room:
            await self.connection.request(wire.Start(self.room.room))
        elif self.standings:
            await self.connection.request(wire.StartTournament(self.standings.tournament))
        else:
            raise KettingError("you are not in a room yet")

    async def rematch(self, finished: str) -> None:
        await self.move_on(wire.Rematch(finished))

    async def move_on(self, request: wire.Request) -> None:
        """Make a request that leads to another room, and wait until the session is there."""
        following = await self.connection.request(request, Snapshot)
        await self.until(lambda: self.room and self.room.room == following.room)

    async def go_to(self, room: str) -> None:
        """Take a seat, or go back to one, in another room. The seat here is kept."""
        if self.is_playing and not self.is_slow:
            raise KettingError("finish this game first")
        before, self._destination = self.room, room
        try:
            await self.move_on(wire.Join(room))
        finally:
            self._destination = None
        if before and before.room != room:
            await self.connection.request(wire.Unwatch(before.room))

    async def next_game(self) -> None:
        """Go to the most pressing other game in which this person is to move."""
        await self.catch_up()
        here = self.room.room if self.room else None
        if not (due := await club.other_turns(self.connection, here)):
            raise KettingError("no other game waits for your move")
        await self.go_to(due[0].room)

    async def leave(self) -> None:
        """Give up a seat or an entry before the start."""
        if self.standings:
            await self.connection.request(wire.Withdraw(self.standings.tournament))
        elif self.room:
            await self.connection.request(wire.Leave(self.room.room))
        self.room = self.standings = None

    async def catch_up(self) -> None:
        """Wait until the effects of all requests so far have been reported, if that is soon."""
        if not (self.room and self.connected):
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                try:
                    now = await self.connection.request(wire.Watch(self.room.room), Snapshot)
                except Refused as refusal:
                    if not self._has_closed(refusal.code):
                        raise
                    await self.until(lambda: self.is_over)
                else:
                    await self.until(lambda: not self._is_behind(now))

    async def follow(self, listener: Callable[[Update], None]) -> None:
        """Carry out the plan and report every update, until cancelled or failed."""

        async def read() -> None:
            async for message, after in self.connection.updates():
                if isinstance(message, Challenged) and not await self._is_open(message):
                    continue
                before = self.room
                # First, since a client may quit as soon as its room is over.
                rating_news = await self._rating_news(message, after)
                await self._meet(message if isinstance(message, wire.Standings) else after)
                departures = await self._departures(message, after)
                up_next = await self._up_next(message)
                if self._accept(message, after):
                    if isinstance(message, Snapshot | wire.Ended):
                        self.rating_news, self.departures = rating_news, departures
                    self.up_next = up_next if up_next is not None else self.up_next
                    listener(Update(message, before, self._news(message, before)))
                self._changes.notify()

        async def run_plan() -> None:
            await self.plan.prepare(self)
            self.is_prepared = True
            self._changes.notify()
            await self.plan.maintain(self)
            await forever()

        self._listener = listener
        await until_first(read(), run_plan())

    async def _meet(self, event: Snapshot | wire.Standings | None) -> None:
        """Learn the roster's names before an update of this session's is shown."""
        if event is None:
            return
        if self._moves_to(event) if isinstance(event, Snapshot) else self.plan.accepts(event):
            with suppress(Refused):  # `shut_out` is on its way
                await self._names.meet(event)

    async def _rating_news(self, message: Message, room: Snapshot | None) -> list[str]:
        if isinstance(message, Snapshot | wire.Ended) and room and room.rated and room.result:
            return await ratings.after_game(self.connection, room)
        return []

    async def _departures(self, message: Message, room: Snapshot | None) -> list[str]:
        """Read them from the history, as this session may have missed some."""
        is_over = room and room.result and isinstance(room.state, wire.ChainState)
        if not (room and is_over and isinstance(message, Snapshot | wire.Ended)):
            return []
        if not self._moves_to(room):
            return []
        if self.room and (self.room.room, self.room.status) == (room.room, "over"):
            return self.departures
        with suppress(Refused):
            game = replay.from_room(self.shown(room), await self.connection.history(room.room))
            return departures(game) if isinstance(game, replay.ChainReplay) else []
        return []

    async def _is_open(self, challenge: Challenged) -> bool:
        """Whether it still waits for an answer: its notice may have lain unread."""
        return any(it.room == challenge.room for it in await club.challenges(self.connection))

    async def _up_next(self, message: Message) -> str | None:
        """Find the new `up_next`, if this message changes it."""
        room = self.room
        if room is None or not isinstance(message, Snapshot | wire.Moved | wire.Ended):
            return None
        if isinstance(message, Snapshot) or message.room != room.room or not self.is_slow:
            return None if message.room == room.room else ""
        if isinstance(message, wire.Moved) and message.seat != room.seat:
            return None
        return club.turns_in_words(await club.other_turns(self.connection, room.room), self.name)

    def _has_closed(self, code: str) -> bool:
        """Whether a refusal means that the lesson being watched has ended."""
        return code == Code.NOT_ALLOWED and self.room is not None and self.room.lesson

    def _is_behind(self, snapshot: Snapshot) -> bool:
        room = self.room
        return room is not None and room.room == snapshot.room and room.seq < snapshot.seq

    def _accept(self, message: Message, after: Snapshot | None) -> bool:
        """Take a message in if it concerns this session, and say whether it did."""
        room = self.room
        match message:
            case wire.Welcome() | Disconnected():
                was_connected, self.connected = self.connected, isinstance(message, wire.Welcome)
                return self.connected != was_connected
            case wire.Announcement() | Challenged():
                pass
            case wire.ShutOut(group) if (event := self.standings or room) and event.group == group:
                raise KettingError(SHUT_OUT)
            case wire.Standings() if self.plan.accepts(message):
                if news := news_for(self.name, self.standings, message):
                    self.tell(sentence(news))
                self.standings = message
            case Snapshot() if self._moves_to(message):
                self.room = message
            case _ if room is None or getattr(message, "room", None) != room.room:
                return False
            case wire.Error() if self._has_closed(message.code):  # it ended during an outage
                self.room = replace(room, status="over")
                self.tell("The lesson is over.")
            case wire.Error():
                raise Refused.of(message)
            case wire.Left(kicked=True) if message.name == self.name:
                raise KettingError("the host removed you from the room")
            case wire.Event() | wire.Online():
                self.room = after or room
        if state := getattr(message, "state", None):
            self._deadline = (
                time.monotonic() + (getattr(state, "break_ms", 0) or state.time_ms) / 1000
            )
        return True

    def _moves_to(self, snapshot: Snapshot) -> bool:
        if snapshot.room not in self.connection.rooms:  # left over from an earlier session
            return False
        if snapshot.room == self._destination:
            return True
        if self.room is None:
            return self.plan.accepts(snapshot)
        # Only a finished game or a tournament leads to another unfinished room.
        return snapshot.room == self.room.room or (
            snapshot.status != "over" and (self.room.status == "over" or bool(self.standings))
        )

    def _news(self, message: Message, before: Snapshot | None) -> list[str]:
        if isinstance(message, wire.Said | wire.SaidAfter) and self.is_muted(message.name):
            return []
        if before and self.room and before.room != self.room.room:
            self._misses = Misses()
        before, room = (each and self.shown(each) for each in (before, self.room))
        if self.room:
            message = shown_names.in_message(message, self.room, self.names)
        news = event_text.about(message, before, room, self._misses)
        return (
            news + self.departures + self.rating_news if isinstance(message, wire.Ended) else news
        )
