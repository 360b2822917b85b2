"""Letters over NATS. Each node has one subject, and gets a bundle per turn of the sender's loop."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.errors import SlowConsumerError

from ketting.errors import KettingError
from ketting.protocol.codec import to_msgpack
from ketting_server.cluster.letters import Echo, Letter

log = logging.getLogger(__name__)

_FIRST_CONNECT_SECONDS = 10
_ECHO_SECONDS = 2.0
_BUNDLE_OVERHEAD = 64

_open_bundle = msgspec.msgpack.Decoder(tuple[str, list[msgspec.Raw]]).decode
_open_letter = msgspec.msgpack.Decoder(Letter).decode


class Post:
    def __init__(
        self, node: str, receive: Callable[[str, Letter], None], on_change: Callable[[], None]
    ) -> None:
        self._node = node
        self._receive = receive
        self._on_change = on_change
        self._loop = asyncio.get_running_loop()
        self._nats = Client()
        self._outbox: dict[str, list[msgspec.Raw]] = defaultdict(list)
        self._filled = asyncio.Event()
        self._last_echo = self._loop.time()
        self._last_error = "no answer"

    @property
    def works(self) -> bool:
        # A frozen or cut-off NATS looks connected for a long time.
        return self._nats.is_connected and self._loop.time() - self._last_echo < _ECHO_SECONDS

    async def connect(self, url: str) -> None:
        try:
            # Retrying for ever is right later on, but the client would do so now too.
            async with asyncio.timeout(_FIRST_CONNECT_SECONDS):
                await self._nats.connect(
                    url.split(","),
                    name=f"ketting {self._node}",
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.2,  # type: ignore[arg-type]
                    ping_interval=2,
                    error_cb=self._failed,
                    disconnected_cb=self._changed,
                    reconnected_cb=self._changed,
                )
        except (TimeoutError, OSError, ValueError, NatsError) as error:
            raise KettingError(f"can't reach NATS: {str(error) or self._last_error}") from None
        await self._nats.subscribe(_subject(self._node), cb=self._deliver)
        self._last_echo = self._loop.time()

    def send(self, node: str, letter: Letter) -> None:
        # While NATS is away the client would buffer letters, and send them when they are stale.
        if self._nats.is_connected:
            self._outbox[node].append(msgspec.Raw(to_msgpack(letter)))
            self._filled.set()

    async def run(self) -> None:
        while True:
            await self._filled.wait()
            await self._empty_outbox()

    async def close(self) -> None:
        with suppress(NatsError, OSError, TimeoutError):
            async with asyncio.timeout(1):
                await self._empty_outbox()
                await self._nats.flush()
                await self._nats.close()

    async def _empty_outbox(self) -> None:
        self._filled.clear()
        outbox, self._outbox = self._outbox, defaultdict(list)
        for node, letters in outbox.items():
            for bundle in _bundles(letters, self._nats.max_payload - _BUNDLE_OVERHEAD):
                try:
                    await self._nats.publish(_subject(node), to_msgpack((self._node, bundle)))
                except NatsError as error:
                    log.warning("letters to another node were lost: %s", error)

    async def _deliver(self, message: Msg) -> None:
        sender, letters = _open_bundle(message.data)
        for sealed in letters:
            try:
                letter = _open_letter(sealed)
            except msgspec.ValidationError:
                continue  # from a newer node, during a rolling upgrade
            if isinstance(letter, Echo):
                self._last_echo = self._loop.time()
                self._on_change()
            else:
                self._receive(sender, letter)

    async def _changed(self) -> None:
        if not self._nats.is_closed:
            log.warning("NATS is %s", "back" if self._nats.is_connected else "away")
            self.send(self._node, Echo())
            self._on_change()

    async def _failed(self, error: Exception) -> None:
        self._last_error = str(error) or type(error).__name__
        if isinstance(error, SlowConsumerError):
            log.warning("this node is too slow for its letters; the log will fill the gaps")
        elif isinstance(error, OSError | NatsError):
            log.debug("NATS: %s", self._last_error)
        else:
            log.error("a letter could not be handled", exc_info=error)


def _subject(node: str) -> str:
    return f"ketting.{node}"


def _bundles(letters: list[msgspec.Raw], most_bytes: int) -> Iterator[list[msgspec.Raw]]:
    bundle: list[msgspec.Raw] = []
    size = 0
    for letter in letters:
        if bundle and size + len(letter) > most_bytes:
            yield bundle
            bundle, size = [], 0
        bundle.append(letter)
        size += len(letter)
    yield bundle
