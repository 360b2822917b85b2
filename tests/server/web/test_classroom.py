"""A lesson as it really goes: phones that sleep, rude names, unsent answers and a projector."""

import csv
import re

import pytest
from playwright.async_api import expect

from ketting import replay
from tests.server.web.screen import (
    PHONE,
    button,
    downloaded,
    fits,
    heading,
    in_browser,
    player_row,
    press,
    room_of,
    sees,
)
from tests.support.groups import SOLUTION, lesson, opened
from tests.support.puzzles import SORT, SORTED, VALUES
from tests.support.wire import holds, unique

pytestmark = in_browser

CONNECTION = "(await import('./js/app.js')).connection"
WALL = {"viewport": {"width": 1280, "height": 720}}
REMOVED = "The host removed you from the room"


@pytest.fixture
def people(shared_server, peer):
    async def arrive(*names):
        return [await peer(shared_server, unique(name)) for name in names]

    return arrive


async def word_lesson(teacher, pupils, exercises, **wishes):
    puzzles = [each.puzzle for each in exercises]
    settings = {"seats": 9, "puzzles": puzzles, "host_paced": True, "scoring": "solved"}
    wishes |= {"game": "words", "play": False, "auto_start": False}
    room = (await teacher.ok("create", settings=settings, **wishes))["room"]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    await teacher.ok("start", room=room)
    return room


async def unplug(page):
    await page.evaluate(f"async () => {CONNECTION}.close()")


async def replug(page):
    await page.evaluate(f"async () => {CONNECTION}.restart()")


def drafts_of(page):
    """Returns a function that waits until the server has this draft from the page's next socket."""
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))

    async def arrived(answer):
        tail = f'"answer":{answer}}}'
        for _ in range(600):
            if any('"draft"' in frame and frame.endswith(tail) for frame in sent):
                sent.clear()
                return await page.evaluate(f"async () => {CONNECTION}.request('list', {{}})")
            await page.wait_for_timeout(50)
        pytest.fail(f"no draft {answer} among {sent}")

    return arrived


async def test_what_was_answered_offline_is_sent_after_a_reload(shared_server, visit, people):
    teacher, ann = await people("Teacher", "Ann")
    room = await lesson(teacher, None, [ann], rounds=2)
    phone = await visit(f"{shared_server.url}/?room={room}", ann.name, from_source=True, **PHONE)
    await sees(phone, "Round 1 of 2")
    await unplug(phone)
    for _ in range(2):  # the second turn undoes the solution
        await press(phone, "Row 1 to the left")
    await sees(phone, "Your answer is sent once you are connected.")
    await phone.reload()
    assert (await teacher.next("scored", room=room))["points"] == [1]
    await sees(phone, "The host starts the next one.")
    await expect(phone.get_by_role("timer")).to_be_hidden()

    room = await word_lesson(teacher, [ann], [SORTED])
    await phone.goto(f"{shared_server.url}/?room={room}")
    await expect(button(phone, "No, not in order")).to_be_enabled()
    await unplug(phone)
    await press(phone, "No, not in order")
    await phone.reload()
    assert (await teacher.next("scored", room=room))["points"] == [1]


async def test_what_is_on_screen_when_the_round_ends_counts(start_server, visit, peer):
    server = start_server()
    teacher, ann = [await peer(server, name) for name in ("Teacher", "Ann")]
    room = await word_lesson(teacher, [ann], [VALUES, SORT, VALUES])
    phone = await visit(f"{server.url}/?room={room}", ann.name, from_source=True, **PHONE)
    await sees(phone, "What you have when the round ends counts")
    arrived = drafts_of(phone)

    async def go_on(number):
        await teacher.ok("end_round", room=room, round=number)
        await teacher.ok("next_round", room=room, round=number)

    await phone.reload()
    await phone.get_by_label("Value of AB").fill("1+20")
    await arrived("[21,null]")
    await phone.get_by_label("Value of CAB").fill("321")
    await arrived("[21,321]")
    server.restart()
    await arrived("[21,321]")
    teacher = await peer(server, "Teacher")
    await go_on(1)

    for _ in range(2):
        await press(phone, "Move CC down")
    await arrived('["BA","AC","CC"]')
    await go_on(2)

    await phone.get_by_label("Value of AB").fill("21")
    await arrived("[21,null]")
    await phone.get_by_label("Value of AB").clear()
    await arrived("null")
    await go_on(3)
    rows = (await teacher.ok("results", room=room))["rows"]
    assert [row["answer"] for row in rows] == [VALUES.right, SORT.right, None]


