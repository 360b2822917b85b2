"""A player's process, which can't block us, fill our memory or leave anything behind."""

import asyncio
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import cast

from ketting.system import APART, WINDOWS
from ketting_client.players import reaper, windows_jobs
from ketting_client.players.player import Fault, Unstartable
from ketting_client.players.usage import ProcessTree, Usage
from ketting_client.sandbox.trouble import MachineTrouble, oom_kills

_STDIN, _STDOUT = 0, 1
_MAX_UNREAD_BYTES = 256 * 1024
_KEPT_BYTES = 4 * 1024
# How long after an exit the last output may take, or the exit after the last output.
_SETTLE_SECONDS = 0.25
# A shell's words for a command that it can't run, and for one that it can't find.
_NOT_RUN = (126, 127)
# The last words of Java and Node, which keep to the limit that they are told.
_FULL_HEAP = (b"OutOfMemoryError: Java heap space", b"JavaScript heap out of memory")
_groups = windows_jobs if WINDOWS else reaper


class Output:
    """The end of what a player has printed for its author."""

    def __init__(self) -> None:
        self._kept = b""
        self._dropped = 0

    def add(self, data: bytes) -> None:
        self._dropped += max(0, len(self._kept) + len(data) - _KEPT_BYTES)
        self._kept = (self._kept + data)[-_KEPT_BYTES:]

    @property
    def tells_of_full_heap(self) -> bool:
        return any(words in self._kept for words in _FULL_HEAP)

    def take(self) -> str:
        gap = f"[{self._dropped} bytes left out]\n" if self._dropped else ""
        text = gap + self._kept.decode(errors="replace")
        self._kept, self._dropped = b"", 0
        return text


class Child(asyncio.SubprocessProtocol, ABC):
    """A player's process. When it exits or is killed, so is all that it has started."""

    _exit_seconds = _SETTLE_SECONDS

    def __init__(self, output: Output) -> None:
        self._output = output
        self._unread = bytearray()
        self._silent = False
        self._killed = False
        self._only_talks = False
        self._oom_kills = oom_kills()
        self._ran_short = False
        self._news = asyncio.Event()
        self._gone = asyncio.Event()

    @abstractmethod
    def usage(self) -> Usage: ...

    @abstractmethod
    def _end(self) -> None: ...

    def breach(self) -> str | None:
        """Return the limit of a sandbox that ended it, if any. It is told once.

        Raises `MachineTrouble` if the machine or its operator ended it.
        """
        if self._ran_short:
            raise MachineTrouble("this machine ran out of memory, and ended a program")
        return None

    @property
    def unread(self) -> str:
        """What it has printed that was not yet taken as a line."""
        return self._unread.decode(errors="replace").strip()

    @property
    def is_silent(self) -> bool:
        """Whether it has closed its output, as it does when it exits."""
        return self._silent

    def write(self, text: str) -> None:
        if self._stdin and not self._stdin.is_closing():
            self._stdin.write(text.encode())

    def close_input(self) -> None:
        if self._stdin:
            self._stdin.close()

    def skip_unread(self) -> None:
        """Count what it printed unasked as output, so that it isn't taken for the next answer."""
        self._output.add(bytes(self._unread))
        self._unread.clear()

    async def read_line(self) -> str:
        """Read its next line that isn't blank, without the spaces and line end around it."""
        while True:
            if breach := self.breach():
                raise Fault(breach)
            if len(self._unread) > _MAX_UNREAD_BYTES:
                raise Fault(f"printed more than {_MAX_UNREAD_BYTES // 1024} KiB at once")
            self._unread = self._unread.lstrip()
            line, ended, rest = self._unread.partition(b"\n")
            if ended or (line and self._silent):
                self._unread = rest
                return line.decode("utf-8-sig", "replace").strip()
            if self._silent:
                await self._settle(self._exit_seconds)
                kind = Unstartable if self._process.get_returncode() in _NOT_RUN else Fault
                raise kind(self.breach() or f"{self.fate()} without an answer")
            self._news.clear()
            await self._news.wait()

    async def run_out(self) -> int | None:
        """Take all that it prints as output, and give its exit status."""
        self.skip_unread()
        self._only_talks = True
        await self._gone.wait()
        return self._process.get_returncode()

    async def exit(self) -> None:
        await self._gone.wait()

    async def finish(self, grace_seconds: float) -> None:
        """Give it a moment to exit by itself, as it may be saving a file, and then end it."""
        try:
            self.close_input()
            await self._settle(min(grace_seconds, _SETTLE_SECONDS))
        finally:
            self.kill()
            await self._settle()
            self._process.close()  # Windows can be slower than that to end a process

    def kill(self) -> None:
        if not self._killed:
            self._killed = True
            self._end()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport | None, self._process.get_pipe_transport(_STDIN))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != _STDOUT or self._only_talks:
            self._output.add(data)
        elif len(self._unread) <= _MAX_UNREAD_BYTES:
            self._unread += data
            self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDOUT:
            self._silent = True
            self._news.set()

    def process_exited(self) -> None:
        # The one that the kernel ended may be a descendant, so any failure may come of it.
        has_failed = not self._killed and bool(self._process.get_returncode())
        self._ran_short = has_failed and oom_kills() > self._oom_kills
        self.kill()

    def connection_lost(self, exc: Exception | None) -> None:
        self._process.close()
        self._gone.set()

    async def _settle(self, seconds: float = _SETTLE_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._gone.wait()

    def fate(self) -> str:
        status = self._process.get_returncode()
        if status is None:
            return "closed its output"
        if status and self._output.tells_of_full_heap:
            return "used up its memory"
        if status < 0:
            return f"was ended by a signal ({signal.strsignal(-status)})"
        return f"exited with status {status}"


class LocalChild(Child):
    """A process of ours, in a group of its own."""

    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._tree = ProcessTree()

    @staticmethod
    async def start(
        command: tuple[str, ...],
        folder: Path,
        environment: Mapping[str, str],
        output: Output,
        stdin: int | None,
    ) -> "LocalChild":
        _groups.start()
        child = LocalChild(output)
        await asyncio.get_running_loop().subprocess_exec(
            lambda: child,
            *command,
            stdin=subprocess.PIPE if stdin is None else stdin,
            cwd=folder,
            env=environment,
            start_new_session=True,
            creationflags=APART["creationflags"] | _groups.CREATION_FLAGS,
        )
        return child

    def usage(self) -> Usage:
        return self._tree.usage()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._tree.started(self._process.get_pid())
        _groups.watch(self._process.get_pid())

    def process_exited(self) -> None:
        self._tree.exited()
        super().process_exited()
        # A descendant that left the group may still hold the pipes open.
        asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._process.close)

    def _end(self) -> None:
        _groups.end(self._process.get_pid())
