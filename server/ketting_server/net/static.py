"""Plain HTTP: the page, the starter kits, the protocol, the health check and the metrics."""

import asyncio
import gzip
import hashlib
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from ketting.kits import KITS, Kit
from ketting_server.fairness.thread import FairThread
from ketting_server.net import identity_cookie

_PAGE = Path(__file__).parent.parent / "built_page"
_HASHED = "/assets/"  # a file there gets another name whenever it changes
_TEXT = "text/plain; charset=utf-8"
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_ALWAYS = {
    "Connection": "close",
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    # An address can hold a private room's id.
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
}


class _File(NamedTuple):
    kind: str
    body: bytes
    zipped: bytes
    tag: str


class StaticSite:
    def __init__(
        self, public_url: str | None, healthy: Callable[[], bool], compute: FairThread
    ) -> None:
        self._healthy, self._compute = healthy, compute
        self._prefix = urlsplit(public_url or "").path.rstrip("/")
        # Only what is in these tables is ever served, so no path can lead out of the folder.
        self._files = {
            f"/{path.relative_to(_PAGE).as_posix()}": _file(_TYPES[path.suffix], path.read_bytes())
            for path in _PAGE.rglob("*")
            if path.suffix in _TYPES
        }
        self._makers = {f"/kits/{name}.zip": partial(_zip, kit) for name, kit in KITS.items()}
        self._makers["/asyncapi.json"] = partial(_protocol, public_url)
        self._made: dict[str, asyncio.Future[_File]] = {}

    def path_of(self, request: Request) -> str:
        """The path without the public prefix, which a proxy may or may not have taken off."""
        path = request.path.partition("?")[0]
        return path.removeprefix(self._prefix) if path.startswith(f"{self._prefix}/") else path

    def unready(self, request: Request) -> asyncio.Future[_File] | None:
        """What `respond` has to wait for: some files are made in a thread when first wanted."""
        if (path := self.path_of(request)) not in self._makers:
            return None
        if path not in self._made:
            self._made[path] = self._compute.run(self._makers[path])
        return None if self._made[path].done() else self._made[path]

    def respond(self, request: Request) -> Response:
        if request.method not in ("GET", "HEAD"):
            return plain(HTTPStatus.METHOD_NOT_ALLOWED, "only GET and HEAD", Allow="GET, HEAD")
        response = self._get(self.path_of(request), request)
        if request.method == "HEAD":
            response.body = b""
        return response

    def _get(self, path: str, request: Request) -> Response:
        if path == "/healthz":
            if self._healthy():
                return plain(HTTPStatus.OK, "ok")
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "moves can't be stored now")
        if path == "/metrics":
            return _response(HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(), {})
        if path == identity_cookie.PATH:
            return _exchange_identity(request)
        if path == identity_cookie.KEY_PATH:
            key, caching = identity_cookie.new_key()
            return plain(HTTPStatus.OK, key, **caching)
        if path == self._prefix:  # the page's relative addresses need the closing slash
            location = f"{path}/{request.path.removeprefix(path)}"
            if location.isprintable():
                return plain(HTTPStatus.PERMANENT_REDIRECT, "moved", Location=location)
        made = self._made.get(path)
        file = made.result() if made else self._files.get("/index.html" if path == "/" else path)
        if file is None:
            return plain(HTTPStatus.NOT_FOUND, "not found")
        headers = {"ETag": file.tag, "Vary": "Accept-Encoding"}
        if path.startswith(_HASHED):
            headers["Cache-Control"] = "public, max-age=31536000, immutable"
        if file.tag in request.headers.get_all("If-None-Match"):
            return _response(HTTPStatus.NOT_MODIFIED, file.kind, b"", headers)
        if "gzip" in "".join(request.headers.get_all("Accept-Encoding")):
            headers["Content-Encoding"] = "gzip"
            return _response(HTTPStatus.OK, file.kind, file.zipped, headers)
        return _response(HTTPStatus.OK, file.kind, file.body, headers)


def plain(status: HTTPStatus, text: str, **headers: str) -> Response:
    return _response(status, _TEXT, f"{text}\n".encode(), headers)


def _exchange_identity(request: Request) -> Response:
    # Behind a proxy, only the page knows whether it came over TLS.
    secure = request.path.endswith("?secure")
    try:
        body, headers = identity_cookie.exchange(request.headers, secure)
    except ValueError as error:
        return plain(HTTPStatus.BAD_REQUEST, str(error))
    return plain(HTTPStatus.OK, body, **headers)


def _response(status: HTTPStatus, kind: str, body: bytes, extra: dict[str, str]) -> Response:
    about_body = {"Content-Type": kind, "Content-Length": str(len(body))} if body else {}
    return Response(status.value, status.phrase, Headers(_ALWAYS | about_body | extra), body)


def _zip(kit: Kit) -> _File:
    return _file("application/zip", kit.zipped())


def _protocol(public_url: str | None) -> _File:
    from ketting import asyncapi  # which most servers are never asked for

    return _file(_TYPES[".json"], asyncapi.as_json(public_url).encode())


def _file(kind: str, body: bytes) -> _File:
    tag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
    return _File(kind, body, gzip.compress(body), tag)
