"""The players that are processes: `exec:`, `pipe:` and FILE.py."""

import asyncio
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from ketting.chain import Cell, Game
from ketting.errors import InvalidInput
from ketting.puzzles import Puzzle
from ketting.text import printable, quoted
from ketting_client.games import GAMES
from ketting_client.players.budget import Budget
from ketting_client.players.child import Child, Output
from ketting_client.players.launch import SCRIPT_HOST, Input, Launch
from ketting_client.players.player import BotPlayer, Fault, Overtime
from ketting_client.players.sandboxed import workplace_for
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.players.usage import Usage
from ketting_client.sandbox import view

# Fifteen digits always fit on the wire.
_COORDINATE = re.compile(r"[+-]?[0-9]{1,15}")
_POLL_SECONDS = 0.001
_PROBE_SECONDS = 0.5
_MOST_EXIT_MS = 250


class _Program(BotPlayer):
    def __init__(self, launch: Launch, start_ms: float, free_ms: float | None = None) -> None:
        """It may take `start_ms` to start. All of that is free, unless `free_ms` says how much."""
        super().__init__()
        self._command, self._start_ms, self._free_ms = launch.command, start_ms, free_ms
        self._place = workplace_for(launch)
        self._output = Output()
        self._child: Child | None = None
        self._latest: Child | None = None  # whose time can still be asked once it has ended
        self._grace_seconds = 1.0

    def take_output(self) -> str:
        return self._output.take()

    async def ready(self) -> None:
        await super().ready()
        await self._place.settled()

    async def close(self) -> None:
        """End the program. That takes a moment at most, and is finished even if cancelled."""
        closing = asyncio.create_task(self._close())
        try:
            await asyncio.shield(closing)
        finally:
            await asyncio.wait([closing])

    async def _close(self) -> None:
        try:
            await super().close()
            self._place.resume()
            await self._finish()
        finally:
            await self._place.close()

    def _abandon(self) -> None:
        if self._child:
            self._child.kill()

    async def _finish(self) -> None:
        if self._child:
            await self._child.finish(self._grace_seconds)
            self._child = None

    async def _launch(self, stdin: int | None = None) -> Child:
        self._child = self._latest = await self._place.start(self._command, self._output, stdin)
        return self._child

    def _usage(self) -> Usage:
        return self._latest.usage() if self._latest else Usage()

    def _overtime(self, budget: Budget) -> Overtime:
        hint = self._why_silent()
        return Overtime(f"{super()._overtime(budget)}{hint and f'; {hint}'}")

    def _why_silent(self) -> str:
        begun = self._child and self._child.unread
        return f"it printed {quoted(begun)} without a line end" if begun else ""


class ExecProgram(_Program):
    """`exec:COMMAND`: started for each move with the position on its input."""

    _input: Input | None = None
    _free_left_ms = 0.0

    async def choose(self, game: Game, budget: Budget) -> Cell:
        move = await super().choose(game, budget)
        self._grace_seconds = _exit_ms(budget) / 1000
        self._start_afresh()
        return move

    async def choose_timed(self, game: Game, budget: Budget, watch: Stopwatch) -> Cell:
        """Also let it exit, in what is left of its free time and then of its turn."""
        move = await super().choose_timed(game, budget, watch)
        assert self._child
        left_ms, leaving = budget.limit_ms - watch.own_ms, Stopwatch()
        try:
            with suppress(TimeoutError):
                most_ms = min(_exit_ms(budget), self._free_left_ms + left_ms)
                await leaving.run(self._child.exit(), most_ms, self._usage)
        finally:
            self._abandon()
            self._start_afresh()
        watch.charge(min(max(leaving.own_ms - self._free_left_ms, 0), left_ms))
        return move

    async def probe(self) -> None:
        """See whether it waits for a position. Only one that exits instead is shown a real one."""
        try:
            await self._run_briefly(None)
        except Fault:
            self.take_output()
            await self._run_briefly(Game())
        self.take_output()

    async def _run_briefly(self, game: Game | None) -> None:
        await self.ready()
        try:
            child = await (self._launch_with(game) if game else self._launch())
            with suppress(TimeoutError):
                async with asyncio.timeout(_PROBE_SECONDS):
                    await child.read_line()
        finally:
            self._abandon()
            self._start_afresh()

    async def _start(self) -> None:
        await self._finish()

    async def _finish(self) -> None:
        if self._input:
            self._input.close()
            self._input = None
        await super()._finish()

    async def _launch_with(self, game: Game) -> Child:
        self._input = Input(game.to_text())
        return await self._launch(self._input.pipe)

    async def _present(self, game: Game) -> None:
        """Start it on the position. Its clock starts when it reads, or its free time is up."""

        async def start_up() -> None:
            while self._has_not_read() and not (child.is_silent or child.unread):
                await asyncio.sleep(_POLL_SECONDS)

        child = await self._launch_with(game)
        free_ms, watch = self._free_ms or self._start_ms, Stopwatch()
        with suppress(TimeoutError):
            await watch.run_from_launch(start_up(), free_ms, self._usage)
        self._free_left_ms = max(free_ms - watch.own_ms, 0)
        self._owed_ms = max(watch.own_ms - free_ms, 0) if self._free_ms else 0

    def _has_not_read(self) -> bool:
        return self._input is not None and self._input.is_untouched()

    def _overtime(self, budget: Budget) -> Overtime:
        if not self._has_not_read():
            return super()._overtime(budget)
        self._start_ms = 0  # a program that hangs is not waited for twice
        return Overtime(f"{super()._overtime(budget)}; it had not begun to read the position")

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        child = self._child or await self._launch_with(game)
        answer = await child.read_line()
        if _COORDINATE.fullmatch(answer):
            answer += " " + await child.read_line()
        return _read_move(answer)


