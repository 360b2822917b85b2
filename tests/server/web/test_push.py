"""Installing the page, and its notifications. The browser's push service is one on loopback."""

import asyncio
import json

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.server.handlers.test_push import stored
from tests.server.web.conftest import FLAGS
from tests.server.web.proxy import proxied
from tests.server.web.screen import (
    PHONE,
    button,
    confirm,
    copied,
    fits,
    give_name,
    in_browser,
    press,
    sees,
)
from tests.support.needs import program
from tests.support.push import BROWSER_KEYS, PushService
from tests.support.servers import eventually

pytestmark = in_browser
pytest.importorskip("cryptography")

DAY = 86_400_000
# A browser can't be told to use another service, so its three calls to its own are replaced.
SUBSCRIBING = """(given) => {
  const subscription = {
    ...given,
    toJSON: () => given,
    unsubscribe: async () => localStorage.removeItem("subscribed"),
  };
  PushManager.prototype.getSubscription = async () => localStorage.subscribed && subscription;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.subscribed = applicationServerKey;
    return subscription;
  };
}"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map(({ title, body, tag }) => [title, body, tag])"""
# Chromium may lose a notification if it is asked for the list while it shows that one.
NOTE_SHOWING = """() => {
  self.showing = new Promise((resolve) => {
    registration.showNotification = (...given) => {
      delete registration.showNotification;
      resolve(registration.showNotification(...given));
      return showing;
    };
  });
}"""
# Only a real click may open a window, so this one notes where it would lead.
CLICK = """async (tag) => {
  const [notification] = await registration.getNotifications({ tag });
  return new Promise((resolve) => {
    clients.openWindow = resolve;
    WindowClient.prototype.focus = async () => resolve("focused");
    dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil() {} }));
  });
}"""
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""


@pytest.fixture(scope="module")
def service():
    with PushService() as started:
        yield started


@pytest.fixture(scope="module")
def server(start_shared_server, service):
    started = start_shared_server("--push-service", service.origin)
    yield started
    started.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def profile(browser, tmp_path):
    """A browser that is not incognito, where nothing can be installed or shown."""
    chromium = program("chromium", "chromium-browser", "google-chrome")
    context = await browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=chromium, args=FLAGS, permissions=["notifications"]
    )
    yield context
    await context.close()


async def shown(page, count):
    async with asyncio.timeout(30):
        while len(found := await page.evaluate(SHOWN)) != count:
            await asyncio.sleep(0.05)
    return found


async def test_from_installing_to_the_next_person(server, service, profile, peer, tmp_path):
    inbox, [page] = service.inbox(), profile.pages
    given = json.dumps({"endpoint": inbox.endpoint, "keys": BROWSER_KEYS})
    await profile.add_init_script(f"({SUBSCRIBING})({given})")
    tools, registrations = await profile.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda it: registrations.extend(it["registrations"]),
    )
    await tools.send("ServiceWorker.enable")
    bob = await peer(server, "Bob $&")
    room = await bob.create(move_ms=DAY)

    async def deliver(news):
        [worker] = {each["registrationId"] for each in registrations}
        origin = address.removesuffix("/games/ketting/")
        message = {"origin": origin, "registrationId": worker, "data": json.dumps(news)}
        await profile.service_workers[0].evaluate(NOTE_SHOWING)
        await tools.send("ServiceWorker.deliverPushMessage", message)
        await asyncio.wait_for(profile.service_workers[0].evaluate("showing"), 30)

    with proxied(server, tmp_path, "127.0.0.1") as address:
        await page.goto(address)
        assert not (await tools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
        assert (await tools.send("Page.getAppManifest"))["manifest"]["startUrl"] == address
        await press(page, "Pick a name")
        await give_name(page, "Ann")
        await expect(button(page, "Ann")).to_be_visible()
        await page.goto(f"{address}?room={room}")
        await press(page, "Take a seat")
        assert not registrations
        await press(page, "Notify me when it is my turn")
        await expect(button(page, "Notify me when it is my turn")).to_be_hidden()

        await bob.next("online", names=[bob.name, "Ann"])
        await page.evaluate(HIDE, True)
        async with asyncio.timeout(30):
            while "Ann" in (await bob.look(room))["online"]:
                await asyncio.sleep(0.05)
        await bob.move(room, 1, 1)
        await deliver(news := await inbox.gets(1))
        [(title, body, tag)] = await shown(page, 1)
        assert (title, tag) == ("Your move against \u2068Bob $&\u2069", room)
        assert body.startswith("You have until ")
        assert await profile.service_workers[0].evaluate(CLICK, room) == "focused"
        await shown(page, 0)
        await deliver(news)
        await shown(page, 1)
        await page.evaluate(HIDE, False)
        await expect(page.locator(".orb")).to_have_count(1)
        await shown(page, 0)

        await page.goto(address)
        await page.get_by_label("The page’s language").select_option("nl")
        await press(page, "Ann")
        await press(page, "Meldingen")
        await sees(page, "Ze staan aan in deze browser.")
        await bob.ok("challenge", names=["Ann"], game="chain")
        await deliver(await inbox.gets(2))
        assert (await shown(page, 1))[0][0].endswith("daagt je uit")
        await deliver(news | {"language": "fr", "reminder": True})
        assert any(body.startswith("Le temps presse") for _, body, _ in await shown(page, 2))
        assert await profile.service_workers[0].evaluate(CLICK, room) == f"{address}?room={room}"

        await page.reload()
        await press(page, "Ann")
        await press(page, "Vergeet mij")
        async with page.expect_event("load"):
            await confirm(page, "Vergeet deze naam")
        await shown(page, 0)
        assert not await page.evaluate("localStorage.subscribed")
        await eventually(lambda: not stored(server, "SELECT 1 FROM push_browsers"))


async def test_where_it_cannot_work_the_page_says_why(server, visit):
    page = await visit(server.url.replace("127.0.0.1", "lan.test"), "Cas")
    await press(page, "Cas")
    await press(page, "Notifications")
    await sees(page, "starts with https://")

    page = await visit(server.url, "Cas", permissions=[])
    await press(page, "Cas")
    await page.evaluate("void Object.defineProperty(Notification, 'permission', {value: 'denied'})")
    await press(page, "Notifications")
    await sees(page, "This browser blocks notifications")


async def test_an_iphone_is_led_to_the_installed_page_with_its_name(server, visit):
    page = await visit(server.url, "Dee", **PHONE)
    await page.evaluate("delete window.PushManager; navigator.standalone = false")
    await press(page, "Dee")
    await press(page, "Notifications")
    await sees(page, "Add to Home Screen")
    assert await fits(page)
    link = await copied(page, "1. Copy this link, and keep it to yourself")

    installed = await visit(server.url, **PHONE)
    await press(installed, "Pick a name")
    await press(installed, "I have a name on another device")
    await installed.get_by_label("Name", exact=True).fill(link)
    await confirm(installed, "Use this name")
    await expect(button(installed, "Dee")).to_be_visible()
