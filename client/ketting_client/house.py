"""The house bots' process, which a server starts with KETTING_SERVER and KETTING_TOKEN.

It prints `ready LEVEL` as each level becomes playable. Each line of its input is a seat to play,
{"name", "room"}, or a `Question` about a position. It exits when that input closes.
"""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec

from ketting import protocol as wire
from ketting.chain.review import Question
from ketting.errors import KettingError
from ketting.levels import NO_ENGINE, playable_levels
from ketting.protocol import Refused, Snapshot
from ketting.protocol.names import house_level
from ketting.system import input_for_thread, set_up_output
from ketting.text import printable, quoted
from ketting_client.bots.answering import answer_questions
from ketting_client.bots.bot_process import run_until_stopped
from ketting_client.bots.pacing import HouseSeat, SearchQueue
from ketting_client.connection import TEMPORARY_REFUSALS, Connection
from ketting_client.games import GAMES
from ketting_client.players.built_in import prepare
from ketting_client.waiting import in_thread, task_group
from ketting_client.websocket import Unreachable, back_off

log = logging.getLogger(__name__)

_NICENESS = 5


class SeatOrder(msgspec.Struct):
    name: str
    room: str


class HouseBot:
    """Plays one house bot's name, and is connected for as long as it has rooms."""

    def __init__(
        self, server: str, token: str, name: str, level: str, searches: SearchQueue
    ) -> None:
        self._server, self._token, self._name = server, token, name
        self._level, self._searches = level, searches
        # The rooms to sit down in. None only wakes `_serve`, to see whether any seat is left.
        self._orders: asyncio.Queue[str | None] = asyncio.Queue()
        self._seats: dict[str, HouseSeat] = {}

    def order(self, room: str) -> None:
        self._orders.put_nowait(room)

    async def run(self) -> None:
        while True:
            if room := await self._orders.get():
                self.order(room)
                await self._serve_with_retries()

    async def _serve_with_retries(self) -> None:
        for pause in back_off():
            try:
                await self._serve()
                return
            except KettingError as error:
                temporary = isinstance(error, Refused) and error.code in TEMPORARY_REFUSALS
                log.warning("%s: %s", self._name, error)
                if not temporary and not isinstance(error, Unreachable):
                    self._orders, self._seats = asyncio.Queue(), {}
                    return
            await asyncio.sleep(pause)

    async def _serve(self) -> None:
        connection = Connection(self._server, self._name, token=self._token, bot=True)
        async with connection, task_group() as tasks:
            listening = tasks.create_task(self._listen(connection))
            while self._seats or not self._orders.empty():
                room = await self._orders.get()
                if room and (seat := await self._sit(connection, room)):
                    tasks.create_task(self._play(connection, seat))
            listening.cancel()

    async def _sit(self, connection: Connection, room: str) -> HouseSeat | None:
        # Never `join`: if the bot was kicked meanwhile, that would take a new seat.
        try:
            await connection.request(wire.Watch(room), Snapshot)
        except Refused as refusal:
            log.warning("%s, room %s: %s", self._name, quoted(room), refusal)
            return None
        if room in self._seats or room not in connection.rooms:
            return None
        seat = HouseSeat(connection, connection.rooms[room], self._level, self._searches)
        self._seats[room] = seat
        return seat

    async def _play(self, connection: Connection, seat: HouseSeat) -> None:
        room = seat.room.room
        await seat.play()
        latest = connection.rooms.get(room)
        if latest and latest.status != "over" and not latest.seat:
            with suppress(Refused):
                await connection.request(wire.Unwatch(room))
        del self._seats[room]
        self._orders.put_nowait(None)

    async def _listen(self, connection: Connection) -> None:
        async for message in connection:
            if seat := self._seats.get(getattr(message, "room", "")):
                seat.notice(message)


async def run_house_bots(server: str, token: str) -> None:
    searches = SearchQueue()
    bots: dict[str, HouseBot] = {}
    questions: asyncio.Queue[Question] = asyncio.Queue()
    async with task_group() as group:
        tasks = [group.create_task(_prepare_levels())]
        tasks.append(group.create_task(answer_questions(questions, searches)))
        async for order in _orders():
            if isinstance(order, Question):
                questions.put_nowait(order)
                continue
            if (level := house_level(order.name)) is None:
                log.warning("%s is no house bot's name", quoted(order.name))
                continue
            if level not in playable_levels():  # a seat from before
                log.warning("%s can't play: %s", order.name, NO_ENGINE)
                continue
            if order.name not in bots:
                bots[order.name] = HouseBot(server, token, order.name, level, searches)
                tasks.append(group.create_task(bots[order.name].run()))
            bots[order.name].order(order.room)
        for task in tasks:
            task.cancel()


async def _prepare_levels() -> None:
    for level in playable_levels():
        for game in GAMES:
            await prepare(level, game)
        print(f"ready {level}", flush=True)


async def _orders() -> AsyncIterator[SeatOrder | Question]:
    # Not sys.stdin, whose lock a waiting thread would still hold when the interpreter exits.
    source = open(input_for_thread(), "rb", closefd=False)  # noqa: SIM115 (a close would wait too)
    while line := await in_thread(source.readline):
        try:
            fields = msgspec.json.decode(line, type=dict[str, object])
            if "state" in fields:
                yield msgspec.convert(fields, Question)
            else:
                yield msgspec.convert(fields, SeatOrder)
        except ValueError as error:
            log.warning("skipped a line: %s", printable(str(error)))


def main() -> None:
    set_up_output()
    logging.basicConfig(format="house bots: %(message)s")
    # The clients tell of a slow start themselves, and offline this is their terminal.
    logging.getLogger("ketting_client.ai").setLevel(logging.ERROR)
    server, token = os.environ.get("KETTING_SERVER"), os.environ.get("KETTING_TOKEN")
    if not server or not token:
        sys.exit("house bots: KETTING_SERVER and KETTING_TOKEN have to be set")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    if sys.platform != "win32":  # a reload may be sent to all of a service's processes
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    # The compiler holds the interpreter's lock, and a move needs it back a dozen times.
    sys.setswitchinterval(0.0005)
    run_until_stopped(run_house_bots(server, token))


if __name__ == "__main__":
    main()
