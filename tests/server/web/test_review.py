import pytest
from playwright.async_api import expect

from ketting import replay
from tests.server.web.screen import (
    PHONE,
    another_tab,
    board,
    button,
    cell,
    confirm,
    downloaded,
    fits,
    in_browser,
    own_turn,
    place,
    press,
    room_of,
    sees,
)
from tests.support import leagues
from tests.support.wire import seated, unique

pytestmark = in_browser

# Seat 1 can win at once with 1 1. After 3 3, seat 2 takes that corner.
POSITION = {"owners": ["120", "220", "000"], "points": ["120", "220", "000"], "next": 1}
# After a pass, seat 2 wins with 3 2.
FIRST_STRIKE = {"owners": ["0000", "0120", "0002"], "points": ["0000", "0330", "0001"], "next": 1}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
ENGINE_MS = 150_000


@pytest.fixture(scope="module")
def house_server(start_shared_server):
    return start_shared_server(house_bots=True)


async def missed_win(server, peer):
    players = [await peer(server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, position=POSITION)
    await players[0].ok("move", room=room, turn=1, x=0, y=0)
    await players[1].ok("move", room=room, turn=2, x=2, y=1)
    return room


async def test_a_review_leads_to_a_better_move_and_a_game_with_help(house_server, visit, peer):
    room = await missed_win(house_server, peer)
    page = await visit(f"{house_server.url}/?room={room}", unique("Cat"), **PHONE)
    await expect(page.locator("table.accuracy")).to_be_visible(timeout=ENGINE_MS)
    await page.locator(".graph i.blunder").click()
    await sees(page, "fell from 100% to 0%. 1, 1 wins by force.")
    await expect(cell(page, 1, 1)).to_contain_class("advised")
    assert await fits(page)

    await press(page, "Try a better move")
    await expect(page.locator(".advised")).to_have_count(0)
    await cell(page, 3, 3).click()
    await sees(page, "Try again.")
    await cell(page, 1, 1).click()
    await sees(page, "That is the best move!")
    await expect(button(page, "Play on from here")).to_be_hidden()

    await press(page, "First move")
    await press(page, "Play on from here")
    await own_turn(page)
    before = await board(page)
    await press(page, "Hint")
    await expect(cell(page, 1, 1)).to_contain_class("advised", timeout=ENGINE_MS)
    assert await room_of(page) != room
    assert await board(page) == before


async def test_the_review_fits_a_phone_in_dutch(house_server, visit, peer):
    address = f"{house_server.url}/?room={await missed_win(house_server, peer)}"
    page = await visit(address, locale="nl-BE", **PHONE)
    await button(page, "Zoek een betere zet").click(timeout=ENGINE_MS)
    assert await page.locator(".coach").evaluate("card => card.scrollWidth <= card.clientWidth")


async def test_a_move_is_taken_back(house_server, visit, peer):
    ann = await peer(house_server, unique("Ann"))
    room = await seated([ann, await peer(house_server, unique("Bob"))])
    await ann.ok("resign", room=room)
    page = await visit(f"{house_server.url}/?room={room}", unique("Cat"))
    await press(page, "First move")
    await press(page, "Play on from here")
    await own_turn(page)
    empty = await board(page)
    await place(page, 2, 2)
    await expect(cell(page, 2, 2)).to_have_attribute("data-seat", "1")
    own, tab = await room_of(page), await another_tab(page)
    await sees(tab, "House medium played")
    await press(page, "Take back")
    for each in (page, tab):
        await expect(button(each, "Take back")).to_be_disabled()
        assert (await board(each), await room_of(each)) == (empty, own)

    await place(tab, 3, 3)
    await sees(page, "House medium played")
    await place(page, 3, 3)
    await press(page, "Take back")
    for each in (page, tab):
        await sees(each, "You took a move back.")
    await press(page, "Resign")
    await confirm(page, "Resign")
    await expect(page.get_by_role("slider")).to_have_attribute("max", "3")
    await expect(page.locator("table.accuracy")).to_be_visible(timeout=ENGINE_MS)
    saved = replay.read(await downloaded(page, "Download replay"))
    assert (saved.steps[0], len(saved.steps)) == ((3, 3), 3)
    await press(page, "Take back")
    await own_turn(page)
    assert await board(page) == empty and await room_of(page) != own


async def test_a_losers_review_opens_at_the_mistake_and_goes_on_from_the_better_move(
    house_server, visit, peer
):
    ann, bob = players = [await peer(house_server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, position=FIRST_STRIKE)
    await ann.ok("move", room=room, turn=1, x=0, y=0)
    await bob.ok("move", room=room, turn=2, x=3, y=2)
    page = await visit(f"{house_server.url}/?room={room}", ann.name, **SMALL_PHONE)
    verdict = page.get_by_text("This is where you lost the game.")
    await expect(verdict).to_be_in_viewport(ratio=1, timeout=ENGINE_MS)
    await expect(page.locator(".advised")).to_be_in_viewport(ratio=1)
    await expect(page.get_by_role("slider")).to_have_value("1")

    await press(page, "Try a better move")
    best = (await ann.ok("review", room=room))["turns"][0]["best"]
    await cell(page, *best).click()
    await expect(page.locator(".found")).to_be_visible()
    found = await board(page)
    await press(page, "Play on from here")
    await expect(button(page, "Hint")).to_be_visible(timeout=ENGINE_MS)
    start = (await ann.look(await room_of(page)))["settings"]["position"]
    assert ([start["owners"], start["points"]], start["next"]) == (found, 2)
    assert start["points"] != FIRST_STRIKE["points"]


async def test_without_house_bots_the_page_says_so(shared_server, visit, peer):
    page = await visit(f"{shared_server.url}/?room={await missed_win(shared_server, peer)}")
    await sees(page, "This server has no computer players, so it can’t review games.")
    await expect(button(page, "Play on from here")).to_have_count(0)


async def test_a_leagues_game_has_a_review_too(house_server, visit, peer):
    entrants = [await peer(house_server, unique(name)) for name in ("Ann", "Bob")]
    code = (await leagues.one_game(entrants, **leagues.MISSED_WIN))["league"]
    page = await visit(f"{house_server.url}/?league={code}&game=1", unique("Cat"))
    await expect(page.locator("table.accuracy")).to_be_visible(timeout=ENGINE_MS)
    await page.get_by_role("slider").fill("3")
    await press(page, "Try a better move")
    await cell(page, 1, 1).click()
    await sees(page, "That is the best move!")
    await press(page, "Previous move")
    await press(page, "Play on from here")
    await expect(button(page, "Hint")).to_be_visible(timeout=ENGINE_MS)
