"""What RFC 6455 and RFC 9112 ask of a server, beyond what websockets does by itself."""

import json
import time
from email.utils import parsedate_to_datetime

import pytest

from tests.support.raw import CONTINUATION, TEXT, Raw, frame, upgrade


@pytest.fixture
async def raw(shared_server):
    raw = await Raw.open(shared_server)
    yield raw
    raw.cut()


@pytest.mark.parametrize(
    "frames",
    [
        frame(b'{"type": "caf\xe9"}', TEXT),
        frame(b" " * 20_000 + b"\xed\xa0\x80", TEXT),
        frame(b"caf", TEXT, fin=False) + frame(b"\xc3", CONTINUATION),
    ],
    ids=["short", "large", "in parts"],
)
async def test_text_that_is_not_utf8_closes_with_1007(raw, frames):
    assert await raw.status(upgrade()) == 101
    raw.write(frames)
    assert await raw.close_code() == 1007


async def test_a_character_may_span_two_frames(raw):
    assert await raw.status(upgrade()) == 101
    raw.write(frame(b'{"type": "caf\xc3', TEXT, fin=False) + frame(b'\xa9"}', CONTINUATION))
    assert "café" in json.loads((await raw.frame())[1])["message"]


@pytest.mark.parametrize(
    ("target", "status"),
    [
        ("http://example.org/healthz", 200),
        ("HTTPS://example.org:8765", 200),
        ("http://[::1]?room=k7m2qx", 200),
        ("http://example.org/missing", 404),
        ("http:///healthz", 404),
    ],
)
async def test_a_target_may_be_a_whole_url(raw, target, status):
    assert await raw.status(f"GET {target} HTTP/1.1\r\nHost: other\r\n\r\n".encode()) == status


@pytest.mark.parametrize(("origin", "status"), [("example.org", 101), ("localhost", 403)])
async def test_the_host_in_a_target_replaces_the_header(raw, origin, status):
    opening = upgrade(Host="localhost", Origin=f"http://{origin}")
    assert await raw.status(opening.replace(b"/ws", b"http://example.org/ws", 1)) == status


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("GET / HTTP/1.1", 400),
        ("GET http://a/ HTTP/1.1", 400),
        ("GET / HTTP/1.0", 200),
        ("GET / HTTP/1.1\r\nHost: a\r\nhost: a", 400),
        ("GET / HTTP/1.0\r\nHost: a\r\nHost: b", 400),
        ("GET http://a/ HTTP/1.1\r\nHost: a b", 400),
        ("GET http://a:b/ HTTP/1.1\r\nHost: a", 400),
        ("GET http://a/ HTTP/1.0", 200),
        *(
            (f"GET / HTTP/1.1\r\nHost: {host}", 400)
            for host in (
                "a b",
                "a/b",
                "me@a",
                "a:b",
                "a:1:2",
                "::1",
                "[::1",
                "[a]",
                "é",
                "%",
                "a\rb",
            )
        ),
        *(
            (f"GET / HTTP/1.1\r\nHost: {host}", 200)
            for host in ("", "A-b.example.", "my_pc:8765", "192.0.2.1:", "[::1]:80", "caf%C3%A9")
        ),
        *(
            (f"{line} HTTP/1.1\r\nHost: a", 400)
            for line in ("GET /?a\rb", "GET /?a\tb", "GET /?\0", "GET healthz", "GET ", "G(T /")
        ),
        ("OPTIONS * HTTP/1.1\r\nHost: a", 405),
        ("GET / HTTP/1.1\r\n Host: a", 400),
        ("GET / HTTP/1.1\r\nHost : a", 400),
        ("GET / HTTP/1.1\r\nHost: a\r\nFolded: b\r\n c: d", 400),
        ("GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 0", 200),
        ("GET / HTTP/1.1\r\nHost: a\r\nContent-Length: -0", 400),
        ("GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\nContent-Length: 1", 400),
        ("GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\nTransfer-Encoding: chunked", 400),
        ("GET / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip", 400),
        ("\r\nGET / HTTP/1.1\r\nHost: a", 200),
        pytest.param("\r\n" * 20_000, 431, id="only empty lines"),
    ],
)
async def test_what_is_a_valid_request(raw, head, status):
    assert await raw.status(f"{head}\r\n\r\n".encode()) == status
    assert b"HTTP/1.1" not in await raw.rest()


async def test_a_websocket_needs_a_host_too(raw):
    assert await raw.status(upgrade().replace(b"Host: localhost\r\n", b"")) == 400
    assert b"Host" in await raw.rest()


async def test_empty_lines_are_skipped_on_a_connection_that_is_kept_alive(raw):
    request = b"HEAD / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive\r\n\r\n"
    assert await raw.status(request + b"\r\n") == 200
    assert await raw.status(b"\r\n\r\n" + request + b"\r") == 200
    assert await raw.status(b"\n" + upgrade()) == 101


async def test_close_outweighs_keep_alive(raw):
    request = b"HEAD / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive, Close\r\n\r\n"
    assert await raw.status(request) == 200
    raw.write(request)
    assert await raw.rest() == b""


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        ("/ HTTP/1.1", 400),
        ("/ HTTP/1.1\r\nno colon", 400),
        ("/ws HTTP/1.1\r\nHost: a\r\nOrigin: http://b", 403),
    ],
)
async def test_head_gets_no_body_with_a_refusal(raw, rest, status):
    assert await raw.status(f"HEAD {rest}\r\n\r\n".encode()) == status
    assert await raw.rest() == b""


@pytest.mark.parametrize("path", ["/", "/nothing", "/ws"])
def test_a_response_has_one_date(shared_server, path):
    [date] = shared_server.get(path).headers.get_all("Date")
    assert abs(parsedate_to_datetime(date).timestamp() - time.time()) < 60
