import asyncio
import os
import socket
from contextlib import asynccontextmanager
from itertools import islice

import pytest

from ketting_client import Connection, Unreachable
from ketting_client.websocket import back_off
from tests.support.servers import free_port


@asynccontextmanager
async def answering(response):
    """The address of something that gives everyone this response, and what it was sent."""
    heard = []

    async def answer(reader, writer):
        heard.append(await reader.read(4096))
        writer.write(response)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", heard


async def failure_at(url):
    with pytest.raises(Unreachable) as failure:
        async with Connection(url):
            pass
    return str(failure.value)


@pytest.fixture
def set_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda url: monkeypatch.setenv("https_proxy", url)


def test_pauses_grow_to_a_limit_and_differ_between_clients():
    clients = [list(islice(back_off(), 20)) for _ in range(50)]
    for pauses in clients:
        assert 0 < pauses[0] <= 0.1 < pauses[3] < pauses[6]
        assert all(1.5 <= pause <= 3 for pause in pauses[10:])
    assert all(len(set(step)) == 50 for step in zip(*clients, strict=True))


@pytest.mark.parametrize(
    ("form", "path"),
    [("{}", "/ws"), ("http://{}/", "/ws"), ("ws://{}/ws", "/ws"), ("{}/games", "/games/ws")],
)
async def test_a_server_is_reached_by_any_form_of_its_address(relay, player, form, path):
    await player(form.format(relay.url))
    assert relay.paths == [path]


async def test_only_other_networks_are_reached_through_a_proxy(
    shared_server, player, set_proxy, monkeypatch
):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest: look_up("127.0.0.1", *rest))
    async with answering(b"HTTP/1.1 403 Forbidden\r\n\r\n") as (proxy, heard):
        set_proxy(f"http://{proxy}")
        for host in ("127.0.0.1", "localhost", "server", "teacher.local"):
            await player(f"{host}:{shared_server.port}")
        assert not heard
        assert "proxy" in await failure_at("ketting.invalid:1")
        assert heard[0].startswith(b"CONNECT ketting.invalid:1 ")


async def test_a_socks_proxy_that_fails_is_one_line_too(set_proxy):
    async with answering(b"") as (proxy, _):
        set_proxy(f"socks5h://{proxy}")
        assert "socks" in (await failure_at("ketting.invalid:1")).lower()


@pytest.mark.parametrize(
    ("scheme", "response", "cause"),
    [
        ("http", b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n", "502 Bad Gateway"),
        ("http", b"HTTP/1.1 503 X\r\nContent-Type: text/plain\r\n\r\nfull\x1b[2J", "503 full�"),
        ("http", b"SSH-2.0\r\n", "valid HTTP response"),
        ("https", b"HTTP/1.1 400 Bad Request\r\n\r\n", "try http://"),
    ],
)
async def test_something_else_at_the_address_is_named(scheme, response, cause):
    async with answering(response) as (address, _):
        assert cause in await failure_at(f"{scheme}://{address}")


async def test_nothing_at_the_address_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    assert await failure_at(url) == f"can't reach a server at {url}: connection refused"


async def test_a_websocket_that_gives_no_welcome_is_no_server(relay):
    relay.swaps["welcome"] = None
    assert "no Ketting server answered" in await failure_at(relay.url)


@pytest.mark.parametrize("number", [-2, 8, 11001], ids=["Linux", "macOS", "Windows"])
async def test_an_unknown_name_is_named(number, monkeypatch):
    def look_up(*_):
        raise socket.gaierror(number, "getaddrinfo failed")

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    assert (await failure_at("nowhere")).endswith(": its name can't be looked up")
