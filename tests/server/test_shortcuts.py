"""The quick ways that a move takes give the same results as the general ones."""

import json

import msgpack
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from ketting.chain import MAPS, Board, Game
from ketting.protocol import codec
from ketting.protocol.packing import state_for_msgpack
from ketting_server.net import frames
from ketting_server.rooms.records import Moved
from ketting_server.store import events
from ketting_server.store.opening import open_database
from tests.support.raw import PING, PONG, Raw, frame, request, upgrade

ODD_VALUES = [None, True, 1.0, "1", [], {}, 2**53 - 1, 2**53, -(2**53), "move", "join"]


@pytest.mark.parametrize("size", [0, 1, 123, 124, 125, 126, 65_532, 65_533, 65_536])
def test_a_frame_is_written_as_websockets_would(size):
    packed = msgpack.packb("x" * size)
    message = frames.Outgoing(packed)
    assert message.binary == Frame(Opcode.BINARY, packed).serialize(mask=False)
    assert message.text == Frame(Opcode.TEXT, b'"%s"' % (b"x" * size)).serialize(mask=False)
    sent = Frame(Opcode.BINARY, bytes(size)).serialize(mask=True)
    assert frames.received_bytes(size) == len(sent)


@given(st.binary(max_size=130), st.sampled_from([Opcode.TEXT, Opcode.BINARY, Opcode.CONT]))
@example(bytes(125), Opcode.BINARY)
@example(bytes(126), Opcode.BINARY)
def test_only_a_whole_short_message_is_read_without_the_parser(payload, opcode):
    data = Frame(opcode, payload).serialize(mask=True)
    lone = 0 < len(payload) < 126 and opcode is not Opcode.CONT
    assert frames.lone_message(data) == (payload if lone else None)
    unfinished = Frame(opcode, payload, fin=False).serialize(mask=True)
    for other in (
        data[:-1],
        data + b"\0",
        unfinished,
        Frame(opcode, payload).serialize(mask=False),
    ):
        assert frames.lone_message(other) is None


async def test_the_end_of_a_frame_is_not_taken_for_a_message(shared_server):
    raw = await Raw.open(shared_server)
    assert await raw.status(upgrade()) == 101
    inner = request("visit", protocol=1)
    whole = frame(b"\xc1" + inner)
    raw.write(frame(b"", PING) + whole[: -len(inner)])
    assert await raw.frame() == (PONG, b"")  # so the rest arrives on its own
    raw.write(inner)
    assert msgpack.unpackb((await raw.frame())[1])["code"] == "bad_message"
    raw.write(inner)
    assert msgpack.unpackb((await raw.frame())[1])["type"] == "welcome"
    raw.cut()


@given(
    st.dictionaries(
        st.sampled_from(["type", "room", "turn", "x", "y", "id", "extra"]),
        st.sampled_from(ODD_VALUES),
        max_size=2,
    ),
    st.sampled_from(["", "type", "room", "y"]),
    st.booleans(),
)
def test_a_move_is_decoded_as_any_request_is(changed, missing, text):
    fields = {"type": "move", "room": "abc", "turn": 1, "x": 2, "y": 3} | changed
    fields.pop(missing, None)
    data = json.dumps(fields).encode() if text else msgpack.packb(fields)

    def outcome(decode):
        try:
            return decode(data, text, codec.MAX_NESTING)
        except codec.Malformed as refusal:
            return str(refusal)

    assert outcome(codec.decode_request) == outcome(codec._any_request)


@pytest.mark.parametrize("board", [Board(32, 32), Board(31, 15), Board(2, 16), *MAPS.values()])
def test_a_state_is_encoded_as_its_rows_would_be(board):
    game = Game(board)
    for _ in range(8):
        packed = codec.to_msgpack(state_for_msgpack(game, 5))
        assert packed == codec.to_msgpack(game.to_state(5))
        game = game.play(*game.legal_moves()[0 if game.next == 1 else -1])


def test_a_log_is_whole_however_its_events_were_committed(tmp_path):
    db = open_database(str(tmp_path / "ketting.db"))
    expected = {room: [] for room in range(50)}
    for turn, rooms in enumerate([50, 3, *[50] * 45, 3, 50]):
        rows = [events.event_row(n, len(expected[n]), Moved(turn, n)) for n in range(rooms)]
        with db.transaction(write=True):
            events.append(db, rows)
            if turn == 1:  # as after a commit whose outcome was unknown
                events.append(db, rows, again=True)
        for room in range(rooms):
            expected[room].append(Moved(turn, room))
    with db.transaction(write=True):
        assert 0 < db.value("SELECT count(*) FROM fresh_events") < 2048
        for room, piece in events.pieces(db, list(expected), 0, 1000).items():
            assert list(events.decode(piece, 0, len(expected[room]))) == expected[room]
        events.delete(db, [7])
        assert [bool(each) for each in events.pieces(db, [7, 8], 0, 1000).values()] == [False, True]
    db.close()
