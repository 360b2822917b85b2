"""The awkward moments in a room: leaving it, a full class, a rematch, chat and dialogs."""

from playwright.async_api import expect

from tests.server.web.screen import (
    PHONE,
    button,
    cell,
    confirm,
    fits,
    heading,
    in_browser,
    own_turn,
    player_row,
    press,
    room_of,
    say,
    sees,
)
from tests.support.wire import seated, unique

pytestmark = in_browser


async def people(peer, server, count, name="P"):
    return [await peer(server, unique(name)) for _ in range(count)]


async def test_a_host_is_warned_before_leaving_and_is_not_shown_after(shared_server, visit, peer):
    teacher, pupil = await people(peer, shared_server, 2)
    room = await teacher.create(seats=4, play=False)
    await pupil.ok("join", room=room)
    page = await visit(f"{shared_server.url}/?room={room}", teacher.name)
    await press(page, "Leave")
    await sees(page, f"{pupil.name} becomes the host")
    await confirm(page, "Cancel")
    assert (await pupil.look(room))["host"] == teacher.name
    await press(page, "Leave")
    await confirm(page, "Leave and hand over")
    await pupil.next("left", host=pupil.name)

    await page.get_by_role("link", name=f"{pupil.name}’s room").click()
    await expect(heading(page, f"Join {pupil.name}’s game")).to_be_visible()
    await pupil.ok("leave", room=room)
    for _ in range(2):
        await expect(heading(page, "This room has no host")).to_be_visible()
        await expect(page.locator("main")).not_to_contain_text(pupil.name)
        await page.reload()

    await press(page, "Take a seat")
    await expect(button(page, "Leave")).to_be_visible()
    await pupil.ok("join", room=room)
    await sees(page, pupil.name)
    await press(page, "Leave")
    await confirm(page, "Close the room")
    await expect(button(page, "Play with friends")).to_be_visible()
    assert (await pupil.look(room))["result"]["reason"] == "stopped"


async def test_a_class_of_25_on_a_phone(shared_server, visit, peer):
    teacher, *pupils = await people(peer, shared_server, 25)
    room = await teacher.create("sums", seats=30, play=False, rounds=1)
    for pupil in pupils:
        await pupil.ok("join", room=room)
    address, name = f"{shared_server.url}/?room={room}", unique("Last")
    page = await visit(address, name, **PHONE)
    await expect(button(page, "Take a seat")).to_be_in_viewport(ratio=1)
    await press(page, "Take a seat")
    await expect(page.get_by_role("listitem").filter(has_text=name)).to_be_in_viewport(ratio=1)
    desk = await visit(address, teacher.name, **PHONE)
    await expect(button(desk, "Start the game")).to_be_in_viewport(ratio=1)

    await press(desk, "Start the game")
    await expect(page.get_by_role("row").nth(1)).to_contain_text(name)
    await teacher.ok("stop", room=room)
    await expect(button(page, "Download replay")).to_be_visible()
    await page.evaluate("scrollTo(0, 0)")
    await expect(player_row(page, name).locator("bdi")).to_be_in_viewport(ratio=1)


async def test_a_rematch_and_the_chat_survive_a_reload_and_an_absence(shared_server, visit, peer):
    players = ann, bob, cas, dan = await people(peer, shared_server, 4)
    room = await seated(players)
    page = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await say(page, "Good luck")
    await press(page, "Resign")
    await expect(page.get_by_role("dialog")).to_be_visible()
    for player in (bob, cas, dan):
        await player.ok("resign", room=room)
    await expect(page.get_by_role("dialog")).to_have_count(0)

    await say(page, "Well played")
    await bob.next("said_after")
    await bob.ok("say", room=room, text="Rubbish")
    await bob.ok("rematch", room=room)
    await page.reload()
    await expect(page.get_by_role("log").locator("p")).to_have_text(
        [f"{ann.name} Good luck", f"{ann.name} Well played", f"{bob.name} Rubbish"]
    )
    await press(page, f"Mute {bob.name}")
    await expect(page.get_by_role("log")).not_to_contain_text("Rubbish")
    await press(page, f"Unmute {bob.name}")
    await expect(page.get_by_role("log")).to_contain_text("Rubbish")

    await sees(page, f"{bob.name} would like a rematch.")
    await press(page, "Accept rematch")
    await expect(page.locator(".vacant")).to_have_text([cas.name, dan.name])
    await cas.ok("rematch", room=room)
    await bob.socket.close()
    await press(page, "Start without the others")
    await cas.next("started", room=await room_of(page))