def _exit_ms(budget: Budget) -> float:
    """In a fast game, a program that lingers must be gone before its next turn."""
    return min(budget.limit_ms / 5, _MOST_EXIT_MS)


class _Resident(_Program):
    """A program that lives for one game, and answers each line of JSON with a line."""

    _LATE: str

    async def _start(self) -> None:
        await self._finish()
        child, watch = await self._launch(), Stopwatch()
        try:
            await watch.run_from_launch(self._greet(child), self._start_ms, self._usage)
        except TimeoutError:
            raise Overtime(self._LATE.format(seconds=self._start_ms / 1000)) from None
        self._place.pause()
        self._owed_ms = max(watch.own_ms - self._free_ms, 0) if self._free_ms else 0

    async def _greet(self, child: Child) -> None:
        while (line := await child.read_line()) != "ready":
            self._output.add(f"{line}\n".encode())

    async def _ask(self, **question: object) -> str:
        assert self._child
        self._child.skip_unread()
        self._child.write(msgspec.json.encode(question).decode() + "\n")
        self._place.resume()
        answer = await self._child.read_line()
        self._place.pause()
        return answer


class PipeProgram(_Resident):
    """`pipe:COMMAND`: prints `ready`, and then `x y` for each {seat, state}."""

    _LATE = "did not print and flush `ready` within {seconds:g} s"
    _has_answered = False

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        state = game.to_state(int(budget.think_ms), budget.banks)
        answer = await self._ask(seat=game.next, state=state)
        self._has_answered = True
        return _read_move(answer)

    def _why_silent(self) -> str:
        # One that is still computing is only slow, and one that has answered before does flush.
        suspect = not (self._has_answered or self._usage().runnable)
        return super()._why_silent() or ("does it flush its output after each move?" * suspect)


class ScriptProgram(_Resident):
    """FILE.py, run by `script_host` so that nothing it does can harm this process."""

    _LATE = "was still loading after {seconds:g} s"

    @staticmethod
    def command(
        path: str, seed: int | None, in_sandbox: bool, imports: Sequence[str]
    ) -> tuple[str, ...]:
        python = view.PYTHON if in_sandbox else sys.executable
        host = f"{view.OWN}/{SCRIPT_HOST.name}" if in_sandbox else str(SCRIPT_HOST)
        return python, "-P", "-u", host, path, "" if seed is None else str(seed), *imports

    async def _greet(self, child: Child) -> None:
        functions = _returned(await child.read_line())
        if not isinstance(functions, list):
            raise Fault("wrote on the line that Ketting keeps for its answers")
        self.games = tuple(name for name, game in GAMES.items() if game.bot_function in functions)

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        state = game.to_state(banks=budget.banks)
        match await self._call("choose", budget, state=state, seats=game.seats):
            case [x, y] if type(x) is type(y) is int:
                return _read_move(f"{x} {y}")
            case other:
                raise Fault(f"returned {printable(repr(other)[:40])} instead of two integers x, y")

    async def _solve(self, puzzle: Puzzle, budget: Budget) -> Any:
        answer = await self._call("solve", budget, puzzle=puzzle)
        try:
            return puzzle.canonical(answer)
        except InvalidInput as error:
            raise Fault(f"gave a malformed answer: {error}") from None

    async def _call(self, function: str, budget: Budget, **about: object) -> Any:
        return _returned(await self._ask(function=function, time_ms=int(budget.think_ms), **about))


def _read_move(answer: str) -> Cell:
    match answer.split():
        case [x, y] if _COORDINATE.fullmatch(x) and _COORDINATE.fullmatch(y):
            return int(x), int(y)
    raise Fault(f"printed {quoted(answer)} instead of two integers, x and y")


def _returned(line: str) -> Any:
    try:
        reply = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        raise Fault(f"gave an unreadable answer, {quoted(line)}") from None
    if "fault" in reply:
        raise Fault(printable(str(reply["fault"])[:300]))
    return reply.get("value")
