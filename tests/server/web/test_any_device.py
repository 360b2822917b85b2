"""Nothing is known to one browser alone."""

import re

from playwright.async_api import expect

from tests.server.web.peer import ADMIN_TOKEN
from tests.server.web.screen import button, heading, in_browser, say, sees
from tests.support.wire import seated, unique

pytestmark = in_browser


async def test_your_games_and_any_code(shared_server, visit, peer):
    players = ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    hosted, played = await ann.create(play=False), await seated(players)
    await bob.ok("resign", room=played)
    cup = (await bob.ok("create_tournament", game="chain", title="The cup"))["tournament"]
    page = await visit(shared_server.url, ann.name)
    for title, room in [("Your games", hosted), ("Your finished games", played)]:
        section = page.locator("section", has=heading(page, title))
        await expect(section.get_by_role("link")).to_have_attribute("href", f"?room={room}")

    for typed, title in [
        (f" {played[:3]} {played[3:]}.".upper(), "You win"),
        (hosted.upper(), "Invite your friends"),
        (cup.title(), "The cup"),
        (f"https://elsewhere.test/?tournament={cup.upper()}", "The cup"),
        ("zzzzzz", "Nothing to see here"),
    ]:
        await page.get_by_label("Code or link").fill(typed)
        await page.keyboard.press("Enter")
        await expect(heading(page, title)).to_be_visible()
        await page.go_back()


async def test_a_restart_is_announced(start_server, visit, peer):
    server = start_server("--admin-token", ADMIN_TOKEN)
    operator = await peer(server, "Operator")
    await operator.ok("operate", token=ADMIN_TOKEN)
    await operator.ok("announce", text="<b>Sorry</b>", restart_ms=300_000)
    page = await visit(server.url, locale="nl")
    await sees(page, "De server herstart over 5 minuten. De partijen gaan daarna gewoon door. <b>")
    server.restart()
    await expect(page.locator(".announcement")).to_be_hidden()


async def test_an_open_page_follows_a_rename_and_an_erasure(start_server, visit, peer):
    server = start_server("--admin-token", ADMIN_TOKEN)
    players = ann, _ = [await peer(server, name) for name in ("Ann", "Rude")]
    room = await seated(players)
    await ann.ok("operate", token=ADMIN_TOKEN)
    rival, page = [await visit(f"{server.url}/?room={room}", name) for name in ("Ann", "Rude")]
    await say(page, "My secret")
    await sees(rival, "My secret")
    await ann.ok("rename", name="Rude", to="Polite")
    await expect(button(page, "Polite")).to_be_visible()
    await expect(rival.get_by_role("log")).to_contain_text("Polite My secret")

    await ann.ok("erase", name="Polite")
    await sees(page, "The operator has erased this name.")
    await sees(rival, "Erased ")
    await expect(rival.locator("main")).not_to_contain_text(re.compile("Polite|My secret"))
    await page.reload()
    await expect(button(page, "Pick a name")).to_be_visible()
    assert [each["name"] for each in (await ann.ok("list_players"))["players"]] == ["Ann"]
