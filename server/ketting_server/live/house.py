"""The house bots: clients in a child process, so that no search runs on the server's loop."""

import asyncio
import logging
import os
import secrets
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from ketting.chain.review import ANSWER, Question
from ketting.levels import NO_ENGINE, playable_levels
from ketting.protocol.codec import to_json
from ketting.protocol.names import HOUSE_LEVELS, house_level
from ketting.system import APART

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 30.0
_ANSWER = ANSWER.encode()


class House:
    def __init__(self, enabled: bool) -> None:
        self.levels = playable_levels() if enabled else ()
        self.token = secrets.token_hex(32)  # for every house name, until the server stops
        self.on_ready: Callable[[], None] = lambda: None
        self._ready = {level: asyncio.Event() for level in self.levels}
        self._seats: dict[str, Collection[str]] = {}
        self._child: asyncio.subprocess.Process | None = None
        self._answer: asyncio.Future[bytes] | None = None

    def can_play(self, names: Iterable[str]) -> bool:
        """Whether these bots are all ready. Starting up must not cost one its turn."""
        starting = {level for level, ready in self._ready.items() if not ready.is_set()}
        return starting.isdisjoint(map(house_level, names))

    async def wait_for(self, level: str) -> None:
        await self._ready[level].wait()

    def assign(self, room: str, names: Collection[str]) -> None:
        """Say which house bots have a seat in a room."""
        before = self._seats.pop(room, ())
        if names:
            self._seats[room] = names
            self._send(room, [name for name in names if name not in before])

    async def ask(self, question: Question) -> bytes:
        """Ask the child, one question at a time. The answer is empty if it fails or is down."""
        if self._child is None:
            return b""
        self._answer = asyncio.get_running_loop().create_future()
        self._write([question])
        return await self._answer

    def restart(self) -> None:
        """End the child, so that it leaves its rooms. `supervise` starts another."""
        if self._child:
            with suppress(ProcessLookupError):
                self._child.kill()

    async def supervise(self, port: int) -> None:
        if self.levels != HOUSE_LEVELS:
            log.warning("%s", NO_ENGINE)
        loop, pause = asyncio.get_running_loop(), 0.0
        while self.levels:
            since = loop.time()
            status = await self._run_child(port)
            pause = min(2 * pause + 0.2, _LONGEST_PAUSE) if loop.time() - since < 60 else 0.2
            log.warning("the house bots stopped (status %s); starting them again", status)
            await asyncio.sleep(pause)

    async def _run_child(self, port: int) -> int | str:
        environment = {key: value for key, value in os.environ.items() if "KETTING_" not in key}
        try:
            child = self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "ketting_client.house"),
                stdin=asyncio.subprocess.PIPE,  # it ends when this closes, however we end
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                env=environment
                | {"KETTING_SERVER": f"127.0.0.1:{port}", "KETTING_TOKEN": self.token},
                **APART,
            )
        except OSError as error:
            return str(error)
        assert child.stdout and child.stderr
        relay = asyncio.create_task(_relay(child.stderr))
        try:
            for room, names in self._seats.items():
                self._send(room, names)
            async for line in child.stdout:
                if line.startswith(_ANSWER):
                    self._take_answer(line.removeprefix(_ANSWER).strip())
                elif ready := self._ready.get(line.decode().strip().removeprefix("ready ")):
                    ready.set()
                    self.on_ready()
        finally:
            self.restart()
            self._child = None
            self._take_answer(b"")
            for ready in self._ready.values():
                ready.clear()
            status = await child.wait()
            await relay
        return status

    def _take_answer(self, answer: bytes) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)

    def _send(self, room: str, names: Iterable[str]) -> None:
        self._write({"name": name, "room": room} for name in names)

    def _write(self, lines: Iterable[object]) -> None:
        if self._child and (pipe := self._child.stdin) and not pipe.is_closing():
            pipe.writelines(to_json(line) + b"\n" for line in lines)


async def _relay(complaints: asyncio.StreamReader) -> None:
    """Put what the child says into the log, in the log's own format."""
    while said := await complaints.read(2**16):
        for line in said.decode(errors="replace").splitlines():
            log.warning("%s", line)
