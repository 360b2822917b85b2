"""What every kind of player does: get ready off the clock, and answer on it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from ketting.chain import Cell, Game
from ketting.errors import KettingError
from ketting.games import CHAIN
from ketting.puzzles import Puzzle

T = TypeVar("T")


class Fault(KettingError):
    """A player crashed, printed nonsense or did not start. The message follows its name."""


class Overtime(Fault):
    """A player took too long."""


@dataclass(frozen=True)
class Budget:
    """A player is stopped at `limit_ms`. `wish_ms` is how long the user would have it think."""

    limit_ms: float
    wish_ms: float | None = None

    @property
    def think_ms(self) -> float:
        """The time that the player is told it has, which leaves some to hand the answer over."""
        usable = self.limit_ms - min(self.limit_ms / 5, 250)
        return max(1, min(usable, self.wish_ms or usable))


class Player(ABC):
    """One player for one game. After a fault, it starts afresh in the background."""

    #: What it can play; certain once it is ready.
    games: tuple[str, ...] = (CHAIN.name,)

    def __init__(self) -> None:
        self._starting: asyncio.Task[Fault | None] | None = None

    async def __aenter__(self) -> Self:
        self._warm_up()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def ready(self) -> None:
        """Wait until it can answer at once. Raises `Fault` if it fails to start."""
        starting = self._warm_up()
        if not starting.done():
            await asyncio.wait([starting])  # unlike a plain await, a deadline won't cancel it
        if not starting.cancelled() and (fault := starting.result()):
            self._starting = None
            raise fault

    async def choose(self, game: Game, budget: Budget) -> Cell:
        """Its move, which may be illegal. Raises `Fault` if it gives none."""
        return await self._on_the_clock(lambda rest: self._choose(game, rest), budget)

    async def solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        """Its answer, which is well formed. Raises `Fault` if it gives none."""
        return await self._on_the_clock(lambda rest: self._solve(puzzle, rest), budget)

    def take_output(self) -> str:
        """The end of what it has printed besides its answers since the last call."""
        return ""

    async def close(self) -> None:
        if self._starting:
            self._starting.cancel()
            await asyncio.wait([self._starting])

    @abstractmethod
    async def _start(self) -> None: ...

    @abstractmethod
    def _abandon(self) -> None:
        """Drop the work on an answer that is no longer wanted."""

    @abstractmethod
    async def _choose(self, game: Game, budget: Budget) -> Cell: ...

    async def _solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        raise Fault("plays only chain reaction")

    def _warm_up(self) -> asyncio.Task[Fault | None]:
        async def start() -> Fault | None:
            try:
                await self._start()
            except Fault as fault:
                self._abandon()
                return fault
            return None

        self._starting = self._starting or asyncio.create_task(start())
        return self._starting

    def _start_afresh(self) -> None:
        self._starting = None
        self._warm_up()

    async def _on_the_clock(self, work: Callable[[Budget], Awaitable[T]], budget: Budget) -> T:
        now = asyncio.get_running_loop().time
        deadline = now() + budget.limit_ms / 1000
        try:
            async with asyncio.timeout_at(deadline):
                await self.ready()
                try:
                    return await work(replace(budget, limit_ms=1000 * (deadline - now())))
                except BaseException:
                    self._abandon()
                    self._start_afresh()
                    raise
        except TimeoutError:
            raise Overtime(f"gave no answer within {budget.limit_ms:.0f} ms") from None
