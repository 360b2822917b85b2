"""A socket while it speaks HTTP: it gets the page's files, or goes on as a websocket."""

import asyncio
from dataclasses import replace
from email.utils import formatdate
from functools import partial
from http import HTTPStatus
from typing import cast

from websockets.exceptions import RequestLineTooLong, SecurityError
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from ketting_server.net.admission import SPARE_SOCKETS
from ketting_server.net.connection import CLOSING_SECONDS, CountedSocket
from ketting_server.net.listener import Listener
from ketting_server.net.request_head import BadHost, RequestHead
from ketting_server.net.sockets import peer_of
from ketting_server.net.static import plain
from ketting_server.net.websocket import WebSocket, discard

_REQUEST_BYTES = 32 * 1024  # websockets alone would keep a megabyte
_NEXT_REQUEST_SECONDS = 3
_GOODBYE_SECONDS = 1
_BAD_HOST = plain(
    HTTPStatus.BAD_REQUEST, "expected one Host header, with a host and perhaps a port"
)
_NO_HTTP = plain(HTTPStatus.BAD_REQUEST, "expected a plain HTTP request without a body")
_TOO_LONG = plain(HTTPStatus.REQUEST_URI_TOO_LONG, "the address is too long")
_TOO_LARGE = plain(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "the request is too large")


class HttpConnection(CountedSocket):
    __slots__ = ("_following", "_head", "_is_awaited", "_listener", "_received")

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener.admission)
        self._listener = listener
        self._head = RequestHead()
        self._is_awaited = False
        self._received = 0
        self._following: bytes | None = None  # what came after a request that awaits its turn

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        limits, admission = self._listener.limits, self._admission
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(limits.output_bytes)
        self.address = admission.address_of(peer_of(self._transport))
        admission.enter(self.address)
        self._await_request(limits.handshake_ms / 1000, _GOODBYE_SECONDS)
        if admission.over_limit(self.address, self._loop.time(), SPARE_SOCKETS):
            self._transport.abort()

    def data_received(self, data: bytes) -> None:
        if not self._is_awaited:
            if self._following is not None:
                self._following += data
                self._transport.pause_reading()
            return
        allowed = _REQUEST_BYTES - self._received
        self._received += len(data)
        try:
            request = self._head.feed(data[:allowed])
        except SecurityError as error:
            self._finish(_TOO_LONG if isinstance(error, RequestLineTooLong) else _TOO_LARGE)
        except (ValueError, EOFError, NotImplementedError) as error:
            self._finish(_BAD_HOST if isinstance(error, BadHost) else _NO_HTTP)
        else:
            if request:
                self._take_turn(request, following=self._head.following + data[allowed:])
            elif self._received > _REQUEST_BYTES:
                self._finish(_TOO_LARGE)

    def eof_received(self) -> bool:
        """Stay open while a request waits: a client may be done sending before its turn."""
        return self._following is not None

    def pause_writing(self) -> None:
        # Not at once: the transport is in the middle of a write.
        self._loop.call_soon(self._drop_stalled_reader)

    def _await_request(self, seconds: float, closing_seconds: float) -> None:
        self._head, self._is_awaited, self._received = RequestHead(), True, 0
        self._after(seconds, partial(self._give_up, closing_seconds))

    def _give_up(self, closing_seconds: float) -> None:
        """Close rather than abort, so that the last response and TLS's closure alert get out."""
        self._after(closing_seconds, self._transport.abort)
        self._transport.close()

    def _take_turn(self, request: Request, following: bytes) -> None:
        self._stop_timer()  # from now on, it is the server that keeps it waiting
        # Behind a proxy, only the request says whose connection this is.
        self._admission.leave(self.address)
        self.address = self._admission.address_of(peer_of(self._transport), request.headers)
        self._admission.enter(self.address)
        self._is_awaited, self._following = False, following
        over_limit = self._listener.site.path_of(request) == "/ws" and self._admission.over_limit(
            self.address, self._loop.time()
        )
        if over_limit:
            self._finish(plain(*over_limit))
        else:
            self._answer_soon(request)

    def _answer_soon(self, request: Request) -> None:
        self._listener.scheduler.soon((self.address, ""), partial(self._answer, request))

    def _answer(self, request: Request) -> None:
        if unready := self._listener.site.unready(request):
            unready.add_done_callback(lambda _: self._answer_soon(request))
            return
        following, self._following = self._following or b"", None
        if self._transport.is_closing():
            return
        self._transport.resume_reading()
        response = self._respond(request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._send(response)
            self._upgrade(following)
        elif not following.strip(b"\r\n") and self._may_keep_alive(request, response):
            del response.headers["Connection"]
            self._send(response)
            self._await_request(_NEXT_REQUEST_SECONDS, CLOSING_SECONDS)
        else:
            self._finish(response)

    def _respond(self, request: Request) -> Response:
        site = self._listener.site
        if site.path_of(request) != "/ws":
            return site.respond(request)
        if refusal := self._admission.foreign_origin(request.headers):
            return plain(*refusal)
        response = (handshake := ServerProtocol()).accept(request)
        discard(handshake)
        return response

    def _may_keep_alive(self, request: Request, response: Response) -> bool:
        """Whether to stay open for another request, since connecting takes a round trip."""
        options = ",".join(request.headers.get_all("Connection")).lower().replace(",", " ").split()
        wanted = "keep-alive" in options and "close" not in options
        is_served = response.status_code < HTTPStatus.BAD_REQUEST and request.protocol == "HTTP/1.1"
        return wanted and is_served and self._admission.has_room_to_spare(self.address)

    def _upgrade(self, following: bytes) -> None:
        if not self._transport.is_closing():
            self._stop_timer()
            listener = self._listener
            websocket = WebSocket(
                self._admission,
                self.address,
                listener.limits,
                listener.scheduler,
                listener.open_receiver,
            )
            self._transport.set_protocol(websocket)
            websocket.connection_made(self._transport)
            if following:
                websocket.data_received(following)

    def _finish(self, response: Response) -> None:
        self._is_awaited, self._following = False, None
        self._send(response)
        self._hang_up()

    def _send(self, response: Response) -> None:
        headers = response.headers.copy()
        headers.setdefault("Date", formatdate(usegmt=True))
        body = b"" if self._head.is_head else response.body
        self._write(replace(response, headers=headers, body=body).serialize())
