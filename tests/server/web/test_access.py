"""The page offers what the server allows, and explains what it doesn't."""

import re

from playwright.async_api import expect

from tests.server.handlers.test_tournaments import opened
from tests.server.web.screen import button, confirm, heading, in_browser, press, room_of, sees
from tests.server.web.test_lesson import lesson
from tests.support.puzzles import VALUES
from tests.support.wire import unique

pytestmark = in_browser

IS_OVER = "This lesson is over, and only its host and its players can see it."


async def test_no_choice_in_the_form_lists_a_lesson(shared_server, visit, peer):
    teacher = await peer(shared_server, unique("Teacher"))
    page = await visit(shared_server.url, teacher.name)
    listed, long_code = page.get_by_label("List it in the lobby"), page.get_by_label("long code")

    async def created():
        await press(page, "Create room")
        room = await teacher.look(await room_of(page))
        await page.go_back()
        return room.get("lesson", False), room["private"], len(room["room"]) == 6

    await page.get_by_role("button", name="Teach a lesson").click()
    await expect(listed).to_be_hidden()
    assert await created() == (True, False, True)

    await page.get_by_role("button", name="Teach a lesson").click()
    await long_code.check()
    assert await created() == (True, True, False)

    # To the server this is no lesson, so the form has to keep it out of the lobby.
    await page.get_by_role("button", name="Teach a lesson").click()
    await page.get_by_label("I play too").check()
    await page.get_by_label("Let latecomers in").uncheck()
    assert await created() == (False, True, False)

    await press(page, "Play with friends")
    await page.get_by_role("radio", name="Sum puzzle").check()
    await listed.uncheck()
    await page.get_by_label("I play too").uncheck()
    await expect(listed).to_be_hidden()
    assert await created() == (True, True, False)


async def test_a_projector_keeps_the_final_scores_and_a_latecomer_is_told(
    start_server, visit, peer
):
    server = start_server()
    teacher, ann = [await peer(server, name) for name in ("Teacher", "Ann")]
    room = await lesson(teacher, ann)
    await teacher.ok("start", room=room)
    address = f"{server.url}/?projector={room}"
    wall, unplugged = [await visit(address, from_source=True) for _ in range(2)]
    app = "(await import('./js/app.js')).connection"
    for page in (wall, unplugged):
        await sees(page, "0 of 1 done")
    await unplugged.evaluate(f"async () => {app}.close()")
    await ann.ok("answer", room=room, round=1, answer=VALUES.right)
    await teacher.ok("stop", room=room)
    await sees(wall, "It was stopped early.")

    server.restart()
    await unplugged.evaluate(f"async () => {app}.restart()")
    await sees(unplugged, IS_OVER)
    # This reply follows the refusal that the page gets when it reconnects.
    asked = f"async () => {app}.request('watch', {{ room: '{room}' }}).catch(({{ code }}) => code)"
    assert await wall.evaluate(asked) == "not_allowed"
    await expect(wall.locator(".roll li")).to_have_text("1Ann1")
    assert not await wall.locator("#toast").text_content()
    await sees(await visit(f"{server.url}/?room={room}", locale="nl"), "Deze les is afgelopen")


async def test_leaving_a_lesson_closes_it(shared_server, visit, peer):
    teacher, ann = [await peer(shared_server, unique(name)) for name in ("Teacher", "Ann")]
    room = await lesson(teacher, ann)
    page = await visit(f"{shared_server.url}/?room={room}", teacher.name)
    await press(page, "Leave")
    await sees(page, "Nobody else can host this room")
    await expect(button(page, "Leave and hand over")).to_have_count(0)
    await confirm(page, "Close the room")
    await ann.next("ended")

    room = await lesson(teacher, ann)
    page = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await expect(heading(page, "You are in")).to_be_visible()
    await teacher.ok("leave", room=room)
    await sees(page, "The host has left.")


async def test_a_matched_player_gets_no_powers_over_the_other(start_server, visit, peer):
    server = start_server()
    players = {name: await peer(server, name) for name in ("Ann", "Bob")}
    for player in players.values():
        await player.ok("queue", game="sums", seats=2)
    matched = await players["Ann"].next("snapshot", id=None)
    room, host = matched["room"], players.pop(matched["host"])
    (other,) = players.values()
    page = await visit(f"{server.url}/?room={room}", host.name)
    powers = re.compile("^(Mute .|Switch off|Stop|End this round|Remove|Export CSV|Add a bot)")

    async def offers_none():
        await other.ok("say", room=room, text=f"Hello from {room}")
        await sees(page, f"Hello from {room}")
        await expect(page.get_by_role("button", name=powers)).to_have_count(0)

    await sees(page, "Round 1 of")
    await offers_none()
    for player in (other, host):
        await player.ask("resign", room=room)
    await expect(button(page, "Rematch")).to_be_visible()
    await expect(page.get_by_role("button", name=powers)).to_have_count(0)
    await press(page, "Rematch")
    await expect(button(page, "Start without the others")).to_be_visible()
    room = (await other.ok("rematch", room=room))["room"]
    await sees(page, "Round 1 of")
    await offers_none()


async def test_a_table_on_the_organisers_puzzles(shared_server, visit, peer):
    organiser, *players = [await peer(shared_server, unique(name)) for name in "OAB"]
    settings = {"puzzles": [VALUES.puzzle] * 2, "seats": 2}
    code = await opened(organiser, players, game="words", settings=settings)
    await organiser.ok("start_tournament", tournament=code)
    room = (await players[0].next("started"))["room"]
    onlooker = await visit(f"{shared_server.url}/?tournament={code}")
    await onlooker.locator(".fixtures a").click()
    await sees(onlooker, "This table is closed until the tournament is over.")

    desk = await visit(f"{shared_server.url}/?room={room}", organiser.name)
    await expect(button(desk, "Switch off")).to_be_visible()
    page = await visit(f"{shared_server.url}/?room={room}", players[0].name)
    for answer in VALUES.wrong:
        await players[0].ok("answer", room=room, round=1, answer=answer)
    await players[1].ok("answer", room=room, round=1, answer=VALUES.right)
    await sees(page, "Other tables get this puzzle too, so no solution is shown.")
