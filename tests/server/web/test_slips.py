"""How a pupil comes into a class, and goes out of it."""

import re

import pytest
from playwright.async_api import expect

from tests.server.web.screen import PHONE, button, confirm, heading, in_browser, press, sees
from tests.support import groups
from tests.support.wire import unique

pytestmark = in_browser


async def invited(teacher, *names, title="6B"):
    """Returns a new group's code, and its invitations."""
    group = await teacher.ok("create_group", title=title, roster=list(names))
    return group["group"], *(each["invitation"] for each in group["members"])


async def players(teacher, code):
    return [each["name"] for each in (await teacher.ok("get_group", group=code))["members"]]


async def type_code(page, code):
    await page.get_by_label("Code or link").fill(f"{code[:5]} {code[5:]}".upper())
    await page.keyboard.press("Enter")


async def test_a_slip_passes_the_password_scanned_or_typed(start_server, visit, peer):
    server = start_server("--password", "sesame")
    teacher = await peer(server, "Teacher", password="sesame")
    code, anns, bobs = await invited(teacher, "Ann Appel", "Bob Beer")
    ann = await visit(f"{server.url}/#slip={anns}", **PHONE)
    await expect(button(ann, "Ann Appel")).to_be_visible()
    assert ann.url == f"{server.url}/?group={code}"

    bob = await visit(server.url, locale="fr", **PHONE)
    await bob.get_by_label("Ou le code de votre coupon").fill(anns)
    await press(bob, "Aller à ma classe")
    await sees(bob, "Cette invitation a déjà servi")
    await press(bob, "Retour")
    await bob.get_by_label("Ou le code de votre coupon").fill(f"{bobs[:5]} {bobs[5:]}")
    await press(bob, "Aller à ma classe")
    await sees(bob, "Bonjour, Bob Beer")
    assert re.fullmatch(r"Pupil \w{8},Élève \w{8}", ",".join(await players(teacher, code)))


@pytest.mark.always
async def test_a_browser_with_a_name_asks_whose_slip_it_is(shared_server, visit, peer):
    teacher, ann = [await peer(shared_server, unique(name)) for name in ("Teacher", "Ann")]
    code, anns, bobs = await invited(teacher, "Ann Appel", "Bob Beer")
    page = await visit(shared_server.url, ann.name, **PHONE)
    await type_code(page, anns)
    await press(page, f"I am {ann.name}, and it is my slip")
    await sees(page, "Hello, Ann Appel")

    # A slip that is no good costs the browser's owner nothing.
    await page.goto(f"{page.url}#slip={'2' * 10}")
    await press(page, "I am somebody else")
    await confirm(page, "Forget and switch")
    await sees(page, "That is no invitation")
    await page.goto(shared_server.url)
    await expect(button(page, "Ann Appel")).to_be_visible()

    await type_code(page, bobs)
    await press(page, "I am somebody else")
    await sees(page, "This browser will forget Ann Appel")
    assert await players(teacher, code) == [ann.name, None]
    await confirm(page, "Forget and switch")
    await expect(button(page, "Bob Beer")).to_be_visible()


async def test_a_removal_its_undoing_and_a_new_slip(shared_server, visit, peer):
    teacher, ann = [await peer(shared_server, unique(name)) for name in ("Teacher", "Ann")]
    code = await groups.opened(teacher, [ann])
    await groups.taught(teacher, code, [ann])
    page = await visit(f"{shared_server.url}/?group={code}&tab=pupils", teacher.name)
    old = await visit(f"{shared_server.url}/?group={code}", ann.name)
    await sees(old, "Hello, Pupil 1")
    await press(page, "Remove Pupil 1")
    await expect(heading(page, "Remove Pupil 1?")).to_be_visible()
    await confirm(page, "Remove")
    await sees(old, "That class is no longer open to you.")
    await expect(button(old, ann.name)).to_be_visible()
    await expect(button(page, "Undo removal: Pupil 1")).to_be_focused()
    await page.keyboard.press("Enter")
    await expect(heading(old, "Hello, Pupil 1")).to_be_visible()

    await press(page, "New slip: Pupil 1")
    await sees(page, "The old device is out of the class.")
    await expect(heading(old, "Hello, Pupil 1")).to_be_hidden()
    new = await visit(await page.get_by_label("Or send this link").input_value())
    await expect(new.locator("td.number")).to_have_text("1")
