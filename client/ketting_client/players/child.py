"""A player's process, which can't block us, fill our memory or leave anything behind."""

import asyncio
import os
import signal
import subprocess
from contextlib import suppress
from typing import cast

from ketting_client.players import reaper
from ketting_client.players.launch import Launch
from ketting_client.players.player import Fault, Unstartable
from ketting_client.players.usage import ProcessTree

_STDIN, _STDOUT = 0, 1
_MAX_UNREAD_BYTES = 256 * 1024
_KEPT_BYTES = 4 * 1024
# How long after an exit the last output may take, or the exit after the last output.
_SETTLE_SECONDS = 0.25
_HAS_GROUPS = hasattr(os, "killpg")


class Output:
    """The end of what a player has printed for its author."""

    def __init__(self) -> None:
        self._kept = b""
        self._dropped = 0

    def add(self, data: bytes) -> None:
        self._dropped += max(0, len(self._kept) + len(data) - _KEPT_BYTES)
        self._kept = (self._kept + data)[-_KEPT_BYTES:]

    def take(self) -> str:
        gap = f"[{self._dropped} bytes left out]\n" if self._dropped else ""
        text = gap + self._kept.decode(errors="replace")
        self._kept, self._dropped = b"", 0
        return text


class Child(asyncio.SubprocessProtocol):
    """A process in a group of its own. When it exits or is killed, so is the whole group."""

    def __init__(self, output: Output) -> None:
        self.processes = ProcessTree()
        self._output = output
        self._unread = bytearray()
        self._silent = False
        self._killed = False
        self._news = asyncio.Event()
        self._gone = asyncio.Event()

    @staticmethod
    async def start(launch: Launch, output: Output, stdin: int = subprocess.PIPE) -> "Child":
        """Every player's process starts here. Without a `stdin`, it reads what `write` is given."""
        if _HAS_GROUPS:
            reaper.start()
        child = Child(output)
        try:
            await asyncio.get_running_loop().subprocess_exec(
                lambda: child,
                *launch.command,
                stdin=stdin,
                cwd=launch.folder,
                env=launch.variables(),
                start_new_session=True,
            )
        except OSError as error:
            raise Unstartable(f"could not be started: {launch.explain(error)}") from None
        return child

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
        """Its next line that isn't blank, without the spaces and line end around it."""
        while True:
            if len(self._unread) > _MAX_UNREAD_BYTES:
                raise Fault(f"printed more than {_MAX_UNREAD_BYTES // 1024} KiB at once")
            self._unread = self._unread.lstrip()
            line, ended, rest = self._unread.partition(b"\n")
            if ended or (line and self._silent):
                self._unread = rest
                return line.decode("utf-8-sig", "replace").strip()
            if self._silent:
                await self._settle()
                raise Fault(f"{self._fate()} without an answer")
            self._news.clear()
            await self._news.wait()

    async def finish(self, grace_seconds: float) -> None:
        """Give it a moment to exit by itself, as it may be saving a file, and then end it."""
        try:
            self.close_input()
            await self._settle(min(grace_seconds, _SETTLE_SECONDS))
        finally:
            self.kill()
            await self._settle()

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        if _HAS_GROUPS:
            reaper.end(self._process.get_pid())
        elif self._process.get_returncode() is None:
            self._process.kill()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport | None, self._process.get_pipe_transport(_STDIN))
        self.processes.started(self._process.get_pid())
        if _HAS_GROUPS:
            reaper.watch(self._process.get_pid())

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != _STDOUT:
            self._output.add(data)
        elif len(self._unread) <= _MAX_UNREAD_BYTES:
            self._unread += data
            self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDOUT:
            self._silent = True
            self._news.set()

    def process_exited(self) -> None:
        self.processes.exited()
        self.kill()
        # A descendant that left the group may still hold the pipes open.
        asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._process.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._process.close()
        self._gone.set()

    async def _settle(self, seconds: float = _SETTLE_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._gone.wait()

    def _fate(self) -> str:
        status = self._process.get_returncode()
        if status is None:
            return "closed its output"
        if status < 0:
            return f"was ended by a signal ({signal.strsignal(-status)})"
        return f"exited with status {status}"
