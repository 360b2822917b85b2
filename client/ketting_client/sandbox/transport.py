"""The pipes to a program in a sandbox."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

_STDIN, _STDOUT, _STDERR = 0, 1, 2
_PIPE_BYTES = 2**16


class ProgramTransport(asyncio.SubprocessTransport):
    """The transport of a program in a box, which acts as that of an ordinary child process."""

    def __init__(
        self,
        protocol: asyncio.SubprocessProtocol,
        end: Callable[["ProgramTransport"], None],
        count_output: Callable[[int], None],
    ) -> None:
        super().__init__()
        self._protocol, self._end, self._count_output = protocol, end, count_output
        self._loop = asyncio.get_running_loop()
        self._input: asyncio.WriteTransport | None = None
        self._outputs: dict[int, int] = {}
        self._status: int | None = None
        self._closed = False

    @asynccontextmanager
    async def connected(self, stdin: int | None) -> AsyncIterator[list[int]]:
        """Yield the program's ends of the pipes, which have to be sent off within the block."""
        theirs: list[int] = []
        try:
            if stdin is None:
                reading, writing = os.pipe()
                theirs.append(reading)
                pipe = os.fdopen(writing, "wb", buffering=0)
                self._input, _ = await self._loop.connect_write_pipe(asyncio.Protocol, pipe)
            else:
                theirs.append(os.dup(stdin))
            for number in (_STDOUT, _STDERR):
                self._outputs[number], writing = os.pipe()
                theirs.append(writing)
                os.set_blocking(self._outputs[number], False)
                self._loop.add_reader(self._outputs[number], self._read, number)
            # Programs open /dev/stdin and the like by name, and may do so as another user.
            for end, mode in zip(theirs, (0o444, 0o222, 0o222), strict=True):
                os.fchmod(end, mode)
            self._protocol.connection_made(self)
            yield theirs
        finally:
            for end in theirs:
                os.close(end)

    def get_pipe_transport(self, fd: int) -> asyncio.BaseTransport | None:
        return self._input if fd == _STDIN else None

    def get_returncode(self) -> int | None:
        return self._status

    def kill(self) -> None:
        self._end(self)

    def exited(self, status: int) -> None:
        if self._status is None:
            self._status = status
            for number in (_STDOUT, _STDERR):
                if number in self._outputs:
                    self._read(number, 16 * _PIPE_BYTES)  # all that a pipe can be made to hold
            self._protocol.process_exited()
            self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            for number in [*self._outputs]:
                self._close_output(number)
            if self._input:
                self._input.close()
            self._protocol.connection_lost(None)

    def _read(self, number: int, most: int = _PIPE_BYTES) -> None:
        try:
            data = os.read(self._outputs[number], most)
        except BlockingIOError:
            return
        if data:
            self._protocol.pipe_data_received(number, data)
            self._count_output(len(data))
        else:
            self._close_output(number)

    def _close_output(self, number: int) -> None:
        self._loop.remove_reader(reading := self._outputs.pop(number))
        os.close(reading)
        self._protocol.pipe_connection_lost(number, None)
