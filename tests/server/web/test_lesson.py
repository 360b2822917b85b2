import csv
from random import Random

from playwright.async_api import expect

from tests.server.web.screen import (
    PHONE,
    button,
    confirm,
    downloaded,
    fits,
    give_name,
    heading,
    in_browser,
    player_row,
    press,
    room_of,
    sees,
)
from tests.support.puzzles import VALUES
from tests.support.wire import unique
from tests.support.workbooks import xlsx

pytestmark = in_browser

CLASS = {"seats": 40, "late_join": True, "host_paced": True, "scoring": "solved"}
LEGIBLE_NAMES = """(names) => names.filter((name) => {
  const { top, bottom, right } = name.getBoundingClientRect();
  const isWhole = top >= 0 && bottom <= innerHeight && right <= innerWidth;
  const isInItsRow = name.offsetHeight <= name.parentElement.offsetHeight;
  const size = parseFloat(getComputedStyle(name).fontSize);
  return isWhole && isInItsRow && size >= 18;
}).length"""


async def lesson(teacher, *pupils):
    settings = CLASS | {"puzzles": [VALUES.puzzle] * 2}
    options = {"game": "words", "play": False, "auto_start": False}
    room = (await teacher.ok("create", settings=settings, **options))["room"]
    for pupil in pupils:
        await pupil.ok("join", room=room)
    return room


async def test_own_puzzles_are_shown_before_the_room_opens(shared_server, visit, peer):
    teacher = await peer(shared_server, unique("Teacher"))
    page = await visit(shared_server.url, teacher.name)
    await page.get_by_role("button", name="Teach a lesson").click()
    await page.get_by_label("Title").fill("Week 1")
    await page.get_by_role("radio", name="Word values").check()
    await page.get_by_role("radio", name="My own").check()
    await press(page, "Create room")
    await sees(page, "Type or paste your puzzles, or pick a file.")
    await page.get_by_label("Your words").fill("de appel\nice cream\n's avonds")
    await expect(page.locator(".chips li")).to_have_text(["DEAPPEL", "ICECREAM", "SAVONDS"])

    await page.get_by_role("radio", name="Sum puzzle").check()
    await page.get_by_role("radio", name="My own").check()
    await page.get_by_label("Your tables").fill("1\t2\n3\tx")
    await sees(page, "Table 1, line 2, column 2: 'x' is not a number.")
    picture = {"xl/media/1.png": Random(1).randbytes(100_000)}
    book = xlsx([[1, 2], [1, 2]], [["Harder"], [1, 2], [1, 1]], extra=picture)
    file = {"name": "week 1.xlsx", "mimeType": "application/zip", "buffer": book}
    await page.locator("[type=file]").set_input_files(file)
    await sees(page, "2 tables, one for each round")
    await sees(page, "Table 2 has no solution.")
    await expect(page.get_by_text("Its columns can never be equal.")).to_have_count(1)
    await press(page, "Create room")

    room = await teacher.ok("watch", room=await room_of(page))
    assert room["settings"].items() >= (CLASS | {"rounds": 2}).items() and not room["players"]
    assert room["title"] == "Week 1"


async def test_the_form_in_dutch(shared_server, visit):
    page = await visit(shared_server.url, unique("Juf"), locale="nl-BE", **PHONE)
    await page.get_by_role("button", name="Een les geven").click()
    await page.get_by_role("radio").nth(1).check()
    await page.get_by_label("Soort").select_option(index=5)
    await expect(page.get_by_label("Puzzels", exact=True)).to_have_value("1")
    await sees(page, "Vanaf ronde 2 komen de andere talen aan de beurt.")
    await page.get_by_role("radio", name="Mijn eigen puzzels").check()
    await page.get_by_label("Je woorden").fill("kat\nh0nd\nvis")
    await sees(page, "Regel 2: '0' in 'h0nd' is geen letter.")
    await page.get_by_label("Je woorden").fill("kat\n" + "a" * 41)
    await sees(page, "Regel 2: een woord heeft 1 tot 40 letters")


