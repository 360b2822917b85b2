"""A socket while it speaks HTTP: it gets the page's files, or goes on as a websocket."""

import asyncio
from http import HTTPStatus
from io import BytesIO
from typing import cast

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from ketting_server.net.door import Door, Guest
from ketting_server.net.gate import SPARE_SOCKETS
from ketting_server.net.link import Link
from ketting_server.net.site import plain
from ketting_server.net.sockets import peer_of

_REQUEST_BYTES = 32 * 1024
_NEXT_REQUEST_SECONDS = 3
_NO_HTTP = plain(HTTPStatus.BAD_REQUEST, "expected a plain HTTP request without a body")
_TOO_LARGE = plain(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "the request is too large")


class Porch(Guest):
    __slots__ = ("_parser", "_request_bytes")

    def __init__(self, door: Door) -> None:
        super().__init__(door)
        self._parser: ServerProtocol | None = None  # set just while a request is awaited
        self._request_bytes = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        door = self._door
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(door.limits.output_bytes)
        self.address = door.gate.address_of(peer_of(self._transport))
        door.gate.enter(self.address)
        self._await_request(door.limits.handshake_ms / 1000)
        if door.gate.crowding(self.address, door.loop.time(), SPARE_SOCKETS):
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        # A line at a time, so that the parser takes nothing of what follows the request.
        unread = BytesIO(data)
        while (parser := self._parser) and (line := unread.readline()):
            if request := self._read(parser, line):
                self._answer(parser, request, unread.read())

    def _await_request(self, seconds: float) -> None:
        self._parser, self._request_bytes = ServerProtocol(), 0
        self._after(seconds, self._transport.abort)

    def _read(self, parser: ServerProtocol, line: bytes) -> Request | None:
        """Refuses at once what the parser would wait for, or keep a megabyte of."""
        if not (self._request_bytes or line[:1].isalpha()):  # such as TLS
            self._finish(_NO_HTTP.serialize())
            return None
        self._request_bytes += len(line)
        if self._request_bytes > _REQUEST_BYTES:
            self._finish(_TOO_LARGE.serialize())
            return None
        parser.receive_data(line)
        if parser.eof_sent:
            self._finish(b"".join(parser.data_to_send()) or _NO_HTTP.serialize())
        return cast(Request | None, next(iter(parser.events_received()), None))

    def _answer(self, parser: ServerProtocol, request: Request, following: bytes) -> None:
        door = self._door
        door.gate.leave(self.address)
        self.address = door.gate.address_of(peer_of(self._transport), request.headers)
        door.gate.enter(self.address)
        response = self._respond(parser, request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._write(response.serialize())
            self._go_in(following)
        elif not following and self._may_stay(request, response):
            del response.headers["Connection"]
            self._write(response.serialize())
            self._await_request(_NEXT_REQUEST_SECONDS)
        else:
            self._finish(response.serialize())

    def _respond(self, parser: ServerProtocol, request: Request) -> Response:
        door = self._door
        if door.site.path_of(request) != "/ws":
            return door.site.respond(request)
        crowding = door.gate.crowding(self.address, door.loop.time())
        refusal = crowding or door.gate.foreign_origin(request.headers)
        return plain(*refusal) if refusal else parser.accept(request)

    def _may_stay(self, request: Request, response: Response) -> bool:
        """The page is a hundred small files, and each new connection costs round trips."""
        wanted = "keep-alive" in "".join(request.headers.get_all("Connection")).lower()
        is_file = "ETag" in response.headers and request.protocol == "HTTP/1.1"
        return wanted and is_file and self._door.gate.is_roomy(self.address)

    def _go_in(self, following: bytes) -> None:
        self._parser = None
        if not self._transport.is_closing():
            self._stop_timer()
            self._transport.set_protocol(link := Link(self._door, self.address))
            link.connection_made(self._transport)
            link.data_received(following)

    def _finish(self, response: bytes) -> None:
        self._parser = None
        self._write(response)
        self._hang_up()
