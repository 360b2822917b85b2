"""The ways into a room: by its id, by opening one, by a challenge, the queue or a tournament."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Code, Refused, Snapshot, Standings
from ketting.protocol.challenges import Challenge, SetAvailable
from ketting_client.connection import Connection
from ketting_client.games import DEFAULT_GAME
from ketting_client.signups import QueueSignup, TournamentSignup
from ketting_client.terminal import links
from ketting_client.terminal.session import club
from ketting_client.terminal.session.room_session import RoomPlan, RoomSession
from ketting_client.terminal.wording import challenge_in_words

DEFAULT_BOT_LEVEL = "easy"

_TOO_LATE = (Code.ROOM_FULL, Code.ROOM_STARTED)
_PATIENCE_SECONDS = 3


class NoNeedToStay(KettingError):
    """The plan has succeeded, and there is nothing to wait for."""


class OneRoom(RoomPlan):
    """A plan for a room that is known once `begin` has returned."""

    room: str

    def accepts(self, message: Snapshot | Standings) -> bool:
        return isinstance(message, Snapshot) and message.room == self.room


@dataclass
class Watching(OneRoom):
    room: str

    async def begin(self, connection: Connection) -> str:
        return (await connection.request(wire.Watch(self.room), Snapshot)).game


class Joining(Watching):
    async def begin(self, connection: Connection) -> str:
        try:
            return (await connection.request(wire.Join(self.room), Snapshot)).game
        except Refused as refusal:
            if refusal.code in _TOO_LATE:
                raise KettingError(f"{refusal}; you can still `ketting watch` it") from None
            raise


@dataclass
class Hosting(OneRoom):
    game: str
    settings: dict[str, Any]
    private: bool = False
    play: bool = True
    bots: int = 0
    bot_level: str = DEFAULT_BOT_LEVEL
    title: str = ""
    group: str | None = None

    @property
    def expects_friends(self) -> bool:
        return bool(self.settings["seats"] > self.play + self.bots)

    async def begin(self, connection: Connection) -> str:
        if self.bots and not connection.welcome.house_bots:
            raise KettingError("this server has no house bots; `ketting play --offline` has")
        # A missed first turn loses, so friends get the time to sit down.
        auto_start = not self.expects_friends
        create = wire.Create(
            self.game,
            self.settings,
            self.private,
            self.play,
            auto_start,
            title=self.title,
            group=self.group,
        )
        self.room = (await connection.request(create, Snapshot)).room
        return self.game

    async def prepare(self, session: RoomSession) -> None:
        await super().prepare(session)
        try:
            await seat_bots(session, self.bot_level, self.bots)
        except Refused as refusal:
            if refusal.code not in _TOO_LATE:  # else someone came in before the bots did
                raise


@dataclass
class Challenging(OneRoom):
    request: Challenge

    async def begin(self, connection: Connection) -> str:
        self.room = (await connection.request(self.request, Snapshot)).room
        return self.request.game


class BeingAvailable(RoomPlan):
    """No room, until the person accepts a challenge."""

    async def begin(self, connection: Connection) -> str:
        await connection.request(SetAvailable(on=True))
        return DEFAULT_GAME

    def accepts(self, message: Snapshot | Standings) -> bool:
        return False

    async def prepare(self, session: RoomSession) -> None:
        waiting = await club.challenges(session.connection)
        session.tell(
            "You are listed as available. When a challenge comes, type accept or decline.",
            *(challenge_in_words(room.host, room) for room in waiting),
        )


@dataclass
class TeachingAgain(OneRoom):
    """The next room of a finished race's class, whose players are offered a seat in it."""

    request: wire.Rematch

    async def begin(self, connection: Connection) -> str:
        offers = await connection.request(wire.ListOffers(self.request.room), wire.Offers)
        if self.request.settings and connection.welcome.name in offers.names:
            raise KettingError("the class has its next room already: stop that one first")
        following = await connection.request(self.request, Snapshot)
        self.room = following.room
        return following.game


@dataclass
class Queueing(RoomPlan):
    game: str
    seats: int = 2
    bots: bool = True
    _signup: QueueSignup = field(init=False)

    async def begin(self, connection: Connection) -> str:
        self._signup = QueueSignup(connection, wire.Queue(self.game, self.seats, self.bots))
        await self._signup.enter()
        return self.game

    def accepts(self, message: Snapshot | Standings) -> bool:
        return isinstance(message, Snapshot) and self._signup.is_match(message)

    @property
    def waiting_for(self) -> str:
        others = "one more player" if self.seats == 2 else f"{self.seats - 1} more players"
        return f"Waiting for {others}{'' if self.bots else ', bots excluded'}…"

    async def prepare(self, session: RoomSession) -> None:
        session.tell(self.waiting_for)

    async def maintain(self, session: RoomSession) -> None:
        while not await self._signup.wait_for_match():
            await self.begin(session.connection)

    async def give_up(self, session: RoomSession) -> None:
        await session.connection.request(wire.Unqueue(self.game, self.seats))
        await super().give_up(session)


@dataclass
class Competing(RoomPlan):
    code: str
    _signup: TournamentSignup = field(init=False)

    async def begin(self, connection: Connection) -> str:
        self._signup = TournamentSignup(connection, self.code)
        entered = await self._signup.enter()
        if entered.slow and entered.status != "over":
            await connection.request(wire.Unfollow(entered.tournament))
            for room in [it for it in connection.rooms.values() if self.accepts(it)]:
                await connection.request(wire.Unwatch(room.room))
            games = links.command(connection, "rooms", "--mine")
            raise NoNeedToStay(f"You are entered, and needn't stay. Your games come up in: {games}")
        return entered.game

    def accepts(self, message: Snapshot | Standings) -> bool:
        return message.tournament == self._signup.code

    async def maintain(self, session: RoomSession) -> None:
        await self._signup.join_missed_games()

    async def give_up(self, session: RoomSession) -> None:
        await session.connection.request(wire.Unfollow(self._signup.code))
        await super().give_up(session)


async def seat_bots(session: RoomSession, level: str, count: int = 1) -> None:
    assert session.room
    notice = "The house bots are getting ready. The first time, this can take half a minute."
    for _ in range(count):
        overdue = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, session.tell, notice)
        try:
            await session.connection.request(wire.AddBot(session.room.room, level))
        finally:
            overdue.cancel()
