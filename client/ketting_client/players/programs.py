"""The players that are processes: `exec:`, `pipe:` and FILE.py."""

import asyncio
import re
import sys
from collections.abc import Sequence
from typing import Any

import msgspec

from ketting.chain import Cell, Game
from ketting.errors import InvalidInput
from ketting.puzzles import Puzzle
from ketting.text import printable, quoted
from ketting_client.games import GAMES
from ketting_client.players.child import Child, Output
from ketting_client.players.player import Budget, Fault, Overtime, Player

# Fifteen digits always fit on the wire.
_COORDINATE = re.compile(r"[+-]?[0-9]{1,15}")


class _Program(Player):
    def __init__(self, command: Sequence[str], start_ms: float) -> None:
        super().__init__()
        self._command, self._start_ms = command, start_ms
        self._output = Output()
        self._child: Child | None = None
        self._grace_seconds = 1.0

    def take_output(self) -> str:
        return self._output.take()

    async def close(self) -> None:
        await super().close()
        await self._finish()

    def _abandon(self) -> None:
        if self._child:
            self._child.kill()

    async def _finish(self) -> None:
        if self._child:
            await self._child.finish(self._grace_seconds)
            self._child = None

    async def _launch(self) -> Child:
        self._child = await Child.start(self._command, self._output)
        return self._child


class Contest(_Program):
    """`exec:COMMAND`: started for each move with the position on its input."""

    async def _start(self) -> None:
        await self._finish()

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        child = await self._launch()
        child.write(game.to_text())
        child.close_input()
        answer = await child.read_line()
        if _COORDINATE.fullmatch(answer):
            answer += " " + await child.read_line()
        move = _read_move(answer)
        # In a fast game, a program that lingers must be gone before its next turn.
        self._grace_seconds = budget.limit_ms / 5000
        self._start_afresh()
        return move


class _Resident(_Program):
    """A program that lives for one game, and answers each line of JSON with a line."""

    _LATE: str

    async def _start(self) -> None:
        await self._finish()
        try:
            async with asyncio.timeout(self._start_ms / 1000):
                await self._greet(await self._launch())
        except TimeoutError:
            raise Overtime(self._LATE.format(seconds=self._start_ms / 1000)) from None

    async def _greet(self, child: Child) -> None:
        while (line := await child.read_line()) != "ready":
            self._output.add(f"{line}\n".encode())

    async def _ask(self, **question: object) -> str:
        assert self._child
        self._child.skip_unread()
        self._child.write(msgspec.json.encode(question).decode() + "\n")
        return await self._child.read_line()


class Pipe(_Resident):
    """`pipe:COMMAND`: prints `ready`, and then `x y` for each {seat, state}."""

    _LATE = "did not print and flush `ready` within {seconds:g} s"

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        state = game.to_state(int(budget.think_ms))
        return _read_move(await self._ask(seat=game.next, state=state))


class Script(_Resident):
    """FILE.py, run by `script_host` so that nothing it does can harm this process."""

    _LATE = "was still loading after {seconds:g} s"

    def __init__(self, path: str, seed: int | None, start_ms: float) -> None:
        host = [sys.executable, "-P", "-u", "-m", f"{__package__}.script_host"]
        super().__init__([*host, path, "" if seed is None else str(seed)], start_ms)

    async def _greet(self, child: Child) -> None:
        functions = _returned(await child.read_line())
        self.games = tuple(name for name, game in GAMES.items() if game.bot_function in functions)

    async def _choose(self, game: Game, budget: Budget) -> Cell:
        match await self._call("choose", budget, state=game.to_state(), seats=game.seats):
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
