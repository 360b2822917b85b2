"""Whatever arrives on a socket gets a clear answer, and disturbs nobody else."""

import json
import random

import msgpack
import pytest

from tests.support.operating import BEHIND_PROXY, others_play_on, refusals
from tests.support.raw import BINARY, CLOSE, CONTINUATION, PING, PONG, TEXT, frame, request, upgrade
from tests.support.wire import seated, unique


@pytest.fixture(scope="module")
def server(start_shared_server):
    return start_shared_server(*BEHIND_PROXY, rate_limits=True)


def listing(**fields):
    return msgpack.packb({"type": "list", **fields})


def answering(answer):
    """The one request with a field that takes a value of any type."""
    return msgpack.packb({"type": "answer", "room": "k7m2qx", "round": 1, "answer": answer})


def nested(levels):
    return json.loads("[" * levels + "]" * levels)


BAD_MESSAGES = [
    b"",
    b"\xc1",
    b"\x01",
    b"\x90",
    b"\x80",
    listing()[:-1],
    listing() + b"\x00",
    b"\x81\x01\x02",
    b"\x81\x90\x02",
    b"\x81\xa4type\xa2\xff\xfe",
    b"\xdd\xff\xff\xff\xff",
    b"\xdb\xff\xff\xff\xff",
    b"\xdc\xff\xff" * 20_000,
    b"\x91" * 60_000 + b"\x00",
    msgpack.packb({b"type": "list"}),
    msgpack.packb({"type": ["list"]}),
    msgpack.packb({"type": "welcome"}),
    msgpack.packb({"type": "list", "id": True}),
    msgpack.packb({"type": "list", "id": 1.0}),
    msgpack.packb({"type": "move", "room": "k7m2qx", "turn": 1, "x": 1.0, "y": 1}),
    msgpack.packb({"type": "move", "room": "k7m2qx", "turn": 1, "x": 1}),
    *map(answering, [b"bytes", 2**53, -(2**53), 2**64 - 1, float("nan"), float("inf"), nested(16)]),
    *map(answering, [msgpack.ExtType(1, b""), msgpack.Timestamp(0), {1: 2}, {b"key": 2}]),
    "",
    "null",
    "[]",
    "{",
    '\ufeff{"type": "list"}',
    '{"type": "list"} {}',
    *(
        f'{{"type": "answer", "room": "k7m2qx", "round": 1, "answer": {answer}}}'
        for answer in ("NaN", "1e999", '"\\ud800"')
    ),
    f'{{"type": "list", "id": {"9" * 5_000}}}',
    "[" * 60_000,
    '{"a":' * 10_000 + "1" + "}" * 10_000,
]

BROKEN_FRAMES = {
    "unmasked": (frame(listing(), masked=False), 1002),
    "unknown opcode": (frame(b"", opcode=3), 1002),
    "reserved bit": (frame(b"", opcode=0x40 | BINARY), 1002),
    "long ping": (frame(bytes(126), PING), 1002),
    "split ping": (frame(b"", PING, fin=False), 1002),
    "continues nothing": (frame(b"", CONTINUATION), 1002),
    "message in a message": (frame(b"a", fin=False) + frame(b"b"), 1002),
    "half a close code": (frame(b"\x03", CLOSE), 1002),
    "close without UTF-8": (frame(b"\x03\xe8\xff", CLOSE), 1007),
    "too large": (frame(bytes(65_537)), 1009),
    "promises an exabyte": (frame(b"", length=2**60), 1009),
    "too large in parts": (frame(bytes(40_000), fin=False) + frame(bytes(40_000), 0), 1009),
}

