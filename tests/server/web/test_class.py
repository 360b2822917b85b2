"""The teacher's year: making a class, opening its events, its marks and its end."""

import csv
import re
from datetime import date, timedelta

import pytest
from playwright.async_api import expect

from tests.server.web.screen import (
    PHONE,
    button,
    confirm,
    downloaded,
    fits,
    heading,
    in_browser,
    press,
    room_of,
    sees,
)
from tests.support import groups, leagues
from tests.support.wire import unique

pytestmark = in_browser

CLASS_LIST = (
    "Student number;Surname;First name;Mentor\n0071;Appel;Ann;Mr Pit\n0072;Beer;Bob;Ms Kern\n"
)


@pytest.fixture
def person(shared_server, peer):
    return lambda name: peer(shared_server, unique(name))


@pytest.fixture
def class_page(shared_server, visit):
    def open_page(player, code, tab="", **options):
        return visit(f"{shared_server.url}/?group={code}&tab={tab}", player.name, **options)

    return open_page


def link(page, name):
    return page.get_by_role("link", name=name).first


async def pick_list(page, text):
    file = {"name": "6B.csv", "mimeType": "text/csv", "buffer": text.encode()}
    await page.locator(".roster [type=file]").set_input_files(file)


async def test_from_the_schools_file_to_a_sheet_of_slips(shared_server, visit, person):
    teacher = await person("Teacher")
    page = await visit(shared_server.url, teacher.name, **PHONE)
    await page.get_by_role("button", name="Make a class").click()
    await page.get_by_label("Name of the class").fill("6B")
    await pick_list(page, CLASS_LIST)
    read = page.locator(".roster td")
    await expect(read).to_have_text(["Ann Appel", "0071", "Bob Beer", "0072"])
    await page.get_by_label("Name from").select_option("Surname (Appel)")
    await page.get_by_label("followed by").select_option("First name (Ann)")
    await expect(read).to_have_text(["Appel Ann", "0071", "Beer Bob", "0072"])
    await press(page, "Make the class")

    await press(page, "Add pupils")
    await pick_list(page, f"{CLASS_LIST}0073;Cool;Kas;Mr Pit\n")
    await expect(page.get_by_text("on the list already")).to_have_count(2)
    await confirm(page, "Add")
    await press(page, "Correct Kas Cool")
    await page.get_by_label("Name", exact=True).fill("<b>Cas</b>")
    await confirm(page, "Save")
    await expect(button(page, "Remove <b>Cas</b>")).to_be_visible()
    assert await fits(page)

    await link(page, "Print slips").click()
    [own] = (await teacher.ok("list_groups"))["groups"]
    members = (await teacher.ok("get_group", group=own["group"]))["members"]
    assert [each["student_id"] for each in members] == ["0071", "0072", "0073"]
    await page.emulate_media(media="print")
    slips = page.locator(".slip")
    await expect(slips.locator("h2")).to_have_text(["Appel Ann", "Beer Bob", "<b>Cas</b>"])
    codes = [f"{each['invitation'][:5]} {each['invitation'][5:]}" for each in members]
    await expect(slips.locator(".typed")).to_have_text(codes)
    await expect(slips.get_by_role("img", name="QR code")).to_have_count(3)
    await expect(page.get_by_role("button")).to_have_count(0)


async def test_a_kept_set_makes_a_lesson_that_pupils_find(shared_server, visit, person, class_page):
    teacher, ann = await person("Teacher"), await person("Ann")
    code = await groups.opened(teacher, [ann])
    page = await class_page(teacher, code, "puzzles")
    pupil = await visit(shared_server.url, ann.name, **PHONE)
    await expect(heading(pupil, "Hello, Pupil 1")).to_be_visible()
    await expect(button(pupil, "Pupil 1")).to_be_visible()
    for title, game, text in [
        ("Week 1", "Sum puzzle", "1 3\n1 3"),
        ("Fruit", "Word values", "apple\npear\nplum\nlemon\nmelon\ngrape\nlime\npeach"),
    ]:
        await press(page, "Keep a set")
        await page.get_by_label("Title").fill(title)
        await page.get_by_label(game).check()
        await page.locator("textarea").fill(text)
        await confirm(page, "Keep")
        await expect(button(page, f"Delete {title}")).to_be_visible()

    await link(page, "Today").click()
    await press(page, "Open a lesson")
    await expect(page.get_by_label("Time per puzzle")).to_be_visible()
    await expect(page.get_by_label("Seats")).to_have_count(0)  # the list of pupils decides
    await page.get_by_label("Kept puzzles").select_option("Week 1 (Sum puzzle)")
    await press(page, "Open the lesson")
    room = await room_of(page)
    await link(pupil, "Week 1").click()
    assert await room_of(pupil) == room
    await press(page, "Start the game")  # which it can't until the pupil has been seated
    await expect(pupil.locator("main")).to_contain_text("Round 1")
    assert (await ann.look(room))["state"]["puzzle"]["table"] == groups.TABLE["table"]

    await page.go_back()
    await press(page, "Open a tournament")
    await expect(page.get_by_label(re.compile("Roster|Co-organisers"))).to_have_count(0)
    await expect(page.get_by_label("Count for the ratings")).to_be_hidden()
    await page.get_by_label("Kept puzzles").select_option("Fruit (Word values)")
    await press(page, "Create tournament")
    await expect(heading(page, "Fruit")).to_be_visible()
    bob, cup = await person("Bob"), page.url.partition("=")[2]
    added = await teacher.ok("change_group", group=code, add=["Bob"])
    await bob.ok("join_group", invitation=added["members"][1]["invitation"])
    for player in (ann, bob):
        await player.ok("enter", tournament=cup)
    await press(page, "Start the tournament")
    table = (await bob.next("started"))["room"]
    puzzle = (await bob.look(table))["state"]["puzzle"]
    # To crack the letters, some clues are only a part of a word.
    assert puzzle["words"] and all(word.lower() in text for word in puzzle["words"])


