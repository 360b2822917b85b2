"""Two players who replay a game that was worked out beforehand, whatever the server."""

import asyncio
from abc import ABC, abstractmethod
from random import Random
from time import perf_counter

from ketting.chain import Game
from ketting.chain.board import Cell
from ketting_client.load.load_socket import LoadError, LoadSocket

MoveScript = list[Cell]


def random_game(rng: Random) -> MoveScript:
    """Play a random game on the usual board, and return its moves."""
    game, moves = Game(), []
    while game.next:
        moves.append(rng.choice(game.legal_moves()))
        game = game.play(*moves[-1])
    return moves


class LoadTable(ABC):
    def __init__(self, script: MoveScript) -> None:
        self.script = script
        self.lines: list[LoadSocket] = []  # by seat
        self.latencies: list[float] = []  # seconds from each move until the opponent saw it
        self.turn = 0  # the last one sent
        self._last = 0
        self._loop = asyncio.get_running_loop()
        self._over: asyncio.Future[None] = self._loop.create_future()
        self._pace = self._due = self._sent_at = 0.0

    @abstractmethod
    async def seat(self) -> None:
        """Open a match with both players in it."""

    @abstractmethod
    def write_move(self, turn: int, x: int, y: int) -> bytes | str: ...

    @abstractmethod
    def read(self, message: bytes) -> int | None:
        """Return the turn that a message says was played, if any; raises `LoadError`."""

    async def play(self, pace: float = 0, until: int | None = None, due: float = 0) -> None:
        """Play on to a turn or the end, a move every `pace` seconds or else flat out.

        `due` is when this move should have been made, so that a late start shifts no later one.
        """
        self._over = self._loop.create_future()
        self._pace, self._due = pace, due or self._loop.time()
        self._last = until or len(self.script)
        self.turn %= len(self.script)
        first, second = self.lines
        first.on_message = lambda message: self._take(message, awaited=0)
        second.on_message = lambda message: self._take(message, awaited=1)
        first.on_lost = second.on_lost = self._fail
        try:
            self._move()
            await self._over
        finally:
            first.on_message = second.on_message = first.on_lost = second.on_lost = None

    def close(self) -> None:
        while self.lines:
            self.lines.pop().close()

    def _move(self) -> None:
        if not self._over.done():
            message = self.write_move(self.turn + 1, *self.script[self.turn])
            line = self.lines[self.turn % 2]
            self.turn += 1
            self._sent_at = perf_counter()
            line.send(message)

    def _take(self, message: bytes, awaited: int) -> None:
        """Time an opponent's move as it arrives, and answer it. `awaited` is its turn's parity."""
        try:
            turn = self.read(message)
        except LoadError as error:
            self._fail(error)
            return
        if turn != self.turn or turn % 2 != awaited or self._over.done():
            return
        self.latencies.append(perf_counter() - self._sent_at)
        if turn == self._last:
            self._over.set_result(None)
        elif self._pace:
            self._due += self._pace
            self._loop.call_at(self._due, self._move)
        else:
            self._move()

    def _fail(self, error: LoadError) -> None:
        if not self._over.done():
            self._over.set_exception(error)
