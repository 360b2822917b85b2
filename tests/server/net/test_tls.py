"""TLS from the server itself, and from nginx in front of it."""

import asyncio
import http.client
import os
import signal
import ssl
import subprocess
from pathlib import Path

import pytest

from ketting import protocol as wire
from ketting.chain import Game
from ketting.errors import KettingError
from ketting_client import Connection, Unreachable
from ketting_server.net.tls import tls_context
from tests.server.guide import examples
from tests.support.needs import BIN, program
from tests.support.operating import limits, make_certificate, others_play_on
from tests.support.page_files import assets
from tests.support.raw import frame, request, upgrade
from tests.support.servers import eventually, free_port, wait_until
from tests.support.services import accepts
from tests.support.wire import Client

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate {cert}; ssl_certificate_key {key};
        {locations}
    }}
}}
"""


async def play_through_a_restart(url, server):
    async with Connection(url, "ann") as ann, Connection(url, "bob") as bob:
        room = (await ann.request(wire.Create("chain", {"width": 3, "height": 2}))).room
        state = (await bob.request(wire.Join(room))).state
        while state.next:
            mover, cell = (ann, bob)[state.next - 1], Game.from_state(state).legal_moves()[0]
            await mover.request(wire.Move(room, state.turn, *cell))
            if state.turn == 2:
                assert await asyncio.to_thread(server.stop) == 0
                server.start()
            state = (await ann.request(wire.Watch(room))).state
        assert (await bob.history(room))[-1].reason == "last_standing"


async def test_tls_by_flags(start_server, certificate, monkeypatch):
    server = start_server(*certificate.flags)
    assert server.url.startswith("https://")
    for url, cause in ((server.url, "not trusted"), (f"127.0.0.1:{server.port}", "can't reach")):
        with pytest.raises(Unreachable, match=cause):
            await Connection(url).__aenter__()
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.cert))
    await play_through_a_restart(server.url, server)


@pytest.mark.bulk
async def test_the_limits_hold_under_tls(start_server, certificate, home):
    few = limits(connections_per_address=5, handshake_ms=2_000, output_bytes=50_000)
    server, secure = start_server(*certificate.flags, *few), {"ssl": certificate.trust}
    async with others_play_on(server, **secure):
        large = await home.websocket(server, "large", **secure)
        large.write(frame(b"", length=70_000))
        assert await large.close_code() == 1009

        stalled = await home.websocket(server, "stalled", **secure)
        stalled.write(request("create", game="chain", settings={"width": 32, "height": 32}))
        room = (await stalled.next("snapshot"))["room"]
        await (await home.connect(server, "rival", **secure)).ok("join", room=room)
        stalled.stop_reading()
        stalled.write(request("watch", room=room) * 10_000)  # 20 MB of snapshots
        await eventually(lambda: "did not read its messages" in server.log)
        home.leave()

        for half in (b"", b"\x16\x03\x01", b"GET / HTTP/1.1\r\n\r\n") * 5:
            (await home.socket(server)).write(half)
            home.leave()

        silent = [await home.socket(server) for _ in range(25)]
        await eventually(lambda: "turning connections away" in server.log)
        assert [await each.rest() for each in silent] == [b""] * 25
    await home.connect(server, "later", **secure)


async def test_sighup_takes_a_new_certificate_but_not_half_of_one(start_server, tmp_path):
    old = make_certificate(tmp_path)
    (renewed := tmp_path / "renewed").mkdir()
    new, server = make_certificate(renewed), start_server(*old.flags)
    ann = await (await Client.open(server, ssl=old.trust)).hello("ann")

    async def reload(trust):
        lines = server.log.count("certificate")
        server.process.send_signal(signal.SIGHUP)
        await eventually(lambda: server.log.count("certificate") > lines)
        await (await Client.open(server, ssl=trust)).socket.close()

    old.cert.unlink()
    await reload(old.trust)
    for chain in (new.cert.read_bytes()[:300], new.cert.read_bytes()):  # the key is still the old
        old.cert.write_bytes(chain)
        await reload(old.trust)
    assert server.log.count("ERROR the old certificate stays in force: can't") == 3
    new.key.replace(old.key)
    await reload(new.trust)
    with pytest.raises(ssl.SSLCertVerificationError):
        await Client.open(server, ssl=old.trust)
    await ann.settle()
    await ann.socket.close()


@pytest.mark.bulk
async def test_without_tls_sighup_harms_neither_the_server_nor_its_bots(start_server, connect):
    server = start_server(house_bots=True)
    ann, own = await connect(server, "ann"), server.process.pid
    room = (await ann.ok("create", game="chain"))["room"]
    await ann.ok("add_bot", room=room, level="random")
    [house] = Path(f"/proc/{own}/task/{own}/children").read_text().split()
    for process in (own, int(house)):
        os.kill(process, signal.SIGHUP)
    await ann.ok("move", room=room, turn=1, x=1, y=1)
    await ann.next("moved", turn=2)
    assert "no certificate to reload" in server.log
    assert "house bots stopped" not in server.log


@pytest.mark.bulk
def test_closing_its_terminal_stops_a_server(tmp_path):
    window, terminal = os.openpty()
    command = [BIN / "ketting-server", "--port=0", "--no-house-bots", "--db", tmp_path / "k.db"]
    streams = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen([program("setsid"), "--ctty", *command], **streams) as server:
        try:
            assert server.stdout.readline().startswith(b"listening")
            server.send_signal(signal.SIGHUP)
            wait_until(lambda: b"no certificate to reload" in os.read(window, 1000))
            os.close(window)
            assert server.wait(30) == 0
        finally:
            server.kill()
            os.close(terminal)


def test_an_unusable_certificate_gets_its_cause(certificate, tmp_path):
    with pytest.raises(KettingError, match="must be a PEM certificate and its own key"):
        tls_context(certificate.key, certificate.cert)
    with pytest.raises(KettingError, match="No such file"):
        tls_context(certificate.cert, tmp_path / "missing.pem")


@pytest.fixture
def proxied(start_server, certificate, tmp_path):
    """A server behind nginx, both set up as in the guide, and nginx's port."""
    port, [locations] = free_port(), examples("Behind nginx", "nginx")
    flags = examples("Behind nginx")[0].replace("example.org", f"127.0.0.1:{port}").split()[1:]
    server = start_server(*flags, *limits(connections_per_address=2))
    locations = locations.replace("8765", str(server.port))
    settings = NGINX.format(port=port, locations=locations, **vars(certificate))
    (tmp_path / "nginx.conf").write_text(settings)
    nginx = subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until(lambda: accepts(port))
        yield server, port
    finally:
        nginx.kill()
        nginx.wait()


