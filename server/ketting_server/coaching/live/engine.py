"""Questions for the engine in the house process: one at a time, and fairly shared."""

import asyncio
import time
from typing import TypeVar

import msgspec

from ketting.chain import Cell, Game
from ketting.chain.review import Question, ReviewedTurn
from ketting.levels import NO_ENGINE, playable_levels
from ketting.protocol import Code, Refused
from ketting_server.fairness.queue import FairQueue
from ketting_server.fairness.share import current_share
from ketting_server.live.house import House
from ketting_server.sessions.call import unavailable

T = TypeVar("T")

_ENGINE_LEVEL = "max"


class Engine:
    def __init__(self, house: House) -> None:
        self._house = house
        self._queue: FairQueue[tuple[Question, asyncio.Future[bytes | None]]] = FairQueue()
        self._asked = asyncio.Event()

    async def review(self, game: Game, played: Cell) -> ReviewedTurn:
        return await self._ask(Question(game.to_state(), game.seats, played), ReviewedTurn)

    async def hint(self, game: Game) -> tuple[Cell, float]:
        """The best move, and the mover's chance after it."""
        return await self._ask(Question(game.to_state(), game.seats), tuple[Cell, float])

    async def run(self) -> None:
        while await self._asked.wait():
            await self._house.wait_for(_ENGINE_LEVEL)
            _, (question, answer) = self._queue.pop()
            began = time.monotonic()
            line = None if answer.cancelled() else await self._house.ask(question)
            self._queue.charge(time.monotonic() - began)
            if not answer.cancelled():
                answer.set_result(line)
            if not self._queue:
                self._asked.clear()

    async def _ask(self, question: Question, kind: type[T]) -> T:
        if _ENGINE_LEVEL not in playable_levels():
            raise Refused(Code.BAD_SETTINGS, f"on this server, {NO_ENGINE}")
        answer: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        self._queue.push(current_share.get(), (question, answer))
        self._asked.set()
        if not (line := await answer):
            raise unavailable("the engine gave no answer")
        return msgspec.json.decode(line, type=kind)
