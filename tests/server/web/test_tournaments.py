"""An organiser's tools on the page, and how an entrant is called."""

from playwright.async_api import expect

from tests.server.handlers.test_tournaments import opened
from tests.server.web.screen import (
    PHONE,
    button,
    confirm,
    fits,
    in_browser,
    player_row,
    press,
    room_of,
    sees,
)
from tests.support.wire import unique
from tests.support.workbooks import xlsx

pytestmark = in_browser

PATIENT = {"show_up_ms": 600_000}


async def test_a_roster_swiss_and_a_start_time_from_the_form_to_a_stop(shared_server, visit, peer):
    ann, bob, cas = [await peer(shared_server, f"{name} Roos") for name in ("Ann", "Bob", "Cas")]
    page = await visit(shared_server.url, unique("Teacher"), timezone_id="Asia/Tokyo")
    await page.get_by_role("button", name="Run a tournament").click()
    await page.get_by_label("Pairing").select_option(index=1)
    await page.get_by_label("Time to show up").select_option("5 min")
    day = await page.evaluate("new Date(Date.now() + 2 * 864e5).toISOString().slice(0, 10)")
    await page.get_by_label("Start by itself at").fill(f"{day}T09:30")
    rows = [["Surname", "First name"], ["Roos", "Ann"], ["Roos", "Bob"]]
    file = {"name": "6B.xlsx", "mimeType": "application/zip", "buffer": xlsx(rows)}
    await page.locator(".roster [type=file]").set_input_files(file)
    await expect(page.locator(".roster td")).to_have_text(["Ann Roos", "Bob Roos"])
    await press(page, "Create tournament")
    cup = {"tournament": (await page.get_by_label("For people").input_value()).partition("=")[2]}

    entered = await ann.ok("enter", **cup)
    assert (entered["swiss"], entered["starts_at"] % 86_400_000) == (True, 30 * 60_000)
    await sees(page, "9:30")
    assert await cas.refused("enter", **cup) == "not_allowed"
    await press(page, "Settings")
    await page.get_by_label("Let anybody enter").check()
    await confirm(page, "Save")
    assert (await ann.next("standings", id=None, roster_size=None))["starts_at"]
    for player in (bob, cas):
        await player.ok("enter", **cup)
    await sees(page, "That makes 3 games, in roughly 26 min.")

    await press(page, "Remove Cas Roos")
    await confirm(page, "Remove")
    await sees(page, "2 entrants")
    assert await cas.refused("enter", **cup) == "not_allowed"
    await press(page, "Start the tournament")
    await press(page, "Stop")
    await confirm(page, "Stop")
    await sees(page, "Stopped: the last games are being played")
    await ann.ok("resign", room=(await ann.next("started"))["room"])
    await sees(page, "Stopped after 1 game")
    await expect(page.get_by_role("table")).to_contain_text(ann.name)
    await press(page, "Entrants")
    await expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(2)
    await expect(page.get_by_role("dialog").get_by_role("button")).to_have_count(1)  # to close it
    await page.goto(shared_server.url)
    await sees(page, "Stopped · Chain reaction · 2 entrants")


async def test_calling_off_and_the_password_in_the_bots_command(start_server, visit, peer):
    server = start_server("--password", "sesame")
    code = await opened(teacher := await peer(server, "Teacher", password="sesame"), [])
    await teacher.ok("enter", tournament=code)
    page = await visit(f"{server.url}/?tournament={code}", "Teacher", locale="nl")
    command = await page.get_by_label("Laat een bot onder je naam spelen").input_value()
    assert command.endswith(f"{code} --login ••••••")
    await press(page, "Afgelasten")
    await confirm(page, "Afgelasten")
    await expect(page.get_by_text("Afgelast", exact=True)).to_be_visible()
    await expect(page.get_by_role("table")).to_contain_text("Teacher")


async def test_an_entrant_is_called_from_a_game_of_their_own_on_another_device(
    shared_server, visit, peer
):
    rival, laptop = [await peer(shared_server, unique(name)) for name in ("Rival", "Pupil")]
    phone = await visit(shared_server.url, laptop.name, **PHONE)
    await phone.get_by_role("button", name="Sum puzzle Solo").click()
    solo = await room_of(phone)
    code = await opened(rival, [rival, laptop], title="Cup", show_up_ms=6_000)
    await laptop.socket.close()
    [fixture] = (await rival.ok("start_tournament", tournament=code))["playing"]
    await sees(phone, f"Your game against {rival.name} starts in")
    assert solo in phone.url and await fits(phone)
    await phone.wait_for_url(f"**/?room={fixture['room']}")
    await rival.next("started")

    await phone.get_by_role("link", name="Tournament standings").click()
    await press(phone, "Withdraw")
    await confirm(phone, "Withdraw")
    await sees(phone, "You came 2nd of 2, with 0 points.")
    await expect(player_row(phone, laptop.name)).to_contain_text("withdrawn")


async def test_somebody_who_was_away_is_told_and_a_disqualified_one_too(shared_server, visit, peer):
    away, rival = [await peer(shared_server, unique(name)) for name in ("Away", "Rival")]
    code = await opened(rival, [rival, away], rounds=4, **PATIENT)
    await away.ok("unfollow", tournament=code)
    [fixture] = (await rival.ok("start_tournament", tournament=code))["playing"]
    await away.ok("leave", room=fixture["room"])
    await rival.next("standings", played=1)
    page = await visit(shared_server.url, away.name)
    await sees(page, "You missed a game")
    await expect(page.get_by_role("grid")).to_be_visible()

    await rival.ok("change_tournament", tournament=code, co_organisers=[away.name])
    await page.get_by_role("link", name="Tournament standings").click()
    await press(page, "Entrants")
    await press(page, f"Remove {rival.name}")
    await confirm(page, "Remove")
    await expect(button(page, f"Remove {rival.name}")).to_have_count(0)
    await page.keyboard.press("Escape")
    await expect(player_row(page, rival.name).get_by_role("cell").first).to_have_text("–")
    await sees(page, "You came 1st of 1, with 3 points.")


async def test_a_large_field_asks_first_and_its_long_names_fit_a_projector(
    shared_server, visit, peer
):
    names = [f"Wilhelmina Oudemans {number:02}WM" for number in range(34)]
    organiser, *entrants = [await peer(shared_server, name) for name in (unique("Head"), *names)]
    code = await opened(organiser, entrants, **PATIENT)
    screen = {"width": 1280, "height": 720}
    address = f"{shared_server.url}/?tournament={code}"
    page = await visit(address, organiser.name, viewport=screen, screen=screen)
    await press(page, "Start the tournament")
    await expect(page.get_by_role("dialog")).to_contain_text("1,122 games, in roughly 15 h")
    await confirm(page, "Start the tournament")
    await press(page, "Projector view")
    await expect(page.get_by_role("table")).to_have_count(3)
    await page.wait_for_function("""() => [...document.querySelectorAll(".tables bdi")].every(
        (name) => name.scrollWidth <= name.clientWidth
            && name.getBoundingClientRect().bottom < innerHeight
            && parseFloat(getComputedStyle(name).fontSize) >= 14)""")
    await organiser.ok("stop_tournament", tournament=code)
