"""The page, the health check and the metrics, and which pages and proxies are believed."""

import gzip
import io
import json
import random
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ketting.kits import KITS
from tests.support.operating import limits
from tests.support.page_files import assets
from tests.support.raw import upgrade
from tests.support.servers import eventually
from tests.support.wire import play, seated

KEPT_ALIVE = b"HEAD / HTTP/1.1\r\nHost: a\r\nConnection: keep-alive\r\n"


@pytest.fixture(scope="module")
def site(start_shared_server):
    flags = ["--public-url", "https://games.example.org/ketting/"]
    flags += ["--allow-origin", "http://class.example.org:8000"]
    flags += ["--trusted-proxy", "127.0.0.1,10.9.0.0/16", *limits(connections_per_address=1)]
    return start_shared_server(*flags)


def test_the_page_and_its_headers(site):
    page, head = site.get("/?room=k7m2qx"), site.get("/", "HEAD")
    body = page.read()
    assert (page.status, head.status) == (200, 200)
    assert b"<title>" in body
    assert page.headers.get_all("Content-Type") == ["text/html; charset=utf-8"]
    assert head.headers["Content-Length"] == str(len(body))
    for response in (page, site.get(assets()[-1]), site.get("/nothing")):
        assert response.headers["Content-Security-Policy"] == (
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
            "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'"
        )
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Referrer-Policy"] == "no-referrer"
    assert site.get(assets()[-1]).headers["Content-Type"].startswith("text/javascript")
    assert gzip.decompress(site.get("/", **{"Accept-Encoding": "gzip"}).read()) == body
    assert site.get("/", **{"If-None-Match": page.headers["ETag"]}).status == 304
    assert site.get("/", "DELETE").status == 405


@pytest.mark.parametrize("page", ["index.html", "projector.html", "operator.html"])
def test_only_a_file_with_a_hash_in_its_name_is_kept_for_good(site, page):
    for path in (f"/{page}", "/watchdog.js", "/worker.js", "/assets/gone-AAAAAAAA.js"):
        assert site.get(path).headers["Cache-Control"] == "no-cache"
    assert len(assets(page)) >= 2
    for path in assets(page):
        response = site.get(f"/ketting{path}", **{"Accept-Encoding": "gzip"})
        assert response.headers["Cache-Control"] == "public, max-age=31536000, immutable"
        assert gzip.decompress(response.read()) == site.get(path).read()


@pytest.mark.parametrize("language", KITS)
def test_a_kit_is_a_zip_of_its_folder_also_for_a_class_at_once(shared_server, site, language):
    path = f"/kits/{language}.zip"
    with ThreadPoolExecutor(4) as pool:
        (body,) = set(pool.map(lambda _: shared_server.get(path).read(), range(4)))
    archive = zipfile.ZipFile(io.BytesIO(body))
    files = {f"{language}-bot/{name}": each for name, each in KITS[language].files().items()}
    assert {name: archive.read(name) for name in archive.namelist()} == files

    prefixed = site.get(f"/ketting{path}")
    assert (prefixed.read(), prefixed.headers["Content-Type"]) == (body, "application/zip")
    assert shared_server.get(path, **{"If-None-Match": prefixed.headers["ETag"]}).status == 304


def test_the_protocol_is_served_with_the_public_address(site):
    served = site.get("/ketting/asyncapi.json")
    assert served.headers["Content-Type"] == "application/json"
    document = json.load(served)
    public = {"host": "games.example.org", "protocol": "wss", "pathname": "/ketting"}
    assert (document["asyncapi"], document["servers"]) == ("3.0.0", {"public": public})
    assert site.get("/asyncapi.json", **{"If-None-Match": served.headers["ETag"]}).status == 304


@pytest.mark.parametrize(("path", "status"), [("/", 200), ("/healthz", 200), ("/nothing", 404)])
async def test_head_sends_no_body(site, home, path, status):
    raw = await home.socket(site)
    assert await raw.status(f"HEAD {path} HTTP/1.0\r\n\r\n".encode()) == status
    assert await raw.rest() == b""


async def test_no_path_leads_out_of_the_page(site, home):
    paths = ["/../cli.py", "/js/../../cli.py", "/%2e%2e/cli.py", "/..%2fcli.py", "/..\\cli.py"]
    paths += ["/ketting/../cli.py", "/js", "/js/", "/index.html%00", str(site.db), f"/{site.db}"]
    paths += ["/js/main.js", "/../web/js/main.js", "/made-from.sha256", "/assets/"]
    paths += ["/kits/", "/kits/cobol.zip", "/kits/../kits/go.zip", "/kits/go/go.mod"]
    for path in paths:
        raw = await home.socket(site)
        assert await raw.status(f"GET {path} HTTP/1.1\r\nHost: a\r\n\r\n".encode()) == 404, path
        assert await raw.rest() == b"not found\n"


