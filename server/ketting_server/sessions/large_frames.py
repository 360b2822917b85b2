"""Decoding large frames: it takes tens of milliseconds, and the outcome can fill megabytes."""

import asyncio
from time import thread_time
from weakref import WeakValueDictionary

from ketting import protocol as wire
from ketting.protocol.codec import Malformed, decode_request
from ketting_server.fairness.thread import FairThread

LARGE_BYTES = 4096

_AT_ONCE_PER_ADDRESS = 64


class LargeFrames:
    def __init__(self, nesting: int) -> None:
        self._nesting = nesting
        self._thread = FairThread("decoder")
        self._places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def place(self, address: str) -> asyncio.Semaphore:
        """One of an address's few places, to be held while the decoded request is in memory."""
        return self._places.setdefault(address, asyncio.Semaphore(_AT_ONCE_PER_ADDRESS))

    async def decode(self, data: bytes, text: bool) -> tuple[wire.Request | Malformed, float]:
        """Decode a frame in the thread. Return the request and the seconds that it took."""

        def timed() -> tuple[wire.Request | Malformed, float]:
            started = thread_time()
            try:
                return decode_request(data, text, self._nesting), thread_time() - started
            except Malformed as malformed:
                return malformed, thread_time() - started

        return await self._thread.run(timed)
