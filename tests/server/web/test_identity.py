import json
import shlex
import subprocess

from playwright.async_api import expect

from tests.server.web.peer import ADMIN_TOKEN, token_of
from tests.server.web.screen import (
    another_tab,
    button,
    confirm,
    copied,
    downloaded,
    give_name,
    in_browser,
    place,
    press,
    sees,
)
from tests.support.needs import BIN
from tests.support.wire import seated, unique

pytestmark = in_browser


async def test_an_identity_moves_to_another_browser_and_the_terminal(shared_server, visit, peer):
    players = ann, _ = [await peer(shared_server, unique(name)) for name in ("-Zoë's $a&#+", "B")]
    room = await seated(players)
    first = await visit(shared_server.url, ann.name)
    await press(first, ann.name)
    await first.get_by_text("Move to another device").click()
    link = await first.get_by_label("Open this link").input_value()
    program, *words = shlex.split(await copied(first, "in a terminal"))

    imported = subprocess.run([BIN / program, *words], capture_output=True, encoding="utf-8")
    assert f"You are {ann.name} on " in imported.stdout, imported.stderr

    other = unique("Other")
    second = await visit(link.replace(ann.token, "0" * 40), other)
    await confirm(second, "Replace my name")
    await expect(second.locator("#toast")).to_contain_text("token")
    await expect(button(second, other)).to_be_visible()

    await second.goto(link)
    await confirm(second, "Replace my name")
    await second.get_by_role("link", name="Your move").click()
    assert second.url == f"{shared_server.url}/?room={room}"
    await place(second, 1, 1)


async def test_a_taken_name(shared_server, visit, peer):
    ann, bob = await peer(shared_server, unique("Ann")), unique("Bob")
    # On plain HTTP away from localhost, a page lacks much of `crypto` and `navigator`.
    page = await visit(f"http://lan.test:{shared_server.port}")
    await page.get_by_role("button", name="Sum puzzle").click()
    await give_name(page, ann.name.lower())
    await sees(page, "That name is taken")
    await give_name(page, bob)
    await sees(page, "Balance the columns")
    await expect(button(page, bob)).to_be_visible()


async def switch(page, name):
    await press(page, name)
    await press(page, "Switch to a new name")
    await confirm(page, "Forget and switch")


async def test_all_tabs_follow_a_switch_and_a_recovery_link(shared_server, visit):
    former, later = unique("Former"), unique("Later")
    first = await visit(shared_server.url, former)
    second = await another_tab(first)
    await expect(button(second, former)).to_be_visible()
    await press(first, "Save your recovery link")
    link = (await downloaded(first, "Download it as a file")).decode().splitlines()[1]
    await confirm(first, "I have saved it")
    await expect(button(first, "Save your recovery link")).to_have_count(0)

    await switch(first, former)
    await expect(first.get_by_label("Your name")).to_be_visible()
    await press(second, "Pick a name")
    await give_name(first, later)
    await expect(button(second, later)).to_be_visible()
    await expect(second.get_by_role("dialog")).to_have_count(0)

    await second.get_by_label("Code or link").fill(link)
    await second.keyboard.press("Enter")
    await sees(second, f"This browser will forget {later}.")
    await confirm(second, "Replace my name")
    for tab in (first, second):
        await expect(button(tab, former)).to_be_visible()


async def change_unheard(page, name):
    """As another tab does while this one is frozen: a tab hears nothing of its own changes."""
    identity = json.dumps({"name": name, "token": token_of(name)})
    await page.evaluate("(text) => localStorage.setItem('ketting:/:identity', text)", identity)


async def test_a_tab_that_is_behind_loses_no_name(shared_server, visit, peer):
    former, later, last = unique("Former"), unique("Later"), unique("Last")
    linked = await peer(shared_server, unique("Linked"))
    page = await visit(shared_server.url, former)
    await expect(button(page, former)).to_be_visible()
    await change_unheard(page, later)
    await switch(page, former)
    await expect(button(page, later)).to_be_visible()

    await page.goto(f"{shared_server.url}/#name={linked.name}&token={linked.token}")
    await sees(page, f"This browser will forget {later}.")
    await change_unheard(page, last)
    await confirm(page, "Replace my name")
    await sees(page, f"This browser will forget {last}.")
    await confirm(page, "Cancel")
    await page.reload()
    await expect(button(page, last)).to_be_visible()


async def test_a_tab_that_hears_twice_of_another_name_reloads_once(server, visit):
    page = await visit(server.url, "Twice")
    await expect(button(page, "Twice")).to_be_visible()
    asked = await page.evaluate("""() => {
      const asked = [];
      navigation.onnavigate = (event) => {
        asked.push(event.navigationType);
        event.preventDefault();
      };
      localStorage["ketting:/:identity"] = JSON.stringify({ name: "Next", token: "t" });
      for (const type of ["storage", "visibilitychange"]) dispatchEvent(new Event(type));
      return asked;
    }""")
    assert asked == ["reload"]


async def test_tabs_follow_a_rename_and_a_banned_name_is_kept(start_server, visit, peer):
    server = start_server("--admin-token", ADMIN_TOKEN)
    operator = await peer(server, "Operator")
    await operator.ok("operate", token=ADMIN_TOKEN)
    first = await visit(server.url, "Rude")
    tabs = first, await another_tab(first)
    for tab in tabs:
        await expect(button(tab, "Rude")).to_be_visible()
    await operator.ok("rename", name="Rude", to="Polite")
    for tab in tabs:
        await expect(button(tab, "Polite")).to_be_visible()

    await operator.ok("ban", name="Polite")
    await press(first, "Pick a name")
    await give_name(first, "Other")
    await sees(first, "This browser will forget Polite.")
    await confirm(first, "Cancel")
    await operator.ok("ban", name="Polite", banned=False)
    await first.reload()
    await expect(button(first, "Polite")).to_be_visible()
