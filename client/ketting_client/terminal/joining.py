"""The ways into a room: by its id, by opening one, from the queue, or through a tournament."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Code, Refused, Snapshot, Standings
from ketting_client.connection import Connection
from ketting_client.terminal.room_session import RoomSession

DEFAULT_BOT_LEVEL = "easy"

_TOO_LATE = (Code.ROOM_FULL, Code.ROOM_STARTED)
_PATIENCE_SECONDS = 3


class Plan(ABC):
    @property
    def waiting_for(self) -> str:
        """What to say until there is a room."""
        return "Waiting for a game…"

    @abstractmethod
    async def begin(self, connection: Connection) -> str:
        """Make the first request, and return the game that will be played."""

    @abstractmethod
    def accepts(self, message: Snapshot | Standings) -> bool:
        """Whether this is what the plan was waiting for."""

    async def prepare(self, session: RoomSession) -> None:
        """Finish setting up, while the person looks on."""
        await session.until(lambda: session.room or session.standings)

    async def pursue(self, session: RoomSession) -> None:  # noqa: B027
        """Look after the plan for as long as the session lasts."""

    async def give_up(self, session: RoomSession) -> None:
        """Stop hearing from the room. This keeps a seat."""
        if session.room:
            await session.connection.request(wire.Unwatch(session.room.room))


@dataclass
class Watching(Plan):
    room: str

    async def begin(self, connection: Connection) -> str:
        return (await connection.request(wire.Watch(self.room), Snapshot)).game

    def accepts(self, message: Snapshot | Standings) -> bool:
        return isinstance(message, Snapshot) and message.room == self.room


class Joining(Watching):
    async def begin(self, connection: Connection) -> str:
        try:
            return (await connection.request(wire.Join(self.room), Snapshot)).game
        except Refused as refusal:
            if refusal.code in _TOO_LATE:
                raise KettingError(f"{refusal}; you can still `ketting watch` it") from None
            raise


@dataclass
class Hosting(Plan):
    game: str
    settings: dict[str, Any]
    private: bool = False
    play: bool = True
    bots: int = 0
    bot_level: str = DEFAULT_BOT_LEVEL
    _room: str | None = field(default=None, init=False)

    @property
    def expects_friends(self) -> bool:
        return bool(self.settings["seats"] > self.play + self.bots)

    async def begin(self, connection: Connection) -> str:
        if self.bots and not connection.welcome.house_bots:
            raise KettingError("this server has no house bots; `ketting play --offline` has")
        # A missed first turn loses, so friends get the time to sit down.
        auto_start = not self.expects_friends
        create = wire.Create(self.game, self.settings, self.private, self.play, auto_start)
        self._room = (await connection.request(create, Snapshot)).room
        return self.game

    def accepts(self, message: Snapshot | Standings) -> bool:
        return isinstance(message, Snapshot) and message.room == self._room

    async def prepare(self, session: RoomSession) -> None:
        await super().prepare(session)
        try:
            await seat_bots(session, self.bot_level, self.bots)
        except Refused as refusal:
            if refusal.code not in _TOO_LATE:  # else someone came in before the bots did
                raise


@dataclass
class Queueing(Plan):
    game: str
    seats: int = 2
    bots: bool = True
    _welcome: wire.Welcome = field(init=False)
    _earlier: set[str] = field(init=False)

    async def begin(self, connection: Connection) -> str:
        self._welcome = connection.welcome
        self._earlier = {*connection.welcome.rooms, *connection.rooms}
        await connection.request(wire.Queue(self.game, self.seats, self.bots))
        return self.game

    def accepts(self, message: Snapshot | Standings) -> bool:
        return isinstance(message, Snapshot) and message.rated and message.room not in self._earlier

    @property
    def waiting_for(self) -> str:
        others = "one more player" if self.seats == 2 else f"{self.seats - 1} more players"
        return f"Waiting for {others}{'' if self.bots else ', bots excluded'}…"

    async def prepare(self, session: RoomSession) -> None:
        session.tell(self.waiting_for)

    async def pursue(self, session: RoomSession) -> None:
        connection = session.connection
        while True:
            await session.until(lambda: session.room or connection.welcome is not self._welcome)
            if session.room:
                return
            # The queue forgets a lost connection, but may have made the match just before.
            self._welcome = connection.welcome
            for room in set(self._welcome.rooms) - self._earlier:
                if self.accepts(await connection.request(wire.Join(room), Snapshot)):
                    return
            await self.begin(connection)

    async def give_up(self, session: RoomSession) -> None:
        await session.connection.request(wire.Unqueue(self.game, self.seats))
        await super().give_up(session)


@dataclass
class Competing(Plan):
    code: str

    async def begin(self, connection: Connection) -> str:
        standings = await connection.request(wire.Enter(self.code), Standings)
        self.code = standings.tournament
        return standings.game

    def accepts(self, message: Snapshot | Standings) -> bool:
        return message.tournament == self.code

    async def pursue(self, session: RoomSession) -> None:
        """Join a game that opened while this person was away."""
        tried: set[str] = set()

        def missed() -> set[str]:
            fixtures = session.standings.playing if session.standings else []
            own = {each.room for each in fixtures if each.room and session.name in each.names}
            return own - tried - set(session.connection.rooms)

        while True:
            await session.until(missed)
            tried.add(room := missed().pop())
            with suppress(Refused):  # it has started without this person
                await session.connection.request(wire.Join(room))

    async def give_up(self, session: RoomSession) -> None:
        await session.connection.request(wire.Unfollow(self.code))
        await super().give_up(session)


async def seat_bots(session: RoomSession, level: str, count: int = 1) -> None:
    assert session.room
    excuse = "The house bots are getting ready. The first time, this can take half a minute."
    for _ in range(count):
        overdue = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, session.tell, excuse)
        try:
            await session.connection.request(wire.AddBot(session.room.room, level))
        finally:
            overdue.cancel()
