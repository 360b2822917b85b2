"""Reading an HTTP request by RFC 9112. websockets parses it, and leaves these rules to a server."""

import re
from collections.abc import Generator
from dataclasses import replace
from ipaddress import IPv6Address

from websockets.http11 import Request
from websockets.streams import StreamReader

_METHOD = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_TARGET = re.compile(r"\*|(?=/|.*:)[!-~]+")  # a path, a URL, or a host with a port
_ABSOLUTE_FORM = re.compile(r"(?:http|ws)s?://([^/?#@]+)(?:/|(?=\?)|$)(.*)", re.IGNORECASE)
_HOST = re.compile(r"(?:\[(.+)\]|(?:[\w.~!$&'()*+,;=-]|%[0-9a-fA-F]{2})*)(?::\d*)?", re.ASCII)


class BadHost(ValueError):
    pass


class RequestHead:
    """One request up to its empty line, as it comes in."""

    __slots__ = ("_parser", "_start", "_stream")

    def __init__(self) -> None:
        self._stream = StreamReader()
        self._parser: Generator[None, None, Request] = Request.parse(self._stream.read_line)
        self._start = b""

    @property
    def is_head(self) -> bool:
        """Whether the method is HEAD, which is known also of a request that is refused."""
        return self._start == b"HEAD "

    @property
    def following(self) -> bytes:
        return bytes(self._stream.buffer)

    def feed(self, data: bytes) -> Request | None:
        """Add bytes, and return the request once whole. Raises `BadHost`, or as `Request.parse`."""
        if not self._start:
            data = data.lstrip(b"\r\n")
            if data and not data[:1].isalpha():  # such as TLS, which sends no line end
                raise ValueError("this is no HTTP")
        self._start = (self._start + data[:5])[:5]
        self._stream.feed_data(data)
        try:
            next(self._parser)
        except StopIteration as parsed:
            return _checked(parsed.value)
        return None


def _checked(request: Request) -> Request:
    if not (_METHOD.fullmatch(request.method) and _TARGET.fullmatch(request.path)):
        raise ValueError("the request line is invalid")
    hosts = request.headers.get_all("Host")
    if len(hosts) > 1 or not (hosts or request.protocol == "HTTP/1.0"):
        raise BadHost
    request = _in_origin_form(request)
    if not all(map(_is_host, hosts + request.headers.get_all("Host"))):
        raise BadHost
    return request


def _is_host(text: str) -> bool:
    if (host := _HOST.fullmatch(text)) and host[1]:
        try:
            IPv6Address(host[1])
        except ValueError:
            return False
    return bool(host)


def _in_origin_form(request: Request) -> Request:
    """Turn a target that is a whole URL into a path. Its host replaces the header."""
    if not (url := _ABSOLUTE_FORM.fullmatch(request.path)):
        return request
    headers = request.headers.copy()
    headers.pop("Host", None)
    headers["Host"] = url[1]
    return replace(request, path=f"/{url[2]}", headers=headers)