async def test_the_prefix_may_stay_on(site, home):
    assert site.get("/ketting/").read() == site.get("/").read()
    assert site.get("/ketting?room=a").url == f"{site.url}/ketting/?room=a"
    request = upgrade(X_Forwarded_For=home.address).replace(b"/ws", b"/ketting/ws")
    assert await (await home.socket(site)).status(request) == 101


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost:8765", 101),
        ("https://games.example.org", 101),
        ("https://GAMES.example.org:443", 101),
        ("http://class.example.org:8000", 101),
        ("http://games.example.org", 403),
        ("http://class.example.org", 403),
        ("https://games.example.org.evil.example", 403),
        ("http://localhost:8766", 403),
        ("null", 403),
    ],
)
async def test_origins(site, home, origin, status):
    request = upgrade(Host="localhost:8765", Origin=origin, X_Forwarded_For=home.address)
    assert await (await home.socket(site)).status(request) == status


@pytest.mark.parametrize(
    ("first", "second", "counted"),
    [
        ("192.0.2.1", "192.0.2.2", None),
        ("192.0.2.3", "made.up, 198.51.100.1, 192.0.2.3", "192.0.2.3"),
        ("192.0.2.4", "192.0.2.4, 10.9.1.1", "192.0.2.4"),
        ("192.0.2.5", "::ffff:192.0.2.5", "192.0.2.5"),
        ("2001:db8::1", "2001:db8::%<b>", "2001:db8::/64"),
        ("192.0.2.7:50001", "192.0.2.8:50001", None),
        ("192.0.2.9:50001", "192.0.2.9:50002", "192.0.2.9"),
    ],
)
async def test_a_trusted_proxy_says_whose_connection_it_is(site, home, first, second, counted):
    one, other = await home.socket(site), await home.socket(site)
    assert await one.status(upgrade(X_Forwarded_For=first)) == 101
    assert await other.status(upgrade(X_Forwarded_For=second)) == (429 if counted else 101)
    if counted:
        assert (await other.rest()).decode().endswith(f" from {counted}\n")


async def test_what_is_no_address_counts_as_the_proxy(start_server, home):
    server = start_server("--trusted-proxy", "127.0.0.1", *limits(connections_per_address=1))
    one, other = await home.socket(server), await home.socket(server)
    assert await one.status(upgrade(X_Forwarded_For="unknown")) == 101
    assert await other.status(upgrade(X_Forwarded_For="192.0.2.6, <b>")) == 429
    assert (await other.rest()).decode().endswith(" from 127.0.0.1\n")


async def test_nobody_else_is_believed(start_server, home):
    server = start_server("--trusted-proxy", "10.9.0.1", *limits(connections_per_address=1))
    one = await home.socket(server)
    assert await one.status(upgrade(X_Forwarded_For="192.0.2.1")) == 101
    other = await home.socket(server)  # not before: it would count against the first
    assert await other.status(upgrade(X_Forwarded_For="192.0.2.2, 10.9.0.1")) == 429
    assert "from 127.0.0.1; if that is a proxy, name it with `--trusted-proxy`" in server.log


async def test_metrics_follow_a_game_and_a_finished_room_leaves_memory(server, connect):
    def read():
        families = text_string_to_metric_families(server.get("/metrics").read().decode())
        return {
            " ".join([sample.name.removeprefix("ketting_"), *sample.labels.values()]): sample.value
            for family in families
            for sample in family.samples
        }

    ann, bob = await connect(server, "ann"), await connect(server, "bob")
    room = await seated([ann, bob])
    await play([ann, bob], room, random.Random(1), turns=3)
    await ann.refused("move", room=room, turn=1, x=1, y=1)
    expected = {"connections": 2, "rooms": 1, "clocks": 1, "moves_total": 3, "available": 1}
    assert read().items() >= (expected | {"refusals_total stale_turn": 1}).items()
    await bob.ok("resign", room=room)
    assert (await ann.ok("watch", room=room))["status"] == "over"
    assert read().items() >= {"rooms": 0, "clocks": 0, "games_total chain last_standing": 1}.items()
    assert read()["commit_seconds_count"] >= 4
    await eventually(lambda: read()["loop_lag_seconds_count"])


def fetch(connection, path):
    """The status, and whether the connection can be used again."""
    connection.request("GET", path, headers={"Connection": "keep-alive"})
    with connection.getresponse() as response:
        assert response.read()
        return response.status, not response.will_close


