"""The operator's page."""

import re

import pytest
from playwright.async_api import expect

from tests.server.web.peer import ADMIN_TOKEN
from tests.server.web.proxy import proxied
from tests.server.web.screen import PHONE, button, confirm, fits, in_browser, press, sees
from tests.support.wire import Client, seated

pytestmark = in_browser

NARROW = PHONE | {"viewport": {"width": 320, "height": 568}}
PASSWORD = "sesame"
BULLY = "<b>" + "W" * 21


@pytest.fixture
def server(start_server):
    return start_server("--admin-token", ADMIN_TOKEN, "--password", PASSWORD)


@pytest.fixture
def behind_nginx(server, tmp_path):
    with proxied(server, tmp_path, "lan.test") as address:
        yield address


async def quarrel(server, peer):
    ann, bully = [await peer(server, name, password=PASSWORD) for name in ("Ann", BULLY)]
    room = await seated([ann, bully])
    await ann.ok("say", room=room, text="good luck")
    await bully.ok("say", room=room, text="<img src=x> " + "loser" * 20)
    await ann.ok("report", name=BULLY, room=room, text="<i>He</i> is " + "so" * 40 + " mean")
    await ann.ok("create_tournament", game="chain", title="Cup")
    return ann, bully, room


async def enter(page, token=ADMIN_TOKEN):
    await page.locator("input[type=password]").fill(token)
    await page.keyboard.press("Enter")


async def go(page, view):
    await page.locator(f"nav a[href='#{view}']").click()
    await expect(page.locator(f"a[href='#{view}'][aria-current]")).to_be_visible()


async def test_a_report_is_followed_up_behind_a_proxy(server, behind_nginx, visit, peer):
    _, bully, _ = await quarrel(server, peer)
    page = await visit(f"{behind_nginx}operator.html")
    await sees(page, "Without HTTPS")
    await enter(page, "a guess")
    await sees(page, "That is not the admin token.")
    await enter(page)
    await sees(page, "<i>He</i> is")
    await press(page, "Chat")
    await expect(page.locator(".reported")).to_contain_text(f"{BULLY} <img src=x>")
    await press(page, "Close")

    await press(page, BULLY)
    await press(page, "Ban")
    await confirm(page, "Ban")
    await bully.closed()
    await sees(page, "The name is banned.")
    await press(page, BULLY)
    await press(page, "Shut their address")
    await press(page, "Shut")
    await sees(page, "The address is shut.")
    await press(page, "Close report")
    await confirm(page, "Close report")
    await sees(page, "There are no reports.")

    newcomer = await Client.open(server)
    assert await newcomer.refused("hello", protocol=1, name="Bob", password=PASSWORD) == "banned"
    server.stop()
    server.start()
    await go(page, "players")
    await page.get_by_text("Shut addresses").click()
    await sees(page, "1 other name there")
    await press(page, "Lift")
    await sees(page, "No address is shut.")
    await peer(server, "Bob", password=PASSWORD)

    kept = await page.context.storage_state(), await page.evaluate("({ ...sessionStorage })")
    assert ADMIN_TOKEN not in f"{kept} {page.url} {await page.content()} {server.log}"
    await press(page, "Sign out")
    await expect(page.get_by_label("Admin token")).to_have_value("")


async def test_it_does_what_the_terminal_does_and_asks_first(server, visit, peer):
    ann, _, room = await quarrel(server, peer)
    group = (await ann.ok("create_group", title="1A"))["group"]
    page = await visit(f"{server.url}/operator.html#rooms")
    await enter(page)
    await press(page, "End room")
    await confirm(page, "Cancel")
    assert (await ann.look(room))["status"] == "playing"
    await page.get_by_text("Find a room by its code").click()
    await page.get_by_label("A room’s code or link").fill(f"{server.url}/?room={room.upper()}")
    await press(page, "Read its chat")
    await sees(page, "good luck")
    for _ in range(2):
        await confirm(page, "End room")
    await ann.next("ended", reason="stopped")
    await press(page, "Close")

    await go(page, "tournaments")
    await press(page, "Stop")
    await confirm(page, "Stop")
    await sees(page, "Called off")

    await go(page, "server")
    await sees(page, "Moves are being stored.")
    await expect(page.locator(".figures div").first).to_have_text("Players2")
    await page.get_by_label("Minutes until a restart").fill("5")
    await press(page, "Tell everybody")
    await ann.next("announcement", restart_ms=300_000)
    await page.get_by_label("A group’s code or link").fill(group)
    await press(page, "Delete")
    await confirm(page, "Delete")
    await sees(page, "The group is deleted.")
    assert (await ann.ok("list_groups"))["groups"] == []

    await go(page, "players")
    await page.get_by_label("Search").fill("www")
    await expect(button(page, "Manage")).to_have_count(1)
    await press(page, "Manage")
    await press(page, "Rename")
    await page.get_by_label("New name").fill("ann")
    await confirm(page, "Rename")
    await sees(page, "is taken")
    await page.get_by_label("New name").fill("Awww")
    await confirm(page, "Rename")
    await sees(page, "Awww")
    await press(page, "Manage")
    await press(page, "Reset token")
    await confirm(page, "Reset token")
    link = await page.get_by_label("Recovery link").input_value()
    await (await Client.open(server)).hello("Awww", re.search(r"token=(\w+)", link)[1])
    await confirm(page, "Close")
    await press(page, "Manage")
    await press(page, "Erase")
    await confirm(page, "Erase")
    await sees(page, "No names were found.")


@pytest.mark.parametrize(("locale", "title"), [("nl", "Meldingen"), ("fr", "Signalements")])
async def test_every_view_fits_the_narrowest_phone(locale, title, server, visit, peer):
    await quarrel(server, peer)
    page = await visit(f"{server.url}/operator.html", locale=locale, **NARROW)
    assert await fits(page)
    await enter(page)
    await expect(page.locator("h1")).to_have_text(title)
    for view in ("server", "tournaments", "rooms", "players", "reports"):
        await go(page, view)
        await expect(page.locator(".items li, .figures").first).to_be_visible()
        assert await fits(page), view
    for opener in ("Chat", BULLY):
        await press(page, opener)
        assert await page.get_by_role("dialog").evaluate("it => it.scrollWidth <= it.clientWidth")
        await page.keyboard.press("Escape")


async def test_a_view_is_read_anew_by_its_link_and_a_challenge_names_all(server, visit, peer):
    page = await visit(f"{server.url}/operator.html#rooms")
    await enter(page)
    await sees(page, "There are none.")
    ann, _ = [await peer(server, name, password=PASSWORD) for name in ("Ann", "Bob")]
    await ann.ok("challenge", names=["Bob"], game="chain")
    await go(page, "rooms")
    await expect(page.get_by_role("listitem")).to_contain_text(re.compile("Ann.* vs .*Bob"))