async def test_tournaments_and_leagues_show_the_rosters_names(person, class_page):
    teacher, *pupils = [await person(name) for name in ("Teacher", "Hidden", "Hidden")]
    code = await groups.opened(teacher, pupils)
    cup = await teacher.ok("create_tournament", game="chain", title="Cup", group=code)
    for pupil in pupils:
        await pupil.ok("enter", tournament=cup["tournament"])
    page = await class_page(teacher, code)
    await link(page, "Cup").click()
    await expect(button(page, "Remove Pupil 2")).to_be_visible()
    await press(page, "Start the tournament")
    await teacher.ok("change_group", group=code, relist=[{"member": 1, "name": "Ann Appel"}])
    await expect(page.locator(".fixtures")).to_contain_text("Ann Appel")
    exported = (await downloaded(page, "Export CSV")).decode()
    assert "Ann Appel" in exported and "Hidden" not in exported
    await press(page, "All games")
    await expect(page.get_by_role("dialog")).to_contain_text("Pupil 2")
    await expect(page.locator("body")).not_to_contain_text("Hidden")
    await press(page, "Close")

    await link(page, "To the class").click()
    await press(page, "Open a league")
    await page.get_by_label("Deadline, if any").fill(f"{date.today() + timedelta(days=7)}T12:00")
    await press(page, "Open the league")
    await sees(page, "Hand in until")
    await leagues.hand_in(pupils[0], page.url.partition("=")[2])
    await link(page, "Ann Appel").click()
    await expect(heading(page, "Ann Appel")).to_be_visible()
    await expect(page.locator("body")).not_to_contain_text("Hidden")


async def test_the_marks_of_more_events_than_a_page_has(person, class_page):
    teacher, ann, bob = [await person(name) for name in ("Teacher", "Ann", "Bob")]
    code = await groups.opened(teacher, [ann, bob], absent=["=1+1"])
    for _ in range(50):
        await groups.taught(teacher, code, [bob])
    room = await groups.taught(teacher, code, [ann], [bob])
    page = await class_page(teacher, code, "marks", locale="nl", **PHONE)
    async with page.expect_download() as pending:
        await press(page, "Punten exporteren")
    file = await pending.value
    assert re.fullmatch(r"6B-\d{4}-\d\d-\d\d\.csv", file.suggested_filename)
    headings, *rows = csv.reader((await file.path()).read_text("utf-8-sig").splitlines())
    assert headings[:2] == ["Naam", "Leerlingnummer"] and len(headings) == 3 + 51
    assert rows == [
        ["Pupil 1", "s1", "binnen", *[""] * 50, "1"],
        ["Pupil 2", "s2", "binnen", *["1"] * 50, "0"],
        ["'=1+1", "", "nog niet binnen", *[""] * 51],
    ]
    assert await fits(page)
    await page.get_by_role("cell", name="0", exact=True).click()
    assert await room_of(page) == room

    own = await class_page(ann, code)
    await expect(own.locator("td.number")).to_have_text(["1", *"–" * 50])
    await expect(own.locator("main")).not_to_contain_text("Pupil 2")


async def test_a_colleague_a_new_name_and_the_end_of_the_year(person, class_page):
    teacher, colleague, ann = [await person(name) for name in ("Teacher", "Colleague", "Ann")]
    code = await groups.opened(teacher, [ann])
    page, pupil = await class_page(teacher, code, "settings"), await class_page(ann, code)
    await page.get_by_label("Name of the class").fill("7B")
    await press(page, "Rename")
    await expect(heading(pupil, "7B")).to_be_visible()
    await page.get_by_label("Colleague’s name").fill(colleague.name)
    await press(page, "Add")
    await press(page, f"Remove {colleague.name}")
    assert (await colleague.ok("get_group", group=code))["co_organisers"] == [colleague.name]
    await confirm(page, "Remove")
    await colleague.next("shut_out")

    await press(page, "Delete the class")
    assert b"Pupil 1,s1" in await downloaded(page, "Export the marks")
    await page.get_by_label("Type the name").fill("6B")
    await confirm(page, "Delete for good")
    await sees(page, "That is not the name of this class.")
    await page.get_by_label("Type the name").fill("7b")
    await confirm(page, "Delete for good")
    await sees(pupil, "That class is no longer open to you.")
    await sees(page, "7B has been deleted.")
    await expect(heading(page, "Your classes")).to_be_hidden()
    assert (await teacher.ok("list_groups"))["groups"] == []