async def test_a_lesson_with_a_late_pupil_and_its_results(shared_server, visit, peer):
    teacher, ann = [await peer(shared_server, unique(name)) for name in ("Teacher", "=Ann")]
    room = await lesson(teacher, ann)
    address = f"{shared_server.url}/?room={room}"
    desk = await visit(address, teacher.name)
    await press(desk, "Start the game")
    await sees(desk, "0 of 1 done")

    phone, name = await visit(address, **PHONE), unique("Bo")
    await press(phone, "Take a seat")
    await give_name(phone, name)
    await phone.get_by_label("Value of AB").fill("21")
    await phone.get_by_label("Value of CAB").fill("123")
    await press(phone, "Check my answer")
    await sees(phone, "2 attempts left.")
    await ann.ok("answer", room=room, round=1, answer=VALUES.right)
    await sees(desk, "1 of 2 done")
    await press(desk, "End this round")

    await expect(heading(phone, "Round 1 of 2 is over")).to_be_visible()
    await expect(phone.locator(".compared .total")).to_have_text(["21 ✓", "123 ✗", "21", "321"])
    assert await fits(phone)
    await press(desk, "Next round")
    await sees(phone, "Round 2 of 2")
    await ann.ok("resign", room=room)
    await press(desk, "Stop")
    await confirm(desk, "Stop")
    await expect(heading(phone, "0 of 2 solved")).to_be_visible()
    await expect(button(phone, "Rematch")).to_have_count(0)

    await desk.reload()
    await expect(player_row(desk, ann.name).filter(has_text="resigned")).to_be_visible()
    sheet = (await downloaded(desk, "Export CSV")).decode("utf-8-sig").splitlines()
    rows = [(row["name"], row["answer"], row["points"]) for row in csv.DictReader(sheet)]
    assert rows[:2] == [(f"'{ann.name}", "[21,321]", "1"), (name, "[21,123]", "0")]
    await press(desk.get_by_role("table", name="Results"), name)
    await expect(desk.get_by_role("dialog").get_by_text("123 ✗")).to_be_visible()
    await desk.keyboard.press("Escape")

    await press(desk, "Play again with fresh puzzles")
    await expect(heading(phone, "You are in")).to_be_visible()
    assert phone.url == desk.url != address


async def test_the_projector_shows_the_way_in_and_every_name(shared_server, visit, peer):
    teacher = await peer(shared_server, unique("Teacher"))
    pupils = [await peer(shared_server, unique("Anne-Sophie Dek")) for _ in range(30)]
    room = await lesson(teacher, *pupils)
    size = {"viewport": {"width": 1280, "height": 720}}
    wall = await visit(f"{shared_server.url}/?room={room}", teacher.name, **size)
    await press(wall, "Projector view")
    await expect(wall.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    await expect(wall.locator(".code")).to_have_text(room)
    assert await wall.locator(".roll bdi").evaluate_all(LEGIBLE_NAMES) == 30

    await press(wall, "Start the game")
    await sees(wall, "0 of 30 done")
    await pupils[0].ok("answer", room=room, round=1, answer=VALUES.right)
    await pupils[1].ok("answer", room=room, round=1, answer=VALUES.wrong[0])
    await sees(wall, "1 of 30 done")
    await expect(wall.locator(".roll .done bdi")).to_have_text(pupils[0].name)
    assert await wall.locator(".roll bdi").evaluate_all(LEGIBLE_NAMES) == 30
    await press(wall, "End this round")
    await expect(wall.locator(".showing .total")).to_have_text(["21", "321"])


async def test_a_removed_pupil_is_told_and_stays_out_and_a_second_screen_goes_along(
    shared_server, visit, peer
):
    teacher, ann, bob = [await peer(shared_server, unique(it)) for it in ("Teacher", "Ann", "Bob")]
    room = await lesson(teacher, ann, bob)
    await teacher.ok("start", room=room)
    wall = await visit(f"{shared_server.url}/?projector={room}", teacher.name)
    phone = await visit(f"{shared_server.url}/?room={room}", bob.name)
    await sees(phone, "Round 1 of 2")
    await sees(wall, "0 of 2 done")
    await teacher.ok("kick", room=room, name=bob.name)
    await sees(phone, "The host removed you from the room")
    assert await bob.refused("say", room=room, text="boo") == "not_seated"

    await teacher.ok("stop", room=room)
    await expect(button(wall, "Go on with 1 unplayed puzzle")).to_be_visible()
    following = (await teacher.ok("rematch", room=room))["room"]
    assert await bob.refused("rematch", room=room) == "not_seated"
    await expect(wall.locator(".code")).to_have_text(following)


async def test_a_host_who_looks_on_can_stop_chain_reaction(shared_server, visit, peer):
    host, *players = [await peer(shared_server, unique(name)) for name in ("Host", "Ann", "Bob")]
    room = await host.create(play=False)
    for player in players:
        await player.ok("join", room=room)
    page = await visit(f"{shared_server.url}/?room={room}", host.name)
    await press(page, "Stop")
    await confirm(page, "Stop")
    await sees(page, "It was stopped early.")
