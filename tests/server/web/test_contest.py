import csv
import json

from playwright.async_api import expect

from ketting.protocol import Standing
from tests.server.web.screen import (
    button,
    confirm,
    downloaded,
    heading,
    in_browser,
    place,
    player_row,
    press,
    room_of,
    sees,
)
from tests.support.wire import first_moves

pytestmark = in_browser


async def test_a_matched_game_reaches_the_leaderboard(server, visit, peer):
    bot = await peer(server, "<i>Bot</i>", bot=True)
    await bot.ok("queue", game="chain")
    page = await visit(server.url, "Ann")
    await page.get_by_role("button", name="Find an opponent").click()
    await page.get_by_label("People only").check()
    await press(page, "Find a game")
    await sees(page, "people only")
    await confirm(page, "Cancel")

    await page.get_by_role("button", name="Find an opponent").click()
    await page.get_by_label("People only").uncheck()
    await press(page, "Find a game")
    room = await room_of(page)
    await expect(page.get_by_role("dialog")).to_have_count(0)
    if (await bot.ok("watch", room=room))["seat"] == 2:
        await place(page, 5, 5)
    await first_moves([bot], room)
    await bot.ok("resign", room=room)
    await sees(page, "You win")
    await sees(page, "Your rating 1138 +138")
    await page.reload()
    await sees(page, "Your rating 1138 +138")

    await page.get_by_role("link", name="Leaderboard").click()
    ratings = (await bot.ok("leaderboard", game="chain"))["ratings"]
    await expect(page.get_by_role("table", name="Ratings").locator("tbody td")).to_have_text(
        [
            *("1", "Ann you", f"{ratings[0]['rating']}?", "1", ""),
            *("2", "<i>Bot</i> bot", f"{ratings[1]['rating']}?", "1", ""),
        ]
    )
    await page.get_by_role("link", name=bot.name).click()
    await expect(page.get_by_role("table", name="Ratings").locator("tbody td")).to_have_text(
        ["Chain reaction", "2", "927?", "1"]
    )
    await page.get_by_role("link", name="2nd of 2 −73").click()
    assert await room_of(page) == room


async def test_a_tournament_from_its_form_to_its_export(shared_server, visit, peer):
    title, formula = "<b>Cup</b>", '=1+1,"é"'
    organiser = await visit(shared_server.url, "Organiser")
    await organiser.get_by_role("button", name="Run a tournament").click()
    await organiser.get_by_label("Title").fill(title)
    await organiser.get_by_label("Time to show up").select_option("5 min")
    await press(organiser, "Create tournament")
    link = await organiser.get_by_label("For people").input_value()
    bot = await peer(shared_server, formula, bot=True)
    await bot.ok("enter", tournament=link.partition("=")[2])

    entrant = await visit(link, "Entrant")
    await expect(heading(entrant, title)).to_be_visible()
    await press(entrant, "Enter")
    await sees(organiser, "2 entrants")
    # An entrant is called to each game from anywhere on the page, also after a reload.
    await entrant.goto(shared_server.url)
    await expect(entrant.get_by_role("link", name=title)).to_be_visible()
    await press(organiser, "Start the tournament")

    for played in range(2):
        room = (await bot.next("snapshot", id=None))["room"]
        if played:
            # The next game's clock waits while the entrant looks at the result.
            await sees(entrant, "You win")
            assert (await bot.ok("watch", room=room))["status"] == "waiting"
            await press(entrant, "Go now")
        await entrant.wait_for_url(f"**/?room={room}")
        await expect(entrant.get_by_role("grid")).to_be_visible()
        await sees(organiser, f"{played} of 2 games played")
        await bot.ok("resign", room=room)
    await sees(organiser, "Final standings")
    await expect(entrant.locator(".call")).to_contain_text("You came 1st of 2, with 2 points.")
    await expect(player_row(organiser, "Entrant").get_by_role("cell").nth(2)).to_have_text("2")

    sheet = (await downloaded(organiser, "Export CSV")).decode("utf-8-sig")
    rows = [(it["name"], it["points"], it["crashes"]) for it in csv.DictReader(sheet.splitlines())]
    assert rows == [("Entrant", "2", "0"), (f"'{formula}", "0", "0")]
    assert sheet.splitlines()[0].split(",") == list(Standing.__struct_fields__)
    exported = json.loads(await downloaded(organiser, "Export JSON"))
    assert exported["rows"] == (await bot.next("standings", status="over"))["rows"]

    await press(organiser, "Projector view")
    await expect(button(organiser, "All games")).to_be_hidden()
    await expect(player_row(organiser, formula)).to_be_in_viewport()
    await organiser.evaluate("document.exitFullscreen()")

    await press(organiser, "All games")
    await organiser.get_by_role("dialog").get_by_role("link", name="Entrant won").last.click()
    assert await room_of(organiser) == room
