"""A name outlasts what Safari deletes, and no other port of the host can get at it."""

import hashlib
import http.client
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from tests.server.web.screen import button, confirm, give_name, in_browser, press, sees
from tests.support.wire import unique

pytestmark = in_browser


@pytest.fixture
def neighbour():
    """Another program on the same host, which keeps the `Cookie` headers that it gets."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            listener.cookies.update(self.headers.get_all("Cookie", []))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<title>Next door</title>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.cookies, listener.url = set(), f"http://127.0.0.1:{listener.server_port}"
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield listener
        listener.shutdown()


def get(server, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET", f"/identity/{path}", headers=named)
        response = connection.getresponse()
        return response.status, response.read().decode().strip(), response.headers


def cookie_is_set(page):
    return page.expect_response(
        lambda response: response.request.headers.get("ketting-identity", "none") != "none"
    )


async def take(page, name):
    async with cookie_is_set(page):
        await give_name(page, name)


async def wipe(page):
    """Delete what Safari does."""
    assert await page.evaluate("localStorage.clear(), document.cookie") == ""
    await page.reload()


@pytest.mark.parametrize("host", ["127.0.0.1", "lan.test"])
async def test_a_name_outlasts_what_scripts_store_until_it_is_switched(shared_server, visit, host):
    first, second = unique("Zoë; a=b"), unique("Next")
    page = await visit(f"http://{host}:{shared_server.port}")
    await press(page, "Pick a name")
    await take(page, first)
    await wipe(page)

    await press(page, first)
    await press(page, "Switch to a new name")
    await confirm(page, "Forget and switch")
    await expect(page.get_by_label("Your name")).to_be_visible()
    assert await page.context.cookies() == []
    await take(page, second)
    await wipe(page)
    await expect(button(page, second)).to_be_visible()

    # Whoever clears the site's data and not the cache leaves no name for the next person.
    await page.wait_for_load_state("networkidle")
    await page.context.clear_cookies()
    await wipe(page)
    await expect(button(page, "Pick a name")).to_be_visible()


async def test_another_port_gets_nothing_that_gives_the_token(shared_server, neighbour, visit):
    page = await visit(shared_server.url, neighbours=(neighbour.url,))
    await press(page, "Pick a name")
    await take(page, name := unique("Zoe"))
    token = await page.evaluate("JSON.parse(localStorage.getItem('ketting:/:identity')).token")
    key = await page.evaluate("fetch('identity/key').then((response) => response.text())")

    await page.goto(f"{neighbour.url}/identity/cookie")
    read = "(url) => fetch(url, { cache: 'force-cache' }).then((reply) => reply.text(), String)"
    assert key not in await page.evaluate(read, "/identity/key")
    for path in ("key", "cookie"):
        assert "TypeError" in await page.evaluate(read, f"{shared_server.url}/identity/{path}")
    (cookie,) = neighbour.cookies
    sealed = bytes.fromhex(cookie.partition("=")[2])
    assert not [secret for secret in (token, name, key) if secret.encode() in sealed]

    _, own_key, _ = get(shared_server, "key", Cookie=cookie)
    assert get(shared_server, "cookie", Cookie=cookie)[:2] == (400, "that is no key")
    assert get(shared_server, "cookie", Cookie=cookie, Ketting_Key=own_key)[:2] == (200, "")
    assert token in get(shared_server, "cookie", Cookie=cookie, Ketting_Key=key.strip())[1]


async def test_the_key_is_for_one_browser_and_a_changed_cookie_gives_nothing(shared_server):
    _, key, headers = get(shared_server, "key")
    assert headers["Cache-Control"].startswith("private,")
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "Access-Control-Allow-Origin" not in headers

    _, _, headers = get(shared_server, "cookie", Ketting_Key=key, Ketting_Identity="name=A&token=1")
    cookie = headers["Set-Cookie"].partition(";")[0]
    changed = cookie[:-1] + ("1" if cookie.endswith("0") else "0")
    assert get(shared_server, "cookie", Cookie=cookie, Ketting_Key=key)[1] == "name=A&token=1"
    assert get(shared_server, "cookie", Cookie=changed, Ketting_Key=key)[1] == ""
    for unfit in ({"Ketting_Key": key, "Ketting_Identity": "a; Path=/"}, {"Ketting_Identity": "a"}):
        status, _, headers = get(shared_server, "cookie", **unfit)
        assert status == 400 and "Set-Cookie" not in headers


async def test_an_unsealed_cookie_brings_its_name_back_and_is_sealed(shared_server, visit, peer):
    ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    page = await visit(shared_server.url)
    await expect(button(page, "Pick a name")).to_be_visible()
    host = hashlib.sha256(f"127.0.0.1:{shared_server.port}".encode()).hexdigest()[:8]
    value = urlencode({"name": ann.name, "token": ann.token})
    unsealed = {"name": f"ketting-{host}", "value": value, "httpOnly": True, "sameSite": "Strict"}
    await page.context.add_cookies([unsealed | {"domain": "127.0.0.1", "path": "/identity"}])

    # Any port of the host could have set it, so the page asks.
    await page.reload()
    await sees(page, f"Play as {ann.name}?")
    await confirm(page, "Cancel")
    await expect(button(page, "Pick a name")).to_be_visible()

    # A link doesn't replace a name that is still on its way back.
    async with cookie_is_set(page):
        await page.goto(f"{shared_server.url}/?leaderboard=chain#name={bob.name}&token={bob.token}")
        await confirm(page, "Use this name")
    await sees(page, f"This browser will forget {ann.name}.")
    await confirm(page, "Cancel")
    (cookie,) = await page.context.cookies()
    assert ann.token not in cookie["value"]
    await wipe(page)
    await expect(button(page, ann.name)).to_be_visible()
