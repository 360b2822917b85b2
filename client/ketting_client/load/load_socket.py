"""A websocket without a task, cheap enough to hold ten thousand and keep a server busy."""

import asyncio
from collections.abc import Callable
from typing import cast

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from ketting.errors import KettingError
from ketting.text import printable


class LoadError(KettingError):
    """The server refused or dropped part of the load."""


class LoadSocket(asyncio.Protocol):
    """A websocket that hands messages to `on_message`, or until that is set to `receive`."""

    def __init__(self, url: str) -> None:
        self.on_message: Callable[[bytes], None] | None = None
        self.on_lost: Callable[[LoadError], None] | None = None
        self._websocket = ClientProtocol(parse_uri(url), max_size=None)
        self._inbox: asyncio.Queue[bytes | LoadError] = asyncio.Queue()

    @classmethod
    async def open(cls, url: str) -> "LoadSocket":
        line, uri = cls(url), parse_uri(url)
        try:
            await asyncio.get_running_loop().create_connection(
                lambda: line, uri.host, uri.port, ssl=uri.secure or None
            )
        except OSError as error:
            raise LoadError(f"can't connect to {url}: {error.strerror or error}") from None
        await line.receive()  # the handshake's outcome
        return line

    def send(self, message: bytes | str) -> None:
        if self._transport.is_closing() or self._websocket.close_sent:
            return
        if isinstance(message, str):
            self._websocket.send_text(message.encode())
        else:
            self._websocket.send_binary(message)
        self._flush()

    async def receive(self) -> bytes:
        if isinstance(message := await self._inbox.get(), LoadError):
            raise message
        return message

    def close(self) -> None:
        self.on_lost = None
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._websocket.send_request(self._websocket.connect())
        self._flush()

    def data_received(self, data: bytes) -> None:
        self._websocket.receive_data(data)
        for event in self._websocket.events_received():
            if not isinstance(event, Frame):
                self._inbox.put_nowait(self._refusal(event) or b"")
            elif event.opcode is Opcode.BINARY or event.opcode is Opcode.TEXT:
                (self.on_message or self._inbox.put_nowait)(cast(bytes, event.data))
        self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        reason = self._websocket.close_rcvd and printable(self._websocket.close_rcvd.reason)
        error = LoadError(f"the server closed a connection: {reason or 'no reason given'}")
        self._inbox.put_nowait(error)
        if self.on_lost:
            self.on_lost(error)

    def _refusal(self, response: object) -> LoadError | None:
        if (error := self._websocket.handshake_exc) is None:
            return None
        said = bytes(getattr(response, "body", b"")[:200]).decode(errors="replace").strip()
        return LoadError(printable(f"the server refused a connection: {said or error}"))

    def _flush(self) -> None:
        for data in self._websocket.data_to_send():
            if not data:
                self._transport.close()
            elif not self._transport.is_closing():
                self._transport.write(data)
