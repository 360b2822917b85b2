"""Messages between nodes. Each node has one subject, and gets them in numbered bundles.

NATS keeps the order of what one node sends another, so a number that is skipped shows a loss.
"""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec
from nats.aio.msg import Msg

from ketting.errors import KettingError
from ketting.protocol.codec import to_msgpack
from ketting_server.cluster.messages import Heartbeat, Message
from ketting_server.cluster.nats_client import NatsClient

log = logging.getLogger(__name__)

_SILENT_SECONDS = 2.0
_LATE_SECONDS = 0.6  # two heartbeats
_UNREACHABLE_SECONDS = 10.0
_LINGER_SECONDS = 0.005

_decode_bundle = msgspec.msgpack.Decoder(tuple[str, int, list[Message]]).decode
_decode_bundle_only = msgspec.msgpack.Decoder(tuple[str, int, list[msgspec.Raw]]).decode
_decode_message = msgspec.msgpack.Decoder(Message).decode


class Bus:
    def __init__(self, node: str, url: str) -> None:
        #: Called with each message's sender and the message.
        self.on_message: Callable[[str, Message], None] = lambda *_: None
        #: Called with a node from which a bundle was lost.
        self.on_loss: Callable[[str], None] = lambda _: None
        #: Whether messages arrive. A frozen NATS looks connected, so a node writes to itself.
        self.works = True
        #: The nodes that have not been heard for a while.
        self.silent: set[str] = set()
        self._node = node
        self._loop = asyncio.get_running_loop()
        self._nats = NatsClient(url, _subject(node), self._deliver)
        self._outbox: dict[str, list[Message]] = defaultdict(list)
        self._filled = asyncio.Event()
        self._lingering: asyncio.TimerHandle | None = None
        self._sent: Counter[str] = Counter()  # by node, the last bundle's number
        self._received: Counter[str] = Counter()
        self._heard: dict[str, float] = {}

    def reaches(self, node: str) -> bool:
        """Whether a node is in reach: not after a silence that is longer than any failover."""
        return self._silence(node) < _UNREACHABLE_SECONDS

    def is_late(self, node: str) -> bool:
        return self._silence(node) > _LATE_SECONDS

    async def connect(self) -> None:
        await self._nats.connect()

    async def reconnect_if_stuck(self) -> None:
        """Start afresh if the client's own reconnecting gets nowhere."""
        if self._nats.given_up or not self.reaches(self._node):
            await self._nats.close()
            try:
                await self._nats.connect()
            except KettingError as error:
                log.warning("%s", error)
                await self._nats.close()

    def send(self, node: str, message: Message) -> None:
        self._outbox[node].append(message)
        self._filled.set()

    def send_soon(self, node: str, message: Message) -> None:
        """Send a message with the next bundle, which takes far more CPU than a message in it."""
        self._outbox[node].append(message)
        if self._lingering is None:
            self._lingering = self._loop.call_later(_LINGER_SECONDS, self._filled.set)

    def send_heartbeats(self, others: Iterable[str]) -> None:
        everyone = (self._node, *others)
        for node in everyone:
            self.send(node, Heartbeat())
        self.silent = {node for node in everyone if self._silence(node) > _SILENT_SECONDS}
        self.works = self._nats.connected and self._node not in self.silent

    def forget(self, node: str) -> None:
        for by_node in (self._sent, self._received, self._heard):
            by_node.pop(node, None)

    async def run(self) -> None:
        while True:
            await self._filled.wait()
            await self._empty_outbox()

    async def close(self) -> None:
        await self._empty_outbox()
        await self._nats.close()

    def _silence(self, node: str) -> float:
        """The seconds since a node was last heard, or else first asked about."""
        now = self._loop.time()
        return now - self._heard.setdefault(node, now)

    async def _empty_outbox(self) -> None:
        self._filled.clear()
        if self._lingering:
            self._lingering.cancel()
            self._lingering = None
        outbox, self._outbox = self._outbox, defaultdict(list)
        for node, messages in outbox.items():
            await self._send_bundle(node, messages)

    async def _send_bundle(self, node: str, messages: list[Message]) -> None:
        bundle = to_msgpack((self._node, self._sent[node] + 1, messages))
        if len(bundle) > self._nats.most_bytes and (half := len(messages) // 2):
            await self._send_bundle(node, messages[:half])
            await self._send_bundle(node, messages[half:])
        else:
            self._sent[node] += 1
            await self._nats.publish(_subject(node), bundle)

    async def _deliver(self, bundle: Msg) -> None:
        sender, number, messages = _decode(bundle.data)
        expected, self._received[sender] = self._received[sender] + 1, number
        self._heard[sender] = self._loop.time()
        self.silent.discard(sender)
        self.works |= sender == self._node
        if number != expected:
            self.on_loss(sender)
        for message in messages:
            try:
                self.on_message(sender, message)
            except Exception:  # one bad message must not cost the others
                log.exception("a message from another node could not be handled")


def _subject(node: str) -> str:
    return f"ketting.{node}"


def _decode(bundle: bytes) -> tuple[str, int, list[Message]]:
    with suppress(msgspec.ValidationError):
        return _decode_bundle(bundle)
    # It is from a newer node, so skip the messages that this one doesn't know.
    sender, number, undecoded = _decode_bundle_only(bundle)
    messages: list[Message] = []
    for each in undecoded:
        with suppress(msgspec.ValidationError):
            messages.append(_decode_message(each))
    return sender, number, messages
