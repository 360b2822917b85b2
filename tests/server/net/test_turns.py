"""Whose turn a connection's bytes wait for, and that the wait is not held against it."""

import asyncio
import json
from unittest.mock import Mock

import msgpack
import pytest
from websockets.frames import Frame, Opcode

from ketting_server.fairness.share import for_moves
from ketting_server.limits import Limits
from ketting_server.net.http import HttpConnection
from ketting_server.net.websocket import WebSocket
from tests.support.raw import request, upgrade

ANN = ("school", "Ann")
IMPATIENT = Limits(hello_ms=1, handshake_ms=1)


def websocket():
    """One whose scheduler only notes the steps, with its receiver."""
    scheduler, receiver = Mock(), Mock(greeted=False, is_busy=False)
    socket = WebSocket(Mock(), "school", IMPATIENT, scheduler, lambda _: receiver)
    socket.connection_made(Mock(is_closing=lambda: False))
    return socket, scheduler, receiver


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize(
    ("type_", "size", "share"),
    [
        ("answer", 0, for_moves(ANN)),
        ("answer", 900, for_moves(ANN)),
        ("draft", 200, for_moves(ANN)),
        ("answer", 1100, ANN),
        ("history", 0, ANN),
    ],
)
async def test_an_answer_gets_the_share_of_a_move(type_, size, share, text):
    socket, scheduler, receiver = websocket()
    socket.set_name("Ann")
    message = {"type": type_, "room": "abcdef", "round": 1, "answer": ["x" * size]}
    payload = json.dumps(message).encode() if text else msgpack.packb(message)
    socket.data_received(
        Frame(Opcode.TEXT if text else Opcode.BINARY, payload).serialize(mask=True)
    )
    asked, step = scheduler.soon.call_args.args
    assert asked == share
    if share != ANN:
        step()
        receiver.receive.assert_called_once_with(payload, text)


async def test_a_hello_that_waits_for_the_server_is_in_time():
    (_, _, dropped), (waiting, _, kept) = websocket(), websocket()
    waiting.data_received(request("hello", protocol=1, name="Ann"))
    await asyncio.sleep(0.01)
    assert dropped.closed.called and not kept.closed.called


async def test_a_request_that_waits_for_the_server_is_in_time():
    listener, transports = Mock(limits=IMPATIENT), [Mock(), Mock()]
    listener.admission.over_limit.return_value = None
    for transport, data in zip(transports, (upgrade()[:-2], upgrade()), strict=True):
        transport.get_extra_info.return_value = ("127.0.0.1", 1)
        (connection := HttpConnection(listener)).connection_made(transport)
        connection.data_received(data)
    await asyncio.sleep(0.01)
    assert [each.close.called for each in transports] == [True, False]