async def test_a_removed_name_is_gone_everywhere_and_can_come_back(shared_server, visit, people):
    teacher, ann, rude, cas = await people("Teacher", "Ann", "Rude", "Cas")
    room = await lesson(teacher, None, [ann, rude, cas], rounds=2, start=False, late_join=False)
    address = f"{shared_server.url}/?room={room}"
    desk, phone = await visit(address, teacher.name), await visit(address, rude.name, **PHONE)
    await expect(heading(phone, "You are in")).to_be_visible()

    async def remove():
        await press(desk, f"Remove {rude.name}")
        await button(desk.get_by_role("dialog"), "Remove").dblclick()
        await expect(heading(phone, REMOVED)).to_be_visible()
        await desk.keyboard.press("Escape")
        await expect(desk.locator("main")).not_to_contain_text(rude.name)
        await expect(desk.locator("main")).to_contain_text(cas.name)

    async def readmit(pupil):
        await press(desk, "Let somebody back in")
        await press(desk, f"Let {pupil.name} back in")

    await rude.ok("say", room=room, text="boo")
    await teacher.ok("mute", room=room, name=rude.name)
    await remove()
    await readmit(rude)
    await expect(heading(phone, "You are in")).to_be_visible()
    await press(desk, "Start the game")
    await remove()
    await sees(desk, "0 of 2 done")
    await cas.ok("resign", room=room)
    for pupil in (cas, rude):
        await readmit(pupil)
    await press(phone, "Row 1 to the left")
    await sees(desk, "1 of 3 done")

    await press(desk, "Projector view")
    await expect(desk.locator(".roll .right bdi")).to_have_text(rude.name)
    await remove()
    await ann.ok("answer", room=room, round=1, answer=SOLUTION)
    await teacher.ok("stop", room=room)
    await desk.get_by_role("link", name="Back to the room").click()
    assert rude.name.encode() not in await downloaded(desk, "Export CSV")
    await expect(desk.locator("main")).not_to_contain_text(rude.name)
    saved = await downloaded(desk, "Download replay")
    assert rude.name.encode() not in saved and list(replay.read(saved).scores) == [1, 0, 0]


async def test_the_class_goes_on_with_its_title_words_and_settings(shared_server, visit, people):
    teacher, ann = await people("Teacher", "Ann")
    first = await word_lesson(teacher, [ann], [VALUES], title="Week 1: a/b")
    address = f"{shared_server.url}/?room={first}"
    desk, phone = (
        await visit(address, teacher.name),
        await visit(address, ann.name, from_source=True, **PHONE),
    )
    await sees(phone, "Round 1 of 1")
    await unplug(phone)
    await teacher.ok("stop", room=first)
    async with desk.expect_download() as pending:
        await press(desk, "Export CSV")
    name = (await pending.value).suggested_filename
    assert re.fullmatch(r"Week-1-a-b-\d{4}-\d\d-\d\d-\d{4}\.csv", name)

    await press(desk, "Other puzzles")
    await expect(desk.get_by_label("Title")).to_have_value("Week 1: a/b")
    await desk.get_by_label("Title").fill("Week 2")
    await desk.get_by_role("radio", name="My own").check()
    await desk.get_by_label("Kind").select_option("Add up the words")
    words = ["KAT", "VIS", "HOND", "PAARD", "MUIS", "BEER"]
    await desk.get_by_label("Your words").fill("\n".join(words))
    await press(desk, "Create room")
    await expect(desk).not_to_have_url(address)
    second = await room_of(desk)
    kept = {"seats": 9, "rounds": 1, "host_paced": True, "scoring": "solved"}
    assert (await teacher.look(second))["settings"].items() >= kept.items()
    await replug(phone)
    await expect(heading(phone, "You are in")).to_be_visible()

    await unplug(phone)
    for step in ("start", "stop"):
        await teacher.ok(step, room=second)
    third = await teacher.ok("rematch", room=second)
    await phone.reload()
    await expect(phone).to_have_url(f"{shared_server.url}/?room={third['room']}")
    await teacher.ok("start", room=third["room"])
    now = await teacher.look(third["room"])
    assert holds(now, {"title": "Week 2"}) and {*now["state"]["puzzle"]["words"]} <= {*words}

    await sees(phone, "Round 1 of 1")
    await phone.get_by_role("link", name="Ketting").click()
    await phone.get_by_role("link", name=re.compile(r"Week 1: .*\d:\d\d")).click()
    await sees(phone, "Round 1: a solution")
    assert phone.url == address


