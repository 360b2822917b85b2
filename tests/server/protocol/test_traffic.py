"""The served document against what a real server takes and sends."""

import json

import pytest

from tests.server.access.cast import ADMIN_TOKEN, PASSWORD, Cast
from tests.server.protocol import judge
from tests.server.protocol.tour import Recorder, tour
from tests.support.push import PushService, give_key
from tests.support.wire import unique

pytestmark = pytest.mark.node

_ADVICE = "tour.py has to bring about each new reply, event and notice once"


@pytest.fixture(scope="module")
def push_service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def server(start_shared_server, push_service):
    flags = ["--admin-token", ADMIN_TOKEN, "--password", PASSWORD, "--limit", "hello_ms=600000"]
    started = start_shared_server(*flags, "--push-service", push_service.origin, house_bots=True)
    started.push_service = push_service
    give_key(started)
    yield started
    started.stop()


@pytest.fixture(scope="module")
def document(server):
    return json.load(server.get("/asyncapi.json"))


async def toured(server, text):
    clients = []

    async def connect():
        clients.append(await Recorder.open(server, text))
        return clients[-1]

    try:
        await tour(await Cast(connect).gather())
        await server.push_service.subscribe(
            await (await connect()).hello(unique("phone"), password=PASSWORD)
        )
    finally:
        for client in clients:
            client.socket.transport.abort()
    asked = [pair for client in clients for pair in client.asked]
    return asked, [message for client in clients for message in client.seen]


@pytest.mark.parametrize("text", [True, False], ids=["json", "msgpack"])
async def test_every_type_of_message_is_as_the_document_says(server, document, text):
    asked, received = await toured(server, text)

    taken = [(request, reply) for request, reply in asked if reply["type"] != "error"]
    assert {(request["type"], reply["type"]) for request, reply in taken} == {
        (request, reply)
        for request in judge.payloads(document, from_client=True)
        for reply in judge.replies_to(document, request)
        if reply != "error"
    }, _ADVICE
    types = judge.payloads(document, from_client=False).keys()
    assert {message["type"] for message in received} == types, _ADVICE
    unasked = {message["type"] for message in received if "id" not in message}
    assert unasked == judge.sent_unasked(document)

    assert judge.misfits(document, sent=[request for request, _ in taken]) == {}
    assert judge.misfits(judge.closed(document), received=received) == {}