async def test_a_muted_player_is_told(shared_server, visit, peer):
    players = ann, bob = await people(peer, shared_server, 2)
    room = await seated(players)
    page = await visit(f"{shared_server.url}/?room={room}", bob.name)
    await say(page, "Rubbish")
    await expect(page.get_by_role("log")).to_contain_text("Rubbish")
    await ann.ok("mute", room=room, name=bob.name)
    await sees(page, "The host has muted you.")
    await expect(page.get_by_label("Message", exact=True)).to_be_hidden()
    await expect(page.get_by_text("Rubbish")).to_have_count(0)


async def test_a_move_made_while_reconnecting_shows_and_can_be_changed(server, visit, peer):
    players = ann, bob = await people(peer, server, 2)
    room = await seated(players)
    page = await visit(f"{server.url}/?room={room}", ann.name)
    await own_turn(page)
    server.kill()
    await sees(page, "Reconnecting…")
    for x, y in [(1, 1), (2, 3)]:
        await cell(page, x, y).click()
        await expect(heading(page, f"Your move: {x}, {y}")).to_be_visible()
        await expect(page.locator(".pending")).to_have_accessible_name(
            await cell(page, x, y).get_attribute("aria-label")
        )
        ring = "(cell) => getComputedStyle(cell, '::after').borderStyle"
        assert await cell(page, x, y).evaluate(ring) == "dashed"
    server.start()
    await sees(page, "You played 2, 3.")
    await expect(page.locator(".pending")).to_have_count(0)
    await expect(heading(page, f"{bob.name}’s turn")).to_be_visible()


async def test_nine_seats_on_a_large_board_on_a_phone(shared_server, visit, peer):
    players = await people(peer, shared_server, 9, "Wolfgang Mozart")
    room = await seated(players, width=20, height=20)
    page = await visit(f"{shared_server.url}/?room={room}", players[8].name, **PHONE)
    await press(page, "Zoom in")
    await players[0].move(room, 19, 18)
    await sees(page, "played 19, 18.")
    is_whole = "(e) => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
    for part in (".status", ".status .words", ".status p"):
        assert await page.locator(part).evaluate(is_whole), part
    assert await fits(page)

    await expect(cell(page, 19, 18)).not_to_be_in_viewport()
    await expect(button(page, "Last move: 19, 18")).to_be_in_viewport(ratio=1)
    await press(page, "Last move: 19, 18")
    await expect(cell(page, 19, 18)).to_be_in_viewport(ratio=1)
    await expect(button(page, "Last move: 19, 18")).to_be_hidden()
    box = await cell(page, 19, 18).bounding_box()
    for ruler, number, axis in [(".across", "19", "x"), (".down", "18", "y")]:
        label = page.locator(ruler).get_by_text(number)
        await expect(label).to_be_in_viewport(ratio=1)
        assert 0 < (await label.bounding_box())[axis] - box[axis] < box["width"]


async def test_the_rules_and_a_refused_drawing(shared_server, visit):
    page = await visit(shared_server.url, unique("Ann"))
    await press(page, "Rules")
    for subject in ("Round one.", "Passing.", "The clock."):
        await sees(page, subject)
    await press(page, "Close")

    await press(page, "Play with friends")
    await page.get_by_role("radio", name="Draw").check()
    for x, y in [(7, 1), (8, 2), (5, 6)]:
        await page.get_by_label(f"Wall at column {x}, row {y}").click()
    problem = page.get_by_role("dialog").get_by_role("alert")
    await press(page, "Create room")
    await expect(problem).to_have_text("All open cells have to be connected.")
    await page.get_by_label("Wall at column 7, row 1").click()
    await expect(problem).to_be_empty()

    for side in ("Width", "Height"):
        await page.get_by_label(side).clear()
        await page.get_by_label(side).press_sequentially("12")
    walls = page.get_by_role("gridcell", selected=True)
    await expect(page.get_by_role("gridcell")).to_have_count(144)
    labels = await walls.evaluate_all("(cells) => cells.map((cell) => cell.ariaLabel)")
    assert labels == ["Wall at column 8, row 2", "Wall at column 5, row 6"]
