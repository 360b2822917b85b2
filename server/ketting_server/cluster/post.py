"""Letters between nodes. Each node has one subject, and gets them in numbered bundles.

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
from ketting_server.cluster.letters import Beat, Letter
from ketting_server.cluster.line import Line

log = logging.getLogger(__name__)

_SILENT_SECONDS = 2.0
_UNREACHABLE_SECONDS = 10.0
_LINGER_SECONDS = 0.005

_open_bundle = msgspec.msgpack.Decoder(tuple[str, int, list[Letter]]).decode
_open_bundle_only = msgspec.msgpack.Decoder(tuple[str, int, list[msgspec.Raw]]).decode
_open_letter = msgspec.msgpack.Decoder(Letter).decode


class Post:
    def __init__(
        self,
        node: str,
        url: str,
        receive: Callable[[str, Letter], None],
        on_loss: Callable[[str], None],
    ) -> None:
        #: Whether letters arrive. A frozen NATS looks connected, so a node writes to itself.
        self.works = True
        #: The nodes that have not been heard for a while.
        self.silent: set[str] = set()
        self._node = node
        self._receive = receive
        self._on_loss = on_loss
        self._loop = asyncio.get_running_loop()
        self._line = Line(url, _subject(node), self._deliver)
        self._outbox: dict[str, list[Letter]] = defaultdict(list)
        self._filled = asyncio.Event()
        self._lingering: asyncio.TimerHandle | None = None
        self._sent: Counter[str] = Counter()  # by node, the last bundle's number
        self._received: Counter[str] = Counter()
        self._heard: dict[str, float] = {}

    def reaches(self, node: str) -> bool:
        """False after a silence that is longer than any failover."""
        return self._silence(node) < _UNREACHABLE_SECONDS

    async def connect(self) -> None:
        await self._line.connect()

    async def mend_line(self) -> None:
        """Start afresh if the client's own reconnecting gets nowhere."""
        if self._line.given_up or not self.reaches(self._node):
            await self._line.close()
            try:
                await self._line.connect()
            except KettingError as error:
                log.warning("%s", error)
                await self._line.close()

    def send(self, node: str, letter: Letter) -> None:
        self._outbox[node].append(letter)
        self._filled.set()

    def send_soon(self, node: str, letter: Letter) -> None:
        """Wait a moment for company: a bundle takes far more CPU than a letter."""
        self._outbox[node].append(letter)
        if self._lingering is None:
            self._lingering = self._loop.call_later(_LINGER_SECONDS, self._filled.set)

    def beat(self, others: Iterable[str]) -> None:
        everyone = (self._node, *others)
        for node in everyone:
            self.send(node, Beat())
        self.silent = {node for node in everyone if self._silence(node) > _SILENT_SECONDS}
        self.works = self._line.connected and self._node not in self.silent

    def forget(self, node: str) -> None:
        for by_node in (self._sent, self._received, self._heard):
            by_node.pop(node, None)

    async def run(self) -> None:
        while True:
            await self._filled.wait()
            await self._empty_outbox()

    async def close(self) -> None:
        await self._empty_outbox()
        await self._line.close()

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
        for node, letters in outbox.items():
            await self._ship(node, letters)

    async def _ship(self, node: str, letters: list[Letter]) -> None:
        bundle = to_msgpack((self._node, self._sent[node] + 1, letters))
        if len(bundle) > self._line.most_bytes and (half := len(letters) // 2):
            await self._ship(node, letters[:half])
            await self._ship(node, letters[half:])
        else:
            self._sent[node] += 1
            await self._line.publish(_subject(node), bundle)

    async def _deliver(self, message: Msg) -> None:
        sender, number, letters = _open(message.data)
        expected, self._received[sender] = self._received[sender] + 1, number
        self._heard[sender] = self._loop.time()
        self.silent.discard(sender)
        self.works |= sender == self._node
        if number != expected:
            self._on_loss(sender)
        for letter in letters:
            try:
                self._receive(sender, letter)
            except Exception:  # one bad letter must not cost the others
                log.exception("a letter from another node could not be handled")


def _subject(node: str) -> str:
    return f"ketting.{node}"


def _open(bundle: bytes) -> tuple[str, int, list[Letter]]:
    with suppress(msgspec.ValidationError):
        return _open_bundle(bundle)
    # It is from a newer node, so skip the letters that this one doesn't know.
    sender, number, sealed = _open_bundle_only(bundle)
    letters: list[Letter] = []
    for each in sealed:
        with suppress(msgspec.ValidationError):
            letters.append(_open_letter(each))
    return sender, number, letters
