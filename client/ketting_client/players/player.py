"""What every kind of player does: get ready off the clock, and answer on it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self, TypeVar

from ketting.chain import Cell, Game
from ketting.errors import KettingError
from ketting.games import CHAIN
from ketting.puzzles import Puzzle
from ketting_client.players.budget import Budget
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.players.usage import Usage
from ketting_client.sandbox.trouble import MachineTrouble

T = TypeVar("T")


class Fault(KettingError):
    """A player crashed, printed nonsense or did not start. The message follows its name."""


class Overtime(Fault):
    """A player took too long."""


class Unstartable(Fault):
    """The system refuses to run the program at all."""


class BotPlayer(ABC):
    """One player for one game. After a fault, it starts afresh in the background."""

    #: What it can play; certain once it is ready.
    games: tuple[str, ...] = (CHAIN.name,)

    def __init__(self) -> None:
        self._starting: asyncio.Task[KettingError | None] | None = None
        #: What its start took beyond the free time, which comes off its next turn.
        self._owed_ms = 0.0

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

    async def probe(self) -> None:
        """Raise `Fault` if it is sure to fail at its first turn, where `ready` can't tell."""
        await self.ready()

    async def choose(self, game: Game, budget: Budget) -> Cell:
        """Ask for a move, legal or not, by the wall clock. Raises `Fault` if it gives none."""
        with _any_trouble_as_a_fault():
            return await self._on_the_clock(lambda rest: self._choose(game, rest), budget)

    async def choose_timed(self, game: Game, budget: Budget, watch: Stopwatch) -> Cell:
        """Ask for a move, for a referee on this machine: only the player's own time counts."""
        await self.ready()
        with self._afresh_on_failure():
            await self._present(game)
            return await self._in_own_time(lambda rest: self._choose(game, rest), budget, watch)

    async def solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        """Ask for a well-formed answer. Raises `Fault` if it gives none."""
        with _any_trouble_as_a_fault():
            return await self._on_the_clock(lambda rest: self._solve(puzzle, rest), budget)

    async def solve_timed(self, puzzle: Puzzle, budget: Budget, watch: Stopwatch) -> Any:
        """Ask for an answer, with only the player's own time counted."""
        await self.ready()
        with self._afresh_on_failure():
            return await self._in_own_time(lambda rest: self._solve(puzzle, rest), budget, watch)

    def take_output(self) -> str:
        """Take the end of what it has printed besides its answers since the last call."""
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

    @abstractmethod
    def _usage(self) -> Usage: ...

    async def _solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        raise Fault("plays only chain reaction")

    async def _present(self, game: Game) -> None:  # noqa: B027 (most have nothing to do)
        """Do what this position needs before the player's own time begins."""

    def _overtime(self, budget: Budget) -> Overtime:
        """Word a timeout while the player is still at it, and can be looked at for a cause."""
        return Overtime(f"gave no answer within {budget.limit_ms:.0f} ms")

    def _warm_up(self) -> asyncio.Task[KettingError | None]:
        async def start() -> KettingError | None:
            try:
                await self._start()
            except (Fault, MachineTrouble) as fault:
                self._abandon()
                return fault
            return None

        self._starting = self._starting or asyncio.create_task(start())
        return self._starting

    def _start_afresh(self) -> None:
        self._starting = None
        self._warm_up()

    @contextmanager
    def _afresh_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._abandon()
            self._start_afresh()
            raise

    async def _in_own_time(
        self, work: Callable[[Budget], Coroutine[Any, Any, T]], budget: Budget, watch: Stopwatch
    ) -> T:
        owed_ms, self._owed_ms = self._owed_ms, 0
        watch.charge(owed_ms)
        rest = replace(budget, limit_ms=budget.limit_ms - owed_ms)
        try:
            return await watch.run(work(rest), budget.limit_ms, self._usage)
        except TimeoutError:
            if rest.limit_ms < 0:
                raise Overtime(
                    f"took {owed_ms:.0f} ms longer to start than an empty program may, "
                    f"and a turn has {budget.limit_ms:.0f} ms"
                ) from None
            raise self._overtime(budget) from None

    async def _on_the_clock(self, work: Callable[[Budget], Awaitable[T]], budget: Budget) -> T:
        now = asyncio.get_running_loop().time
        deadline = now() + budget.limit_ms / 1000
        try:
            async with asyncio.timeout_at(deadline):
                await self.ready()
        except TimeoutError:
            raise Overtime(f"was still starting after {budget.limit_ms:.0f} ms") from None
        with self._afresh_on_failure():
            try:
                async with asyncio.timeout_at(deadline):
                    return await work(replace(budget, limit_ms=1000 * (deadline - now())))
            except TimeoutError:
                raise self._overtime(budget) from None


@contextmanager
def _any_trouble_as_a_fault() -> Iterator[None]:
    """Lose only this turn on a server, where no game can be played again."""
    try:
        yield
    except MachineTrouble as trouble:
        raise Fault(f"gave no answer, as {trouble}") from None
