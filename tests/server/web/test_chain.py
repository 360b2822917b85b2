import random
import re

import pytest
from playwright.async_api import expect

from ketting import replay
from tests.server.web.screen import (
    PHONE,
    board,
    board_of,
    button,
    cell,
    confirm,
    downloaded,
    fits,
    give_name,
    heading,
    in_browser,
    own_turn,
    place,
    player_row,
    press,
    reaches,
    room_of,
    sees,
)
from tests.support.wire import legal_cells, play, seated, unique

pytestmark = in_browser


async def test_two_browsers_and_a_bot_finish_a_game(start_server, visit, peer):
    server = start_server(house_bots=True)
    ann = await visit(server.url, reduced_motion="no-preference")
    await press(ann, "Play with friends")
    await give_name(ann, "Ann")
    await ann.get_by_label("Width").fill("3")
    await ann.get_by_label("Height").fill("2")
    await press(ann, "Create room")
    room = await room_of(ann)
    await expect(button(ann, "Start the game")).to_be_disabled()

    bob = await visit(await ann.get_by_label("Invitation link").input_value(), **PHONE)
    await sees(bob, "Join Ann’s game")
    await press(bob, "Take a seat")
    await give_name(bob, "Bob")
    await sees(bob, "You are in")
    await ann.get_by_label("Bot’s level").select_option("Random")
    await press(ann, "Add a bot")
    await sees(bob, "House random")
    await press(ann, "Start the game")
    await own_turn(ann)

    referee = await peer(server, "Referee")
    now = await referee.look(room)
    while now["status"] != "over":
        if page := {1: ann, 2: bob}.get(now["state"]["next"]):
            await own_turn(page)
            await reaches(page, now)
            await cell(page, *legal_cells(now["state"])[0]).click()
        await referee.next("moved", turn=now["state"]["turn"])
        now = await referee.look(room)

    winner = now["players"][now["result"]["places"].index(1)]["name"]
    for page in (ann, bob):
        await expect(page.get_by_role("slider")).to_be_visible()
        await expect(player_row(page, winner)).to_contain_text("1st")
        # A loser's review goes to the deciding mistake, unless they have begun to look themselves.
        await press(page, "Previous move")
        await press(page, "Last move")
        await reaches(page, now)
    saved = replay.read(await downloaded(bob, "Download replay"))
    assert list(saved.result.places) == now["result"]["places"]

    await press(ann, "Rematch")
    await sees(bob, "Ann would like a rematch.")
    await press(bob, "Accept rematch")
    await expect(button(bob, "Resign")).to_be_visible()
    again = await referee.look(await room_of(bob))
    assert [player["name"] for player in again["players"]] == ["Bob", "House random", "Ann"]

    await ann.get_by_role("link", name="Ketting").click()
    await expect(ann.get_by_role("link", name="Go back")).to_be_visible()
    await press(ann, "Play the computer")
    await place(ann, 1, 1)
    await sees(ann, "House easy played")


async def test_a_reload_and_a_restart_keep_the_seat(server, visit, peer):
    bob = await peer(server, "Bob")
    room = await bob.create(width=4, height=4)
    page = await visit(f"{server.url}/?room={room}")
    await press(page, "Take a seat")
    await give_name(page, "Ann")
    await bob.move(room, 4, 4)
    await place(page, 1, 1)
    await bob.move(room, 4, 4)

    await page.reload()
    await expect(cell(page, 4, 3)).to_have_accessible_name(re.compile("seat 1, 1 orb"))
    await sees(page, "Bob played 4, 4.")
    await own_turn(page)

    server.kill()
    await sees(page, "Reconnecting…")
    await cell(page, 2, 2).click()  # kept until there is a server to take it
    server.start()
    await expect(page.get_by_text("Reconnecting…")).to_be_hidden()
    await expect(player_row(page, "Bob")).to_contain_text("offline")

    bob = await peer(server, "Bob")
    await bob.move(room, 3, 3)
    await place(page, 1, 1)
    await expect(player_row(page, "Bob")).not_to_contain_text("offline")
    now = await bob.look(room)
    assert await board(page) == board_of(now)
    assert now["state"]["owners"] == ["0200", "2200", "0011", "0010"]


