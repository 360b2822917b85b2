"""One address's connections, and how they send all that the limits let them."""

import asyncio
import itertools
import os
import socket
import time
from collections.abc import Awaitable, Callable, Iterator
from multiprocessing.synchronize import Event
from typing import Any

from ketting_server.limits import Limits
from tests.support.raw import request
from tests.support.wire import Client

ADMIN_TOKEN = "the-benchmarks-own-token"
ADDRESS = "127.0.0.2"

_LIMITS = Limits()
_NAMES = _LIMITS.new_names_per_hour - 10
_LONGEST_SECONDS = 120

Frames = Iterator[bytes]
#: Prepares what it needs, and returns what each member sends, given its number.
Abuser = Callable[["Gang"], Awaitable[Callable[[int], Frames]]]


class Gang:
    def __init__(self, url: str, size: int) -> None:
        self.members: list[Client] = []  # those that send
        self._url = url
        self._size = size
        self._helpers: list[Client] = []

    async def players(self, count: int) -> list[Client]:
        """Connections with different names: members first, and helpers where those are too few."""
        while len(everyone := self.members + self._helpers) < count:
            self._helpers.append(await self._connect(len(everyone)))
        return everyone[:count]

    async def assemble(self) -> None:
        for start in range(0, self._size, 50):
            numbers = range(start, min(start + 50, self._size))
            self.members += await asyncio.gather(*map(self._connect, numbers))

    async def everyone(self, type_: str, **fields: Any) -> None:
        await asyncio.gather(*(member.ask(type_, **fields) for member in self.members))

    async def flood(self, frames_of: Callable[[int], Frames], begun: Event) -> None:
        for client in self.members + self._helpers:
            transport = client.socket.transport
            transport.get_protocol().data_received = lambda data: None  # reading, but no more
            transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_SNDBUF, 2**15
            )
        streams = [frames_of(number) for number in range(self._size)]
        # A tenth of the burst is kept for what the preparation took.
        spent, since = [0.1 * _LIMITS.request_burst] * self._size, time.monotonic()
        begun.set()
        while (elapsed := time.monotonic() - since) < _LONGEST_SECONDS:
            allowed = _LIMITS.request_burst + _LIMITS.requests_per_second * elapsed
            for number, member in enumerate(self.members):
                transport, batch = member.socket.transport, bytearray()
                if transport.is_closing() or transport.get_write_buffer_size():
                    continue
                while spent[number] < allowed and len(batch) < 2**13:
                    if (frame := next(streams[number], None)) is None:
                        break
                    batch += frame
                    spent[number] += 1 + len(frame) // 4096
                transport.write(batch)
            await asyncio.sleep(0.01)

    async def _connect(self, number: int) -> Client:
        client = await Client.open(self._url, local_addr=(ADDRESS, 0), ping_interval=None)
        name = f"abuser {number % _NAMES}"
        return await client.hello(name, token=name.ljust(32, "x"))


def again(*requests: tuple[str, dict[str, Any]]) -> Callable[[int], Frames]:
    """Every member sends these in turn, over and over."""
    frames = [request(type_, id=1, **fields) for type_, fields in requests]
    return lambda _: itertools.cycle(frames)


def abuse(abuser: Abuser, url: str, size: int, begun: Event) -> None:
    async def run() -> None:
        await (gang := Gang(url, size)).assemble()
        frames_of = await abuser(gang)
        os.nice(10)  # the machine's cores are not what is being measured
        await gang.flood(frames_of, begun)

    asyncio.run(run())
