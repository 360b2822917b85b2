"""Plain HTTP: the page, the health check and the metrics."""

import gzip
import hashlib
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from ketting_server.net import identity_cookie

_WEB = Path(__file__).parent.parent / "web"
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
    def __init__(self, public_url: str | None, healthy: Callable[[], bool]) -> None:
        self._healthy = healthy
        self._prefix = urlsplit(public_url or "").path.rstrip("/")
        # Only what is in this table is ever served, so no path can lead out of the folder.
        self._files = {
            f"/{path.relative_to(_WEB).as_posix()}": _load(path)
            for path in _WEB.rglob("*")
            if path.suffix in _TYPES
        }

    def path_of(self, request: Request) -> str:
        """The path without the public prefix, which a proxy may or may not have taken off."""
        path = request.path.partition("?")[0]
        return path.removeprefix(self._prefix) if path.startswith(f"{self._prefix}/") else path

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
        if (file := self._files.get("/index.html" if path == "/" else path)) is None:
            return plain(HTTPStatus.NOT_FOUND, "not found")
        headers = {"ETag": file.tag, "Vary": "Accept-Encoding"}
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


def _load(path: Path) -> _File:
    body = path.read_bytes()
    tag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
    return _File(_TYPES[path.suffix], body, gzip.compress(body), tag)