async def test_a_phone_that_wakes_with_a_dead_socket_catches_up(shared_server, visit, peer):
    players = bob, ann = [await peer(shared_server, unique(name)) for name in ("Bob", "Ann")]
    room = await seated(players)
    page = await visit(f"{shared_server.url}/?room={room}", ann.name, **PHONE)
    sockets, deaf = [], []

    def relay(socket):
        upstream = socket.connect_to_server()
        upstream.on_message(lambda message: socket in deaf or socket.send(message))
        sockets.append(socket)

    await page.route_web_socket("**/ws", relay)
    await page.clock.install()
    await page.reload()
    await expect(player_row(page, ann.name)).to_contain_text("you")

    deaf.extend(sockets)
    await bob.move(room, 2, 2)
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await page.clock.fast_forward(9000)
    await own_turn(page)
    assert await board(page) == board_of(await ann.look(room))


@pytest.mark.always
async def test_keyboard_play_and_forbidden_cells(shared_server, visit, peer):
    players = ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, board=["....", ".X..", "...."])
    page = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await own_turn(page)
    await expect(page.get_by_role("grid").get_by_role("gridcell")).to_have_count(12)

    await press(page, "Pass")
    await sees(page, "passing puts you out of the game")
    await confirm(page, "Cancel")
    await page.keyboard.press("Shift+Tab")
    await expect(button(page, bob.name)).to_be_focused()
    for key in ("Shift+Tab", "End", "ArrowDown", "ArrowLeft", "PageUp", "ArrowUp", "Enter"):
        await page.keyboard.press(key)
    await expect(cell(page, 3, 1)).to_be_focused()
    await expect(cell(page, 3, 1)).to_have_accessible_name(
        "Column 3, row 1: seat 1, 1 orb, explodes at 3, last move"
    )
    await expect(page).not_to_have_title(re.compile("Your turn"))
    await cell(page, 1, 3).click()
    await sees(page, "It is not your turn.")

    await bob.move(room, 1, 1)
    await expect(page).to_have_title(re.compile("Your turn"))
    await expect(cell(page, 1, 1)).to_have_accessible_name(re.compile("about to explode"))
    await cell(page, 1, 1).click()
    await sees(page, f"That cell is {bob.name}’s")
    await cell(page, 2, 2).click()
    await sees(page, "That is a wall.")
    await page.keyboard.press("ArrowRight")
    await page.keyboard.press("Space")
    await bob.move(room, 4, 3)
    await own_turn(page)
    await press(page, "Pass")
    await sees(page, "You passed.")
    moves = [event for event in await ann.history(room) if event["type"] == "moved"]
    assert [(move["x"], move["y"]) for move in moves[::2]] == [(3, 1), (3, 2), (0, 0)]

    await press(page, "Resign")
    await confirm(page, "Resign")
    await expect(heading(page, f"{bob.name} wins")).to_be_visible()


async def test_a_visitor_follows_nine_seats_on_a_phone_and_replays(shared_server, visit, peer):
    players = [await peer(shared_server, unique("W" * 15)) for _ in range(9)]
    room, rng = await seated(players, map="diamond"), random.Random(1)
    opening = await play(players, room, rng, turns=9)
    page = await visit(f"{shared_server.url}/?room={room}", reduced_motion="no-preference", **PHONE)
    await sees(page, f"{players[0].name}’s turn")
    assert await board(page) == board_of(opening)
    assert await fits(page)

    # Far faster than the page can draw it.
    end = await play(players, room, rng)
    slider = page.get_by_role("slider", name="Move")
    await expect(slider).to_have_value(str(end["state"]["turn"] - 1))
    assert await board(page) == board_of(end)
    await expect(page.get_by_role("img", name="share").locator("polygon")).to_have_count(9)
    await slider.fill("10")
    await press(page, "Previous move")
    await sees(page, "9 of ")
    assert await board(page) == board_of(opening)
    assert await fits(page)
