"""The connection to NATS, kept up for as long as the node runs."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.errors import SecureConnWantedError

from ketting.errors import KettingError

log = logging.getLogger(__name__)

_FIRST_CONNECT_SECONDS = 10
# A request of 64 KiB in JSON can take over twice that in msgpack.
_LEAST_PAYLOAD = 256 * 1024
# What waits here is stale by the time it is read, and the log is the quicker way to catch up.
_MOST_UNREAD_BYTES = 32 * 2**20

_BAD_URL = "--nats is no valid nats:// URL; in a password, write / as %2F and a comma as %2C"
_FAILURES = (NatsError, OSError, TimeoutError)


class NatsClient:
    def __init__(self, url: str, subject: str, deliver: Callable[[Msg], Awaitable[None]]) -> None:
        self._urls = url.split(",")
        self._subject = subject
        self._deliver = deliver
        self._nats = Client()
        self._last_error = "no answer"
        self._patience: asyncio.Timeout | None = None  # while connecting

    @property
    def connected(self) -> bool:
        return self._nats.is_connected

    @property
    def given_up(self) -> bool:
        """Whether the client has stopped reconnecting, as after most errors from the server."""
        return self._nats.is_closed

    @property
    def most_bytes(self) -> int:
        return self._nats.max_payload

    async def connect(self) -> None:
        self._nats = Client()
        try:
            credentials = _credentials(self._urls[0])
            # Retrying for ever is right later on, but the client would do so now too.
            async with asyncio.timeout(_FIRST_CONNECT_SECONDS) as self._patience:
                await self._nats.connect(
                    self._urls,
                    name=self._subject,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.2,  # type: ignore[arg-type]
                    ping_interval=2,
                    pending_size=0,  # while NATS is away, drop messages rather than send them late
                    error_cb=self._failed,
                    **credentials,
                )
                await self._nats.subscribe(
                    self._subject, cb=self._deliver, pending_bytes_limit=_MOST_UNREAD_BYTES
                )
        except ValueError:
            raise KettingError(_BAD_URL) from None
        except _FAILURES as error:
            cause = (str(error) or self._last_error).removeprefix("nats: ")
            raise KettingError(f"can't connect to NATS: {cause}") from None
        finally:
            self._patience = None
        if self.most_bytes < _LEAST_PAYLOAD:
            cause = f"is {self.most_bytes} bytes; Ketting needs {_LEAST_PAYLOAD} or more"
            raise KettingError(f"the max_payload of NATS {cause}")

    async def publish(self, subject: str, payload: bytes) -> None:
        try:
            await self._nats.publish(subject, payload)
        except NatsError as error:
            log.debug("messages were lost: %s", error)

    async def close(self) -> None:
        with suppress(*_FAILURES):
            async with asyncio.timeout(1):
                await self._nats.close()  # which sends what is pending

    async def _failed(self, error: Exception) -> None:
        self._last_error = str(error) or type(error).__name__
        is_final = "Authoriz" in self._last_error or isinstance(error, SecureConnWantedError)
        if is_final and self._patience and not self._patience.expired():
            self._patience.reschedule(0)
        if isinstance(error, _FAILURES):
            log.debug("NATS: %s", self._last_error)
        else:
            log.error("a message from NATS could not be read", exc_info=error)


def _credentials(url: str) -> dict[str, Any]:
    """Read the credentials in a URL, whose %-escapes the client would take literally."""
    parts = urlsplit(url)
    if "@" in parts.path + parts.query + parts.fragment:
        raise ValueError("a part of the password would be taken for the address")
    if parts.username and parts.password:
        return {"user": unquote(parts.username), "password": unquote(parts.password)}
    return {"token": unquote(parts.username)} if parts.username else {}
