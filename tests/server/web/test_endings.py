"""What the page says as players go: who is out, who resigned, and whose offer is off."""

from playwright.async_api import expect

from ketting_server.rooms.room import OFFER_MS
from tests.server.web.screen import PHONE, button, fits, heading, in_browser, press, sees
from tests.support.wire import seated, unique

pytestmark = in_browser


async def table(server, peer, *names, **settings):
    players = [await peer(server, unique(name)) for name in names]
    return await seated(players, **settings), players


async def test_whoever_is_out_hears_who_follows_and_who_wins(shared_server, visit, peer):
    room, (ann, bob, cas, dan) = await table(shared_server, peer, "Ann", "Bob", "Cas", "Dan")
    page = await visit(f"{shared_server.url}/?room={room}", ann.name, **PHONE)
    status = page.locator(".status").get_by_role("status")
    await ann.ok("resign", room=room)
    await expect(status).to_contain_text("You are out, but you can watch")
    await cas.ok("resign", room=room)
    await expect(status).to_contain_text(f"{cas.name} resigned.")
    await bob.ok("move", room=room, turn=2, x=1, y=1)
    await expect(status).to_contain_text(
        f"{bob.name} played 1, 1. You are out, and so is {cas.name}."
    )

    await page.get_by_role("link", name="Ketting").click()
    await expect(
        button(page, "Play the computer").or_(heading(page, "Your games")).first
    ).to_be_visible()
    await dan.ok("resign", room=room)
    await expect(page.locator("#toast")).to_contain_text(f"{bob.name} wins")
    await page.go_back()
    await page.reload()
    await expect(status).to_contain_text(
        f"You resigned. {cas.name} and {dan.name} resigned. You came 4th."
    )
    assert await fits(page)


async def test_the_result_says_who_missed_their_first_turn(shared_server, visit, peer):
    room, (ann, bob) = await table(shared_server, peer, "Ann", "Bob", move_ms=50)
    await ann.next("ended")
    page = await visit(f"{shared_server.url}/?room={room}")
    await expect(page.locator(".status")).to_contain_text(
        f"{ann.name} ran out of time. {bob.name} ran out of time."
    )


async def test_an_offer_outlasts_a_reload_and_goes_with_its_player(shared_server, visit, peer):
    room, (ann, bob) = await table(shared_server, peer, "Ann", "Bob")
    await bob.ok("resign", room=room)
    asker, other = [await visit(f"{shared_server.url}/?room={room}", it.name) for it in (ann, bob)]
    offer = other.get_by_text(f"{ann.name} would like a rematch.")
    await press(asker, "Rematch")
    await expect(offer).to_be_visible()
    await sees(asker, "It starts as soon as everyone has accepted.")
    await asker.reload()
    await sees(asker, "It starts as soon as everyone has accepted.")
    assert (await bob.ok("list_offers", room=room))["names"] == [ann.name]
    await asker.go_back()
    await expect(offer).to_be_hidden(timeout=OFFER_MS / 2)

    await press(asker, "Rematch")
    await expect(offer).to_be_visible()
    await asker.close()
    await expect(offer).to_be_hidden(timeout=3 * OFFER_MS)
    assert (await bob.ok("list_offers", room=room))["names"] == []
