"""How few files the page takes, and how it recovers when one of them doesn't come."""

import json
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.server.web.screen import AWAIT_BOARD, button, heading, in_browser, sees
from tests.support.page_files import assets
from tests.support.slow_line import delayed
from tests.support.wire import unique

pytestmark = in_browser

LEADERBOARD = re.compile("/assets/leaderboard-")


@pytest_asyncio.fixture(loop_scope="session")
async def context(browser):
    """Unlike `visit`, it lets a file fail to load. It counts how often the page was loaded."""
    async with await browser.new_context() as context:
        await context.add_init_script("sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1")
        yield context


async def loads(page):
    return int(await page.evaluate("sessionStorage.loads"))


def gone(route):
    return route.fulfill(status=404, body="not found", content_type="text/plain")


@pytest.mark.parametrize(("locale", "catalogues"), [("en", []), ("nl", ["nl"])])
async def test_a_room_takes_few_files_and_a_second_visit_none(
    shared_server, browser, peer, locale, catalogues
):
    room = await (await peer(shared_server, unique("Ann"))).create()
    async with (
        delayed(shared_server.port, 0) as line,
        await browser.new_context(locale=locale) as context,
    ):
        for most_requests, most_bytes in ((11, 130_000), (7, 10_000)):
            line.requests = line.bytes_down = 0
            page, asked = await context.new_page(), []
            page.on("request", lambda request, asked=asked: asked.append(request.url))
            await page.goto(f"http://127.0.0.1:{line.port}/?room={room}")
            await expect(page.locator(".room")).to_be_visible()
            assert line.requests <= most_requests
            assert line.bytes_down <= most_bytes
            later = [url for url in asked if "/assets/" in url and not url.endswith((*assets(),))]
            assert [re.search(r"assets/(\w+)", url)[1] for url in later] == catalogues
            await page.close()


@pytest.mark.parametrize("locale", ["en", "nl"])
async def test_a_board_takes_few_round_trips(shared_server, browser, peer, locale):
    """They are counted and not timed. A slow browser can only make the count higher."""
    ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room = await ann.create()
    await bob.ok("join", room=room)
    async with (
        delayed(shared_server.port, 200) as line,
        await browser.new_context(locale=locale) as context,
    ):
        await context.add_init_script(AWAIT_BOARD)
        for most in (12, 8):
            line.round_trips = 0
            async with await context.new_page() as page:
                await page.goto(f"http://127.0.0.1:{line.port}/?room={room}", wait_until="commit")
                await page.evaluate("shown")
                assert 3 < line.round_trips <= most  # a page and a socket take two each
            line.cut()


@pytest.mark.parametrize("exists", [True, False])
async def test_the_room_is_asked_for_once_and_along_with_the_greeting(
    shared_server, context, peer, exists
):
    room = await (await peer(shared_server, unique("Ann"))).create() if exists else "nosuch"
    page, frames = await context.new_page(), []

    def listen_in(socket):
        for event in ("framesent", "framereceived"):
            socket.on(event, lambda frame: frames.append(json.loads(frame)["type"]))

    page.on("websocket", listen_in)
    await page.goto(f"{shared_server.url}/?room={room}")
    await expect(page.locator(".room" if exists else ".dead-end")).to_be_visible()
    assert frames[:3] == ["visit", "watch", "welcome"]
    assert frames.count("watch") == 1


async def test_an_open_page_meets_a_newer_server_and_goes_where_it_was_going(
    shared_server, context
):
    page = await context.new_page()
    await page.goto(shared_server.url)
    await expect(button(page, "Play with friends")).to_be_visible()
    await page.route(LEADERBOARD, gone, times=1)
    await page.get_by_role("link", name="Leaderboard").click()
    await expect(heading(page, "Leaderboard")).to_be_visible()
    assert await loads(page) == 2
    await page.go_back()
    await expect(button(page, "Play with friends")).to_be_visible()


async def test_a_page_that_is_offline_waits_for_the_server(shared_server, context):
    page = await context.new_page()
    await page.goto(shared_server.url)
    await expect(button(page, "Play with friends")).to_be_visible()
    await context.set_offline(True)
    async with page.expect_event("requestfailed", lambda request: request.method == "HEAD"):
        await page.get_by_role("link", name="Leaderboard").click()
    assert await loads(page) == 1
    await context.set_offline(False)
    await expect(heading(page, "Leaderboard")).to_be_visible()


@pytest.mark.parametrize("file", [0, 1, 2, "/assets/nl-"])
async def test_a_file_that_one_node_lacks_is_made_up_for(shared_server, context, file):
    page = await context.new_page()
    await page.add_init_script("localStorage['ketting:/:language'] = '\"nl\"'")
    documents = []
    page.on(
        "request", lambda request: request.is_navigation_request() and documents.append(request)
    )
    await page.route(
        re.compile(assets()[file] if isinstance(file, int) else file),
        lambda route: gone(route) if len(documents) == 1 else route.continue_(),
    )
    await page.goto(f"{shared_server.url}/?room=nosuch", wait_until="commit")
    await expect(page.locator("html[lang=nl] .dead-end")).to_be_visible()
    await expect(page.locator(".masthead")).to_have_css("display", "flex")
    assert await loads(page) == 2


@pytest.mark.parametrize("file", [LEADERBOARD, f"**{assets()[-1]}"], ids=["view", "script"])
async def test_a_file_that_never_comes_ends_in_a_message(shared_server, context, file):
    page = await context.new_page()
    await page.route(file, gone)
    await page.goto(f"{shared_server.url}/?leaderboard=chain", wait_until="commit")
    await sees(page, "could not be loaded")
    assert await loads(page) == 5
