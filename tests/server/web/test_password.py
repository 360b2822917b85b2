"""A server with a password: the page asks for it once."""

import pytest
from playwright.async_api import expect

from tests.server.handlers.test_tournaments import opened
from tests.server.web.peer import ADMIN_TOKEN
from tests.server.web.screen import (
    PHONE,
    another_tab,
    button,
    confirm,
    fits,
    give_name,
    heading,
    in_browser,
    press,
    sees,
)
from tests.support import leagues

pytestmark = in_browser


@pytest.fixture
def server(start_server):
    return start_server("--password", "sesame", "--admin-token", ADMIN_TOKEN)


async def unlock(page, password="sesame"):
    await page.get_by_label("Server password").fill(password)
    await page.keyboard.press("Enter")


async def test_one_password_opens_every_view_in_every_tab(server, visit, peer):
    teacher = await peer(server, "Teacher", password="sesame")
    room = await teacher.create("sums", play=False, seats=5)
    views = {
        f"projector={room}": "Scan the square",
        f"tournament={await opened(teacher, [], title='The cup')}": "The cup",
        f"league={await leagues.playing(teacher, [teacher], title='Autumn')}": "Autumn",
    }
    page = await visit(f"{server.url}/?room={room}", **PHONE)
    tabs = {text: await another_tab(page, f"{server.url}/?{view}") for view, text in views.items()}
    for tab in (page, *tabs.values()):
        await expect(heading(tab, "This server has a password")).to_be_visible()
    await unlock(page, "guess")
    await sees(page, "That is not this server’s password.")
    assert await fits(page)

    await unlock(page)
    for text, tab in tabs.items():
        await sees(tab, text)
    await page.reload()
    await press(page, "Take a seat")
    await give_name(page, "Ann")
    await expect(heading(page, "You are in")).to_be_visible()
    await press(page, "Ann")
    await press(page, "Switch to a new name")
    await confirm(page, "Forget and switch")
    await give_name(page, "Bob")
    await expect(button(page, "Bob")).to_be_visible()


async def test_a_projector_is_asked_again_only_for_a_new_password(server, visit, peer):
    room = await (await peer(server, "Teacher", password="sesame")).create(
        "sums", play=False, seats=5
    )
    wall = await visit(f"{server.url}/?projector={room}")
    await unlock(wall)
    await sees(wall, "Scan the square")
    server.restart()
    await (await peer(server, "Ann", password="sesame")).ok("join", room=room)
    await sees(wall, "Ann")

    server.flags[server.flags.index("sesame")] = "changed"
    server.restart()
    await (await peer(server, "Bob", password="changed")).ok("join", room=room)
    await expect(wall.get_by_role("img", name="QR code")).to_be_hidden()
    await unlock(wall, "changed")
    await sees(wall, "Bob")
    await expect(wall.locator("#toast")).to_be_hidden()


async def test_a_name_needs_no_password_until_its_token_is_reset(server, visit, peer):
    operator, ann = [await peer(server, name, password="sesame") for name in ("Operator", "Ann")]
    page = await visit(f"{server.url}/#name=Ann&token={'0' * 40}")
    await sees(page, "That name and token don’t go together.")
    await page.goto(f"{server.url}/#name=Ann&token={ann.token}")
    await expect(button(page, "Ann")).to_be_visible()

    await operator.ok("operate", token=ADMIN_TOKEN)
    await operator.ok("reset_token", name="Ann")
    await unlock(page)
    await sees(page, "You are no longer playing as Ann.")
    await expect(button(page, "Pick a name")).to_be_visible()
