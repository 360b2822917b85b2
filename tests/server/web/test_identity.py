import shlex
import subprocess

from playwright.async_api import expect

from tests.server.web.screen import button, confirm, give_name, in_browser, place, press, sees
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
    program, *words = shlex.split(await first.get_by_label("in a terminal").input_value())

    imported = subprocess.run([BIN / program, *words], capture_output=True, encoding="utf-8")
    assert f"You are {ann.name} on " in imported.stdout, imported.stderr

    other = unique("Other")
    second = await visit(link.replace(ann.token, "0" * 40), other)
    await confirm(second, "Replace my name")
    await expect(second.locator("#toast")).to_contain_text("token")
    await expect(button(second, other)).to_be_visible()

    await second.goto(link)
    await confirm(second, "Replace my name")
    await second.get_by_role("link", name="Return").click()
    assert second.url == f"{shared_server.url}/?room={room}"
    await place(second, 1, 1)


async def test_a_taken_name_and_a_server_password(start_server, visit, peer):
    server = start_server("--password", "sesame")
    await peer(server, "Ann", password="sesame")
    # On plain HTTP away from localhost, a page lacks much of `crypto` and `navigator`.
    page = await visit(f"http://lan.test:{server.port}")
    await page.get_by_role("button", name="Sum puzzle").click()
    await give_name(page, "ann")
    await sees(page, "That name is taken")
    await give_name(page, "Bob")
    await sees(page, "A new name needs this server’s password")
    await page.keyboard.type("sesame\n")
    await sees(page, "Balance the columns")
    await expect(button(page, "Bob")).to_be_visible()