async def test_behind_nginx_with_a_prefix(proxied, certificate, monkeypatch, home):
    server, port = proxied
    url = f"https://127.0.0.1:{port}/ketting"

    def get(path):
        browser = http.client.HTTPSConnection("127.0.0.1", port, context=certificate.trust)
        browser.request("GET", path)
        return browser.getresponse()

    assert get("/ketting/?room=k7m2qx").read() == server.get("/").read()
    assert get(f"/ketting{assets()[-1]}").status == get("/ketting/healthz").status == 200
    assert get("/ketting?room=k7m2qx").headers["Location"] == f"{url}/?room=k7m2qx"
    for path in ("metrics", "ketting/metrics", "%6detrics?a", "metrics#a"):
        assert get(f"/ketting/{path}").status == 403

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate.cert))
    await play_through_a_restart(url, server)

    async def status(**headers):
        raw = await home.socket(server, port=port, ssl=certificate.trust)
        return await raw.status(upgrade(**headers).replace(b"/ws", b"/ketting/ws"))

    await eventually(lambda: server.metric("ketting_connections") == 0)
    assert await status(Origin="https://evil.example", X_Forwarded_For="192.0.2.9") == 403
    # This test comes from the proxy's own address, so what it says it forwards is believed.
    own = {"Origin": f"https://127.0.0.1:{port}", "X_Forwarded_For": "192.0.2.1"}
    assert [await status(**own) for _ in range(3)] == [101, 101, 429]
    assert await status(X_Forwarded_For="192.0.2.2") == 101
