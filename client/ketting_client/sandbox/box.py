"""One running sandbox, from outside."""

import asyncio
import errno
import os
import signal
import socket
import subprocess
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ketting.text import printable
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import MB
from ketting_client.sandbox.transport import ProgramTransport
from ketting_client.sandbox.trouble import MachineTrouble

_KILLED = -9
# The warden answers within a millisecond, unless the machine is in deep trouble.
_PATIENCE_SECONDS = 60


class SandboxError(MachineTrouble):
    """The sandbox itself failed, which is no entry's fault."""


class Box:
    """A running sandbox, for one program at a time. Its scratch folder lasts until it ends.

    It ends when it is closed, and when its program goes over a limit.
    """

    def __init__(
        self, sandbox: Sandbox, process: subprocess.Popen[bytes], control: socket.socket
    ) -> None:
        self.has_ended = False
        self._limits, self._process, self._control = sandbox.limits, process, control
        self._loop = asyncio.get_running_loop()
        self._answers: deque[asyncio.Future[int]] = deque()
        # The warden reports each program's exit, in the order in which they were started.
        self._programs: deque[ProgramTransport] = deque()
        self._folders: list[int] = []
        self._printed = 0
        self._breach: str | None = None
        self._trouble: str | None = None
        self._loop.add_reader(control, self._hear)

    @staticmethod
    async def open(sandbox: Sandbox, folder: Path, tools: Sequence[Path] = ()) -> "Box":
        """Start a box on a copy of `folder`. `tools` are files of ours that it finds in `OWN`."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            try:
                box = Box(sandbox, await sandbox.launch(folder, theirs.fileno(), tools), ours)
            except BaseException:
                ours.close()
                raise
        try:
            box._expect_answer()
            await box.settled()
        except BaseException:
            await box.close()
            raise
        if box.has_ended:
            raise SandboxError(f"the sandbox did not start: {await box.close()}")
        return box

    @property
    def folder(self) -> Path:
        """The working folder, as this process reaches it until the box is closed."""
        return Path(f"/proc/self/fd/{self._folders[0]}")

    @property
    def proc(self) -> Path:
        """The /proc that lists only the processes within."""
        return Path(f"/proc/self/fd/{self._folders[1]}")

    def take_breach(self) -> str | None:
        """Return, once, the limit that ended it, in words that follow the program's name.

        Raises `SandboxError` instead if something outside has ended it.
        """
        breach, trouble, self._breach, self._trouble = self._breach, self._trouble, None, None
        if trouble:
            raise SandboxError(trouble)
        return breach

    async def start(
        self, command: Sequence[str], protocol: asyncio.SubprocessProtocol, stdin: int | None
    ) -> None:
        """Start a program, as `loop.subprocess_exec` does. Raises `OSError` if that is refused."""
        program = ProgramTransport(protocol, self._end, self._count_output)
        async with program.connected(stdin) as pipes:
            self._programs.append(program)
            self._printed = 0
            self._tell("start", *command, pipes=pipes)
        if self.has_ended:
            program.exited(_KILLED)
        answer = self._expect_answer()
        await self.settled()
        if cause := answer.result():
            # A damaged executable gives EIO, which would pass for a failing disk.
            cause = errno.ENOEXEC if cause == errno.EIO else cause
            raise OSError(cause, os.strerror(cause))

    def pause(self) -> None:
        """Stop every process in it. They have all had the signal once `settled` returns."""
        self._tell("pause")
        self._expect_answer()

    def resume(self) -> None:
        self._printed = 0
        self._tell("resume")

    async def settled(self) -> None:
        """Wait until the warden has done all that it was told."""
        if self._answers:
            _, unanswered = await asyncio.wait(self._answers, timeout=_PATIENCE_SECONDS)
            if unanswered:
                raise SandboxError("the sandbox does not answer")

    async def close(self) -> str:
        """End the box, and return what bubblewrap and the warden had to say."""
        self._finish()
        while self._folders:
            os.close(self._folders.pop())
        try:
            _, said = await asyncio.to_thread(self._process.communicate, None, _PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            raise SandboxError("the sandbox did not close") from None
        return printable(" ".join(said.decode(errors="replace").split())[-500:])

    def _end(self, program: ProgramTransport) -> None:
        """End it, with every process that it has started. A later start has done so already."""
        if self._programs and program is self._programs[-1]:
            self._tell("end")

    def _count_output(self, size: int) -> None:
        self._printed += size
        if self._printed > self._limits.output_mb * MB:
            self._finish("output")

    def _tell(self, *words: str, pipes: Sequence[int] = ()) -> None:
        with suppress(ConnectionError):  # it has ended, as `_hear` is about to learn
            if not self.has_ended:
                socket.send_fds(self._control, [os.fsencode("\0".join(words))], pipes)

    def _expect_answer(self) -> asyncio.Future[int]:
        answer: asyncio.Future[int] = self._loop.create_future()
        if self.has_ended:
            answer.set_result(0)
        else:
            self._answers.append(answer)
        return answer

    def _hear(self) -> None:
        try:
            news, folders, _, _ = socket.recv_fds(self._control, 256, 2)
        except ConnectionResetError:  # it left an order unread; its last words are still to come
            return
        self._folders += folders
        match news.decode().split("\0"):
            case ["ready" | "paused"] if len(self._folders) == 2:
                self._answers.popleft().set_result(0)
            case ["started", cause]:
                self._answers.popleft().set_result(int(cause))
            case ["exited", status]:
                self._programs.popleft().exited(int(status))
            case ["exceeded", limit]:
                self._finish(limit)
            case ["interfered", number]:
                name = signal.Signals(int(number)).name
                self._trouble = f"a program in a sandbox was ended from outside, by {name}"
                self._finish()
            case _:
                self._trouble = "a sandbox was ended from outside"
                self._finish()

    def _finish(self, exceeded: str | None = None) -> None:
        """Close the warden's socket, at which it exits and takes everything with it."""
        if self.has_ended:
            return
        self.has_ended, self._breach = True, exceeded and self._limits.exceeded(exceeded)
        self._loop.remove_reader(self._control)
        self._control.close()
        while self._answers:
            self._answers.popleft().set_result(0)
        while self._programs:
            self._programs.popleft().exited(_KILLED)
