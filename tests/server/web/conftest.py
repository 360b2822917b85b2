import json
import re
from urllib.parse import urlsplit

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.server.web.peer import Peer, token_of
from tests.support.needs import program
from tests.support.page_files import SOURCES

UNWANTED = [
    # The address bar's own pages take as long to load in each window as ours does.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI"),
    *("WebUIReloadButton", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    "LocalNetworkAccessChecks",  # a page that a test hands over counts as one from the internet
    # This list replaces Playwright's, of which these matter here.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "MediaRouter"),
    *("SuppressFullscreenFromUnfocusedView", "DestroyProfileOnBrowserClose", "OptimizationHints"),
]
FLAGS = [
    f"--disable-features={','.join(UNWANTED)}",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    # lan.test is this machine, but no secure context: like an address on a LAN.
    "--host-resolver-rules=MAP lan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


async def give_source(route):
    await route.fulfill(path=SOURCES / (urlsplit(route.request.url).path[1:] or "index.html"))


# One browser serves all tests, so they share its event loop: see `screen.in_browser`.
@pytest_asyncio.fixture(scope="package", loop_scope="session")
async def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser):
    """Open an address in a browser of its own, which already has `name` if one is given.

    The test fails if a page throws, breaks the Content-Security-Policy, sends an unknown field or
    reaches for another origin than its own and the `neighbours`. With `from_source` it gets
    the sources in place of the built files, so that a test can import the page's own modules.
    """
    contexts, faults = [], []

    def note_console(message):
        # Chromium logs each attempt to reach a server that is down.
        if message.type == "error" and "WebSocket connection to" not in message.text:
            faults.append(message.text)

    def note_frame(frame):
        # The page may ignore a refusal, so a field that the server doesn't know could go unseen.
        if '"code":"bad_message"' in frame and "there is no field" in frame:
            faults.append(frame)

    def listen_in(page):
        page.on("websocket", lambda socket: socket.on("framereceived", note_frame))

    async def open_page(address, name=None, neighbours=(), from_source=False, **options):
        url = urlsplit(address)
        origin = f"{url.scheme}://{url.netloc}"
        identity = json.dumps({"name": name, "token": token_of(name)})
        stored = [{"name": f"ketting:{url.path or '/'}:identity", "value": identity}]
        state = {"origins": [{"origin": origin, "localStorage": stored}]} if name else None
        context = await browser.new_context(
            storage_state=state, **{"reduced_motion": "reduce"} | options
        )
        contexts.append(context)
        context.on("weberror", lambda thrown: faults.append(thrown.error.stack))
        context.on(
            "console", lambda said: said.page.url.startswith(neighbours) or note_console(said)
        )
        context.on("page", listen_in)
        allowed = (origin, *neighbours)
        context.on(
            "request",
            lambda sent: any(each in sent.url for each in allowed) or faults.append(sent.url),
        )
        if from_source:
            await context.route(re.compile(r"/(\?.*)?$|\.(js|css)$"), give_source)
        page = await context.new_page()
        await page.goto(address)
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert not faults


@pytest_asyncio.fixture(loop_scope="session")
async def peer():
    """`await peer(server, name)` gives a player who has no browser."""
    peers = []

    async def connect(server, name, **hello):
        peers.append(await Peer.open(server))
        return await peers[-1].hello(name, token_of(name), **hello)

    yield connect
    for each in peers:
        each.socket.transport.abort()