async def test_a_groups_lesson_shows_its_roster_also_on_a_linked_projector(
    start_server, visit, peer
):
    server = start_server("--password", "sesame")
    names = ("Teacher", "Colleague", "nick1", "nick2")
    teacher, colleague, ann, bob = [await peer(server, it, password="sesame") for it in names]
    group = await opened(teacher, [ann, bob], co_organisers=[colleague.name])
    settings = {"seats": 9, "puzzles": [SORTED.puzzle] * 2, "host_paced": True}
    wishes = {"game": "words", "settings": settings, "play": False, "auto_start": False}
    room = (await teacher.ok("create", group=group, **wishes))["room"]
    await ann.ok("join", room=room)
    await ann.ok("say", room=room, text="hello")
    desk = await visit(f"{server.url}/?room={room}", colleague.name, locale="nl", **PHONE)
    await press(desk, "Link voor projectie")
    link = await desk.get_by_role("textbox", name="Link voor projectie").input_value()
    await expect(desk.get_by_role("img", name="QR-code")).to_be_visible()
    await desk.keyboard.press("Escape")

    wall = await visit(link, **WALL)
    await expect(wall.get_by_role("img", name="QR code")).to_be_visible()
    server.restart()
    teacher, ann, bob = [await peer(server, it.name) for it in (teacher, ann, bob)]
    await bob.ok("join", room=room)
    await expect(wall.locator(".roll bdi")).to_have_text(["Pupil 1", "Pupil 2"])
    await expect(wall.locator("body")).not_to_contain_text(room)
    await desk.locator(".waiting .primary").click()
    await sees(wall, "0 of 2 done")
    await ann.ok("answer", room=room, round=1, answer=SORTED.wrong[0])
    await expect(wall.locator(".roll .done")).to_have_text("●Pupil 10")
    await expect(wall.locator("a, button:visible")).to_have_count(0)

    await teacher.ok("change_group", group=group, remove=2)
    await expect(wall.locator(".roll bdi")).to_have_text(["Pupil 1"])
    await teacher.ok("change_group", group=group, readmit=2)
    phone = await visit(f"{server.url}/?room={room}", bob.name, **PHONE)
    await expect(player_row(phone, "Pupil 2")).to_be_visible()
    await expect(phone.get_by_role("log")).to_have_text("Pupil 1 hello")
    await teacher.ok("next_round", room=room, round=1)
    await teacher.ok("stop", room=room)

    async with desk.expect_download() as pending:
        await desk.locator(".report header button").click()
    sheet = (await (await pending.value).path()).read_text("utf-8-sig").splitlines()
    rows = [(row["naam"], row["leerlingnummer"]) for row in csv.DictReader(sheet)]
    assert rows == [("Pupil 1", "s1"), ("Pupil 1", "s1"), ("Pupil 2", "s2")]
    assert "nick" not in await desk.locator("main").inner_html() and await fits(desk)

    await desk.locator(".hosting .primary").click()
    await expect(heading(phone, "You are in")).to_be_visible()
    await sees(wall, "Scan the square")
    await expect(wall.locator(".roll bdi")).to_have_text(["Pupil 2"])
    await wall.goto(f"{link}x")
    await expect(heading(wall, "Nothing to see here")).to_be_visible()


async def test_a_linked_projector_shows_chain_reaction(shared_server, visit, people):
    teacher, ann, bob = await people("Teacher", "Ann", "Bob")
    group = await opened(teacher, [ann, bob])
    room = (await teacher.ok("create", game="chain", group=group, play=False))["room"]
    link = (await teacher.ok("make_projector_link", room=room))["link"]
    wall = await visit(f"{shared_server.url}/projector.html#{link}", teacher.name, **WALL)
    await sees(wall, "Scan the square")
    for pupil in (ann, bob):
        await pupil.ok("join", room=room)
    await ann.move(room, 1, 1)
    await expect(heading(wall, "Pupil 2’s turn")).to_be_visible()
    await expect(wall.get_by_role("grid")).to_be_in_viewport(ratio=1)
    await bob.ok("resign", room=room)
    await expect(heading(wall, "Pupil 1 wins")).to_be_visible()
    await expect(wall.locator("a, button:visible")).to_have_count(0)
