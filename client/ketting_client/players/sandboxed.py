"""A player's workplace in a sandbox."""

import os
from contextlib import suppress
from pathlib import Path

from ketting_client.players.child import Child, Output
from ketting_client.players.launch import SCRIPT_HOST, Launch
from ketting_client.players.player import Fault
from ketting_client.players.usage import Usage
from ketting_client.players.workplace import Workplace
from ketting_client.sandbox.box import Box, SandboxError

_WARDEN = "1"


def workplace_for(launch: Launch) -> Workplace:
    return Sandboxed(launch) if launch.sandbox else Workplace(launch)


class Sandboxed(Workplace):
    """A workplace in one box for the whole game, unless the program goes over a limit."""

    _box: Box | None = None

    @property
    def folder(self) -> Path:
        assert self._box
        return self._box.folder

    def pause(self) -> None:
        if self._box:
            self._box.pause()

    def resume(self) -> None:
        if self._box:
            self._box.resume()

    async def settled(self) -> None:
        if self._box:
            await self._box.settled()

    async def close(self) -> None:
        box, self._box = self._box, None
        if box:
            await box.close()

    async def _start(self, command: tuple[str, ...], output: Output, stdin: int | None) -> Child:
        if self._box and self._box.has_ended:
            try:
                breach = self._box.take_breach()
            finally:
                await self.close()
            if breach:  # after its last answer
                raise Fault(breach)
        self._box = self._box or await self._open()
        await self._box.start(command, child := _BoxedChild(output, self._box), stdin)
        return child

    async def _open(self) -> Box:
        assert self._launch.sandbox and self._launch.folder
        try:
            return await Box.open(self._launch.sandbox, self._launch.folder, [SCRIPT_HOST])
        except OSError as error:
            raise SandboxError(f"the sandbox did not start: {error}") from None


class _BoxedChild(Child):
    _exit_seconds = 5  # a busy warden is late to say what ended it

    def __init__(self, output: Output, box: Box) -> None:
        super().__init__(output)
        self._box = box
        self._cpu_ms = 0.0
        self._total_ms, _, _ = _look(box.proc)
        self._processes: list[str] | None = None

    def usage(self) -> Usage:
        """Measure the box. A process that nobody waits for takes its CPU time along as it exits.

        So while processes come and go, the program is not taken to be waiting for the machine.
        """
        total_ms, runnable, processes = _look(self._box.proc)
        self._cpu_ms += max(total_ms - self._total_ms, 0)
        is_steady = self._processes in (None, processes)
        self._total_ms, self._processes = total_ms, processes
        return Usage(self._cpu_ms, runnable and is_steady)

    def breach(self) -> str | None:
        return self._box.take_breach() or super().breach()

    def _end(self) -> None:
        self._process.kill()


def _look(proc: Path) -> tuple[float, bool, list[str]]:
    """Read a box's CPU time in ms, whether anything in it wants a core, and its processes."""
    ticks, runnable = 0, False
    processes = [name for name in os.listdir(proc) if name.isdigit()]  # noqa: PTH208 (for speed)
    for pid in processes:
        with suppress(OSError, IndexError):  # it has gone meanwhile
            fields = _stat(f"{proc}/{pid}")
            own, of_children = fields[11:13], fields[13:15]
            ticks += sum(map(int, of_children if pid == _WARDEN else own + of_children))
            if pid != _WARDEN and not runnable:
                runnable = fields[0] == b"R" or (fields[17] != b"1" and _has_running(proc / pid))
    return 1000 * ticks / os.sysconf("SC_CLK_TCK"), runnable, processes


def _has_running(process: Path) -> bool:
    return any(_stat(str(thread))[0] == b"R" for thread in (process / "task").iterdir())


def _stat(task: str) -> list[bytes]:
    """Read a task's fields after its name, starting with its state."""
    with open(f"{task}/stat", "rb", buffering=0) as file:  # noqa: PTH123 (for speed)
        return file.read(4096).rpartition(b")")[2].split()
