"""A bot on one connection: it plays the seats that its plan gets, and those that it had before."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from ketting import protocol as wire
from ketting.errors import KettingError
from ketting.protocol import Code, Refused, Snapshot
from ketting.protocol.challenges import Challenged
from ketting.text import printable
from ketting_client import pages
from ketting_client.bots import log_lines
from ketting_client.bots.default_names import ReservedName
from ketting_client.bots.seat import BotSeat
from ketting_client.bots.seat_notes import SeatNotes
from ketting_client.bots.slow_seat import SlowSeat, is_slow
from ketting_client.connection import Connection, Disconnected
from ketting_client.games import DEFAULT_GAME
from ketting_client.players.player import BotPlayer, Fault, Unstartable
from ketting_client.players.spec import Spec
from ketting_client.signups import SHUT_OUT, news_for
from ketting_client.turns import is_playing
from ketting_client.waiting import Changes, task_group, together

log = logging.getLogger(__name__)

_START_MS = 60_000
_MOST_CRASHED_GAMES = 3
_FIRST_MOVE_SECONDS = 3


@dataclass(frozen=True)
class BotOptions:
    spec: Spec
    think_ms: int | None
    pace_ms: int


class Bot:
    """Plays one name's seats. A plan takes them, and waits on the attributes with `changes`."""

    def __init__(
        self, connection: Connection, options: BotOptions, reserved: ReservedName | None
    ) -> None:
        self.connection = connection
        self.changes = Changes()
        self.seats: dict[str, BotSeat] = {}
        #: Whether a seat that the server hands it is its plan's. Its name may have others.
        self.expects: Callable[[Snapshot], bool] = lambda _: False
        #: The games that have begun, the resumed ones too.
        self.games = 0
        #: Whether it is connected, and back in all of its own seats.
        self.settled = False
        #: Counts the messages after which its challenges may have changed.
        self.calls = 0
        # Why each of its latest games went by without one answer from the player.
        self._crashed_games: list[Fault] = []
        self._needs_probe = True
        self._desk = asyncio.Lock()
        self.options, self._reserved = options, reserved
        self._notes = SeatNotes(connection.address, connection.welcome.name)
        # By game, a player that has been started ahead of its seat.
        self._spares: dict[str, BotPlayer] = {}
        self._logged_stage: dict[str, str] = {}
        self._standings: wire.Standings | None = None
        # The stream lags behind the rooms, so it may yet bring an old snapshot of one of these.
        self._finished: deque[str] = deque(maxlen=256)
        self._tasks: set[asyncio.Task[object]] = set()
        self._resuming: asyncio.Task[object] | None = None

    @property
    def playing(self) -> int:
        """How many of its games are under way."""
        return sum(seat.room.status == "playing" for seat in self.seats.values())

    @property
    def busy(self) -> int:
        """How many of those keep a player running, which a slow game doesn't."""
        quick = (seat for seat in self.seats.values() if not isinstance(seat, SlowSeat))
        return sum(seat.room.status == "playing" for seat in quick)

    async def run(self, plan: Callable[["Bot"], Awaitable[None]]) -> None:
        """Follow the plan, and then finish the games under way, even if the plan failed."""
        try:
            async with task_group() as self._group:
                self._spawn(self._listen())
                await self.changes.until(lambda: self.settled)
                try:
                    failure = await self._follow(plan)
                except asyncio.CancelledError:
                    await self._make_first_moves()
                    raise
                for task in self._tasks:
                    task.cancel()
        finally:
            self._notes.close()
            await self.drop_spares()
        if failure:
            raise failure

    async def _follow(self, plan: Callable[["Bot"], Awaitable[None]]) -> KettingError | None:
        try:
            await plan(self)
        except KettingError as error:
            if self.busy:
                log.warning("%s; stopping after the games under way", error)
            await self.changes.until(lambda: not self.busy)  # a slow game can wait for a restart
            return error
        await self.changes.until(lambda: not self.playing)
        return None

    async def _make_first_moves(self) -> None:
        """Stay a moment for a game that the queue has just given, as leaving it earns a pause."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_FIRST_MOVE_SECONDS):
                await self.changes.until(
                    lambda: (
                        not (
                            self.settled
                            and any(_is_unbegun(seat.room) for seat in self.seats.values())
                        )
                    )
                )

    def stop_if_broken(self) -> None:
        if len(crashes := self._crashed_games) >= _MOST_CRASHED_GAMES:
            raise KettingError(
                f"the player gave no answer in {len(crashes)} games: it {crashes[-1]}"
            )

    async def check_start(self) -> None:
        """Raise why the player can't start, whichever game it plays."""
        async with self.create(DEFAULT_GAME) as player:
            try:
                await player.ready()
            except Fault as fault:
                raise self._failure(player, fault) from None

    async def get_ready(self, game: str, *, strict: bool = False) -> None:
        """Have a player ready for the next seat in that game, or raise why there can't be one.

        A program that starts, but only to crash, gets a warning unless this is `strict`.
        """
        spec = self.options.spec
        player = self._spares.get(game) or self._spares.setdefault(game, self.create(game))
        try:
            await spec.make_ready(player, game)
        except Fault as fault:
            raise self._failure(player, fault) from None
        try:
            if self._needs_probe:
                await player.probe()
        except Fault as fault:
            failure = self._failure(player, fault)
            if strict or isinstance(fault, Unstartable):
                raise failure from None
            log.warning("on a trial run, %s", failure)
        self._needs_probe = False

    def has_spare(self, game: str) -> bool:
        return game in self._spares

    async def drop_spares(self) -> None:
        spares, self._spares = self._spares, {}
        await asyncio.gather(*(spare.close() for spare in spares.values()))

    async def join(self, room: str) -> None:
        joined = await self.connection.request(wire.Join(room), Snapshot)
        # The events that came right after the reply may have been read already.
        self._take_seat(self.connection.rooms.get(joined.room, joined))

    async def leave(self, room: str) -> None:
        """Give up a seat before the start. The server then says no more of that room."""
        reply = await self.connection.request(wire.Leave(room), wire.Ok)
        if seat := self.seats.get(room):
            seat.notice(reply)
            self._let_go(seat)
            self.changes.notify()

    async def take_over(self, room: str) -> None:
        """Go on in a seat that its name has, unless another process here is playing it."""
        if self._notes.hold(room):
            try:
                await self.join(room)
            except Refused as refusal:
                log.warning("room %s: %s", printable(room), refusal)
                if room not in self.connection.welcome.rooms:
                    self._notes.forget(room)

    async def take_over_own_seats(self) -> None:
        """Go on where this name sat down as a bot, which may have been on another machine."""
        welcome, request = self.connection.welcome, wire.List(mine=True, organised=False)
        if set(welcome.rooms) - self.seats.keys():
            for room in await pages.listed_rooms(self.connection, request):
                if wire.Player(welcome.name, bot=True) in room.players:
                    await self.take_over(room.room)

    def create(self, game: str) -> BotPlayer:
        return self.options.spec.create(game, start_ms=_START_MS)

    def _failure(self, player: BotPlayer, fault: Fault) -> KettingError:
        spec = self.options.spec
        for line in log_lines.output_lines(spec.stem, player.take_output()):
            log.warning("%s", line)
        return KettingError(f"{spec} {fault}")

    def _spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        task = self._group.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _listen(self) -> None:
        async for message in self.connection:
            self._receive(message)
            if seat := self.seats.get(getattr(message, "room", "")):
                seat.notice(message)
                self._update_stage(seat)
            self.changes.notify()

    def _receive(self, message: wire.Message) -> None:
        match message:
            case wire.Welcome():
                if self._resuming:
                    log.info("connected again")
                self.calls += 1
                self._resuming = self._spawn(self._resume(message.rooms))
            case Disconnected():
                log.warning("%s; connecting again", message.cause)
                self.settled = False
                if self._resuming:
                    self._resuming.cancel()
            case Challenged() | wire.ListChanged():
                self.calls += 1
            case Snapshot() if self.expects(message):
                self._take_seat(message)
            case wire.Standings():
                if news := news_for(self.connection.welcome.name, self._standings, message):
                    log.warning("%s", news)
                self._standings = message
            case wire.ShutOut():
                self._leave_group(message)
            case wire.Error(code=Code.NO_TOURNAMENT):
                raise Refused.of(message)

    def _leave_group(self, notice: wire.ShutOut) -> None:
        """Let go of the seats in a group's rooms. Its games elsewhere go on."""
        seats = [seat for seat in self.seats.values() if seat.room.group == notice.group]
        if seats or (self._standings and self._standings.group == notice.group):
            log.warning(SHUT_OUT)
        for seat in seats:
            seat.notice(notice)
            self._update_stage(seat)

    async def _resume(self, rooms: list[str]) -> None:
        await together(map(self.take_over, self._notes.broken_off(rooms)))
        self.settled = True
        self._note_seats()
        self.changes.notify()

    def _take_seat(self, room: Snapshot) -> None:
        known = room.room in self.seats or room.room in self._finished
        if known or not room.seat or room.status == "over":
            return
        seat = self.seats[room.room] = self._seat_in(room)
        self._notes.hold(room.room)
        self._spawn(seat.play())
        self._note_seats()
        self._update_stage(seat)

    def _seat_in(self, room: Snapshot) -> BotSeat:
        think_ms, pace_ms = self.options.think_ms, self.options.pace_ms
        create = partial(self.create, room.game)
        if is_slow(room.settings):
            return SlowSeat(self.connection, room, create, self._desk, think_ms, pace_ms)
        player = self._spares.pop(room.game, None) or create()
        return BotSeat(self.connection, room, player, think_ms, pace_ms)

    def _update_stage(self, seat: BotSeat) -> None:
        """Log, count or let go of a seat that has begun to wait or to play, or is done."""
        room = seat.room
        stage = "done" if seat.done else room.status
        if self._logged_stage.get(room.room) == stage:
            return
        self._logged_stage[room.room] = stage
        self.games += stage == "playing"
        if room.room in self.connection.rooms:
            log.info("%s", log_lines.line_for(room))
        elif room.group not in self.connection.shut_out_of:
            log.warning("room %s is gone from the server", printable(room.room))
        if seat.done:
            self._let_go(seat)
        self.changes.notify()

    def _let_go(self, seat: BotSeat) -> None:
        room = seat.room
        del self.seats[room.room], self._logged_stage[room.room]
        self._notes.forget(room.room)
        self._note_conduct(seat)
        if room.status == "over":
            self._finished.append(room.room)
        self._note_seats()

    def _note_conduct(self, seat: BotSeat) -> None:
        if seat.has_worked:
            self._crashed_games.clear()
        elif seat.crash:
            self._crashed_games.append(seat.crash)
            self._needs_probe = True

    def _note_seats(self) -> None:
        if self._reserved:
            self._reserved.note_seats(bool(self.seats))


def _is_unbegun(room: Snapshot) -> bool:
    """Whether this is a game from the queue in which the seat has yet to move."""
    from_queue = room.rated and not (room.tournament or room.challenge)
    state = room.state
    is_due = isinstance(state, wire.ChainState) and state.opening and state.next <= room.seat
    return from_queue and is_due and is_playing(room)
