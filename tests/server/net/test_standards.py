"""What RFC 6455 and RFC 9112 ask of a server, beyond what websockets does by itself."""

import json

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
