"""Runs one student's code from outside, and starts it again whenever it hangs or dies."""

import asyncio
import json
import marshal
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from ketting.text import printable
from ketting_client.marking.source import Program
from ketting_client.players.child import Child, Output
from ketting_client.players.launch import Launch
from ketting_client.players.player import Fault, Overtime
from ketting_client.players.sandboxed import workplace_for
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.trouble import MachineTrouble
from ketting_client.sandbox.view import PYTHON

#: CPU time for a statement or a call, where a right answer needs a few milliseconds.
LIMIT_MS = 1000
_IMPORT_MS, _IN_ALL_MS = 10_000, 60_000
_LOOK_MS, _IDLE_MS = 20, 2000
_HOST = Path(__file__).with_name("host.py")

_Reply = tuple[Literal["done", "raised", "at", "skipped"], str]


class Raised(Exception):
    """The student's code raised this."""


class _HostLaunch(Launch):
    def variables(self) -> dict[str, str]:
        return {**super().variables(), "PYTHONHASHSEED": "0"}


def _launch(folder: Path, sandbox: Sandbox | None) -> Launch:
    """Start the host with sets in the same order each time, so that a mark is no matter of luck."""
    python = ("env", "PYTHONHASHSEED=0", PYTHON, "-s") if sandbox else (sys.executable,)
    command = (*python, "-B", "-P", "-c", _HOST.read_text("utf-8"))
    return _HostLaunch(command, folder, sandbox and sandbox.without_puzzles())


class Runner:
    """What the student's code does raises `Raised`, or `Fault` if that ends its process."""

    def __init__(self, program: Program, folder: Path, sandbox: Sandbox | None) -> None:
        #: The statements at the top that failed, each with its cause.
        self.mishaps: dict[str, str] = {}
        #: The CPU time of the latest answer.
        self.took_ms = 0.0
        self._program, self._launch = program, _launch(folder, sandbox)
        self._statements = {
            f"{file}:{number}": (f"{file}, line {statement.line}", statement.is_import)
            for file, statements in program.statements.items()
            for number, statement in enumerate(statements)
        }
        self._workplace = workplace_for(self._launch)
        self._child: Child | None = None
        self._loaded: tuple[str, str] | None = None
        self._skipped: list[str] = []
        self._deaths = Counter[str]()
        self._spent_ms = 0.0

    async def begin(self, part: str, file: str, stand_ins: str) -> bool:
        """Get ready for a case, and tell whether the file was loaded afresh for it."""
        is_fresh = self._loaded != (file, stand_ins)
        while self._loaded != (file, stand_ins):
            if self._spent_ms > _IN_ALL_MS:
                raise Overtime(f"was not run, as all calls together get {_IN_ALL_MS // 1000} s")
            await self._load(file, stand_ins)
        await self._ask(["case", part], LIMIT_MS)
        return is_fresh

    async def run(self, line: str, limit_ms: float) -> str:
        """Run a line of the case, and give the `repr` of its value."""
        return await self._ask(["run", line], limit_ms)

    def forget(self) -> None:
        """Have the next case start without what the calls so far have left behind."""
        self._loaded = None

    async def close(self) -> None:
        await self._stop()
        await self._workplace.close()

    async def _load(self, file: str, stand_ins: str) -> None:
        """Load a file, or else learn which statement to do without."""
        self._child = self._child or await self._start()
        self._child.write(f"{json.dumps(['load', file, self._skipped, stand_ins])}\n")
        at, place, is_import = "", "", False
        try:
            while (reply := await self._reply(_IMPORT_MS if is_import else LIMIT_MS))[0] != "done":
                kind, text = reply
                if kind == "raised":
                    raise Raised(text)
                if kind == "skipped":
                    self.mishaps.setdefault(place, f"raised {text}".removesuffix(f" ({place})"))
                elif text in self._statements:
                    at, (place, is_import) = text, self._statements[text]
        except Fault as fault:
            if not at or at in self._skipped:
                raise
            self._deaths[at] += 1
            # A process that died once may have been ended from outside.
            if isinstance(fault, Overtime) or self._deaths[at] > 1:
                self._skipped.append(at)
                self.mishaps[place] = str(fault)
        else:
            self._loaded = file, stand_ins

    async def _start(self) -> Child:
        with suppress(Fault, Raised):  # the student's code may have spoilt the workplace
            return await self._start_host()
        await self.close()
        try:
            return await self._start_host()
        except (Fault, Raised) as cause:
            raise MachineTrouble(f"Python does not run for the marking: {cause}") from None

    async def _start_host(self) -> Child:
        child = self._child = await self._workplace.start(self._launch.command, Output())
        await self._reply(_IMPORT_MS, idle_ms=_IN_ALL_MS)
        codes = {file: [it.code for it in of] for file, of in self._program.statements.items()}
        about = (self._program.uses_numpy, self._program.outer_packages)
        await self._ask(
            ["program", marshal.dumps(codes).hex(), *about], _IMPORT_MS, idle_ms=_IN_ALL_MS
        )
        return child

    async def _stop(self) -> None:
        child, self._child, self._loaded = self._child, None, None
        if child:
            await child.finish(0)

    async def _ask(self, order: list[object], limit_ms: float, idle_ms: float = _IDLE_MS) -> str:
        assert self._child
        self._child.write(f"{json.dumps(order)}\n")
        while (reply := await self._reply(limit_ms, idle_ms))[0] != "done":
            if reply[0] == "raised":
                raise Raised(reply[1])
        return reply[1]

    async def _reply(self, limit_ms: float, idle_ms: float = _IDLE_MS) -> _Reply:
        try:
            return _decoded(await self._line(limit_ms, idle_ms))
        except Fault:
            await self._stop()
            raise

    async def _line(self, limit_ms: float, idle_ms: float) -> str:
        """Read a line. Waiting for a core is free, however long a busy machine makes it."""
        assert self._child
        reading = asyncio.create_task(self._child.read_line())
        before_ms, self.took_ms, idled_ms = self._child.usage().cpu_ms, 0, 0
        try:
            while not (await asyncio.wait([reading], timeout=_LOOK_MS / 1000))[0]:
                usage = self._child.usage()
                if not usage.runnable and usage.cpu_ms - before_ms == self.took_ms:
                    idled_ms += _LOOK_MS
                self.took_ms = usage.cpu_ms - before_ms
                if self.took_ms > limit_ms:
                    raise Overtime("did not finish in time, as in an endless loop")
                if idled_ms > idle_ms:
                    raise Overtime("kept waiting for something")
            # Every line costs something, so that no stream of them lasts for ever.
            if self._spent_ms > 2 * _IN_ALL_MS:
                raise Overtime("did not stop writing")
            return reading.result()
        finally:
            self._spent_ms += self.took_ms + idled_ms + 0.1
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)


def _decoded(line: str) -> _Reply:
    try:
        kind, text = msgspec.json.decode(line, type=_Reply)
    except msgspec.DecodeError:
        raise Fault("wrote to a file that is not its own") from None
    return kind, printable(text)