BAD_REQUESTS = {
    b"\x16\x03\x01\x02\x00\x01": 400,
    b"SSH-2.0-OpenSSH_9.2\r\n": 400,
    b"GET /\xff HTTP/1.1\r\n\r\n": 400,
    b"GET / HTTP/1.1\r\nno colon\r\n\r\n": 400,
    b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi": 400,
    b"GET /" + b"a" * 9_000 + b" HTTP/1.1\r\n\r\n": 414,
    b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 200: 431,
    b"GET / HTTP/1.1\r\n" + (b"A: " + b"b" * 8_000 + b"\r\n") * 6: 431,
    b"GET /ws HTTP/1.1\r\nHost: a\r\n\r\n": 426,
    upgrade().replace(b"GET", b"PUT"): 405,
    upgrade().replace(b"HTTP/1.1", b"HTTP/1.0"): 505,
    upgrade(Sec_WebSocket_Version="8"): 400,
    upgrade(Sec_WebSocket_Key="é"): 400,
    upgrade(Origin="http://["): 403,
}


async def test_a_bad_message_gets_an_error_and_changes_nothing(server, home):
    ann, bob = await home.connect(server, "ann"), await home.connect(server, "bob")
    room = await seated([ann, bob])
    async with others_play_on(server):
        for message in BAD_MESSAGES:
            await ann.socket.send(message)
            error = await ann.next("error")
            assert error["code"] == "bad_message", message[:80]
            assert error["message"].isprintable() and 10 < len(error["message"]) < 200
    assert await ann.refused("answer", room="k7m2qx", round=1, answer=nested(15)) == "no_room"
    await ann.ok("move", room=room, turn=1, x=1, y=1)


@pytest.mark.parametrize(
    ("encode", "answer"),
    [(msgpack.packb, {0: 1}), (json.dumps, [float("nan")]), (json.dumps, ["\ud83d"])],
)
async def test_the_error_for_an_unreadable_value_repeats_the_id(server, home, encode, answer):
    ann = await home.connect(server, unique("ann"))
    await ann.socket.send(encode({"type": "answer", "answer": answer, "id": 77, "room": "k7m2qx"}))
    error = await ann.next("error")
    assert (error["code"], error.get("id"), error.get("room")) == ("bad_message", 77, "k7m2qx")


async def test_a_broken_frame_ends_only_its_connection(server, home):
    async with others_play_on(server):
        for name, (data, code) in BROKEN_FRAMES.items():
            raw = await home.websocket(server, "ann")
            raw.write(data)
            assert await raw.close_code() == code, name
            assert await raw.rest() == b""
    assert refusals(server, "frame_too_large") == 3


async def test_a_bad_http_request_gets_its_status(server, home):
    async with others_play_on(server):
        for data, status in BAD_REQUESTS.items():
            raw = await home.socket(server)
            assert await raw.status(data) == status, data[:80]
            assert b"HTTP/1.1 4" not in await raw.rest()


async def test_awkward_but_valid_frames_are_read(server, home):
    raw = await home.socket(server)
    assert await raw.status(upgrade() + request("visit", protocol=1)) == 101
    await raw.next("welcome")
    largest = answering("x" * (65_536 - len(answering("x" * 300)) + 300))
    assert len(largest) == 65_536
    raw.write(frame(largest))
    assert (await raw.next("error"))["code"] == "hello_first"
    raw.write(frame(largest[:9], fin=False) + frame(b"hi", PING) + frame(b"", 0, fin=False))
    assert await raw.frame() == (PONG, b"hi")
    raw.write(frame(largest[9:], CONTINUATION))
    assert (await raw.next("error"))["code"] == "hello_first"
    raw.write(frame(b"\xff", TEXT))
    assert await raw.close_code() == 1007


async def test_damaged_conversations_leave_no_trace(server, home):
    """The fixture fails on a traceback in the log."""
    rng = random.Random(3)
    whole = upgrade(X_Forwarded_For=home.address) + request("visit", protocol=1)
    whole += frame(b"", PING) + frame(listing(), fin=False) + frame(b"", 0) + frame(b"", CLOSE)
    async with others_play_on(server):
        for _ in range(200):
            data, raw = bytearray(whole), await home.socket(server)
            for _ in range(rng.randint(1, 3)):
                data[-int(rng.triangular(1, len(data), 1))] = rng.randrange(256)
            raw.write(data[: rng.randint(len(data) // 2, len(data) + 50)])
            raw.finish()
            await raw.rest()
    assert " ERROR " not in server.log