def test_one_connection_serves_all_files_of_the_page(shared_server):
    with closing(HTTPConnection("127.0.0.1", shared_server.port)) as connection:
        assert fetch(connection, "/") == (200, True)
        first = connection.sock
        assert fetch(connection, assets()[-1]) == (200, True)
        assert fetch(connection, "/identity/key") == (200, True)
        unchanged = {
            "Connection": "keep-alive",
            "If-None-Match": shared_server.get("/").headers["ETag"],
        }
        connection.request("GET", "/", headers=unchanged)
        with connection.getresponse() as response:
            assert (response.status, response.will_close) == (304, False)
        assert connection.sock is first
        assert fetch(connection, "/nothing") == (404, False)


def test_a_connection_that_a_proxy_reuses_carries_no_name_to_the_next_request(shared_server):
    with closing(HTTPConnection("127.0.0.1", shared_server.port)) as connection:

        def ask(path, **headers):
            connection.request("GET", path, headers={"Connection": "keep-alive", **headers})
            with connection.getresponse() as response:
                assert not response.will_close
                return response.read().decode().strip(), response.headers

        key, headers = ask("/identity/key")
        assert headers["Cache-Control"].startswith("private")
        assert ask("/identity/key")[0] != key
        own = {"Ketting-Key": key}
        _, headers = ask("/identity/cookie", **own, **{"Ketting-Identity": "name=Ann&token=t"})
        cookie = headers["Set-Cookie"].partition(";")[0]
        name, read = ask("/identity/cookie", **own, Cookie=cookie)
        assert name == "name=Ann&token=t"
        assert headers["Cache-Control"] == read["Cache-Control"] == "no-store"
        assert ask("/identity/cookie", **own)[0] == ""


async def test_each_request_on_a_connection_says_anew_whose_it_is(start_server, home):
    server = start_server("--trusted-proxy", "127.0.0.1", *limits(connections_per_address=3))
    school, other = ({"X-Forwarded-For": it} for it in ("192.0.2.1", "192.0.2.2"))
    for _ in range(3):
        assert await (await home.socket(server)).status(upgrade(**school)) == 101
    for second, status in ((other, 101), (school, 429)):
        kept = await home.socket(server)
        assert await kept.status(KEPT_ALIVE + b"X-Forwarded-For: 192.0.2.3\r\n\r\n") == 200
        assert await kept.status(upgrade(**second)) == status


@pytest.mark.parametrize(
    ("framing", "status"),
    [(b"Content-Length: 35\r\n", 400), (b"Transfer-Encoding: chunked\r\n", 400), (b"", 200)],
)
async def test_what_follows_a_request_at_once_is_never_taken_for_the_next(
    shared_server, home, framing, status
):
    kept = await home.socket(shared_server)
    assert await kept.status(KEPT_ALIVE + b"\r\n") == 200
    hidden = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
    assert await kept.status(KEPT_ALIVE + framing + b"\r\n" + hidden) == status
    assert await kept.rest() == b""


def test_no_connection_idles_in_a_place_that_a_player_may_need(site):
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        assert fetch(connection, "/") == (200, False)


@pytest.mark.timer
@pytest.mark.parametrize(
    ("limit", "status"), [("connections", 503), ("connections_per_address", 429)]
)
async def test_a_connection_that_is_kept_alive_counts_until_it_times_out(
    start_server, home, limit, status
):
    server = start_server(*limits(**{limit: 3}, handshake_ms=600_000))
    kept = await home.socket(server)
    request = KEPT_ALIVE + b"\r\n"
    assert await kept.status(request) == await kept.status(request) == 200
    for _ in range(2):
        await home.websocket(server)
    refused = await home.socket(server)
    assert await refused.status(upgrade()) == status
    refused.cut()
    assert await kept.rest() == b""
    await home.websocket(server)


@pytest.mark.timer
async def test_a_slow_reader_who_is_kept_alive_gets_the_whole_file(shared_server, home):
    whole = shared_server.get("/asyncapi.json").read()
    with socket.socket() as narrow, closing(HTTPConnection("127.0.0.1")) as slow:
        narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)  # as on a real network
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", shared_server.port))
        slow.sock = narrow
        slow.request("GET", "/asyncapi.json", headers={"Connection": "keep-alive"})
        response = slow.getresponse()
        for _ in range(2):  # twice as long as a connection may idle
            idle = await home.socket(shared_server)
            assert await idle.status(KEPT_ALIVE + b"\r\n") == 200
            assert await idle.rest() == b""
        assert response.read() == whole
