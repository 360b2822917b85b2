"""TLS: the certificate, and a socket's life until its handshake is done."""

import asyncio
import logging
import ssl
from pathlib import Path
from typing import cast

from ketting.errors import KettingError
from ketting_server.net.admission import SPARE_SOCKETS
from ketting_server.net.http import HttpConnection
from ketting_server.net.listener import Listener
from ketting_server.net.sockets import peer_of

log = logging.getLogger(__name__)


class Certificate:
    """The certificate in force. A connection keeps the one with which it began."""

    def __init__(self, chain: Path, key: Path | None) -> None:
        self._chain, self._key = chain, key
        self.context = tls_context(chain, key)

    def reload(self) -> None:
        try:
            self.context = tls_context(self._chain, self._key)
        except KettingError as error:
            log.error("the old certificate stays in force: %s", error)
        else:
            log.info("reloaded the certificate from %s", self._chain)


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        cause = "they must be a PEM certificate and its own key, without a passphrase"
        raise KettingError(f"can't use --tls-cert and --tls-key: {cause}") from None
    except OSError as error:
        raise KettingError(f"can't read --tls-cert or --tls-key: {error.strerror}") from None
    return context


class TlsHandshake(asyncio.Protocol):
    """Counts a socket from its first moment, which `create_server(ssl=…)` would not.

    Otherwise one address could take every file descriptor with handshakes that it never ends.
    """

    def __init__(self, listener: Listener, certificate: Certificate) -> None:
        self._listener = listener
        self._context = certificate.context
        self._loop = asyncio.get_running_loop()
        self._early = b""  # what came before the handshake began, or with its last message

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        plain, admission = cast(asyncio.Transport, transport), self._listener.admission
        address = admission.address_of(peer_of(plain))
        admission.enter(address)
        if admission.over_limit(address, self._loop.time(), SPARE_SOCKETS):
            admission.leave(address)
            plain.abort()
        else:
            plain.pause_reading()
            self._task = self._loop.create_task(self._secure(plain, address))

    def data_received(self, data: bytes) -> None:
        self._early += data

    async def _secure(self, plain: asyncio.Transport, address: str) -> None:
        listener = self._listener
        # uvloop starts to read even if `connection_made` paused it, so the client's first
        # message may be here already. TLS gets it as soon as it has taken over the socket.
        hello, self._early = self._early, b""
        self._loop.call_soon(_feed, plain, hello)
        try:
            async with asyncio.timeout(listener.limits.handshake_ms / 1000):
                secure = await self._loop.start_tls(plain, self, self._context, server_side=True)
        except OSError:  # timeouts and TLS errors too
            plain.abort()
            return
        finally:
            listener.admission.leave(address)
        if secure and not plain.is_closing():
            secure.set_protocol(http := HttpConnection(listener))
            http.connection_made(secure)
            if self._early:
                http.data_received(self._early)


def _feed(plain: asyncio.Transport, data: bytes) -> None:
    """Give bytes to a transport's protocol, as if they had just been read."""
    protocol = cast(asyncio.BufferedProtocol, plain.get_protocol())
    while data and not plain.is_closing():
        buffer = memoryview(protocol.get_buffer(len(data)))
        size = min(len(buffer), len(data))
        buffer[:size], data = data[:size], data[size:]
        protocol.buffer_updated(size)
