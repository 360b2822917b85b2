from playwright.async_api import expect

from tests.server.web.screen import (
    button,
    confirm,
    drag,
    heading,
    in_browser,
    press,
    room_of,
    say,
    sees,
)
from tests.support.wire import unique

pytestmark = in_browser

HOSTILE_CHAT = '<script>alert(1)</script><img src=x onerror="alert(1)"> &amp; <a href=x>a</a>'


async def test_a_drawn_board_and_the_hosts_controls(shared_server, visit, peer):
    bob = await peer(shared_server, unique("Bob"))
    page = await visit(shared_server.url, unique("Ann"))
    await press(page, "Play with friends")
    await page.get_by_label("Draw").check()
    await page.get_by_label("Width").fill("4")
    await page.get_by_label("Height").fill("3")
    first = page.get_by_label("Wall at column 2, row 1")
    await drag(page, first, down=2 * (await first.bounding_box())["height"])
    await press(page, "Create room")
    await sees(page, "All open cells have to be connected.")
    await first.click()
    await page.get_by_label("List it in the lobby").uncheck()
    await press(page, "Create room")

    room = await room_of(page)
    joined = await bob.ok("join", room=room)
    assert joined["settings"]["board"] == ["....", ".X..", ".X.."]
    assert joined["private"]
    await sees(page, "This link only works on this computer.")
    await press(page, f"Remove {bob.name}")
    await confirm(page, "Remove")
    assert (await bob.next("left"))["kicked"]
    await press(page, "Leave")

    await press(page, "Play with friends")
    await page.get_by_label("Ring").check()
    await press(page, "Create room")
    await sees(page, "Ring · 10×10")
    await page.go_back()
    await press(page, "Play with friends")
    await page.get_by_role("radio", name="Word values").check()
    await page.get_by_label("Kind").select_option("Number names")
    await page.get_by_label("Language", exact=True).select_option("German")
    await press(page, "Create room")
    await press(page, "Start the game")
    await expect(page.get_by_role("img", name="SECHZEHN")).to_be_visible()


async def test_rooms_appear_live_and_other_peoples_text_stays_text(server, visit, peer):
    policy = server.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    me, rival = '"><svg onload=alert(1)>', "<img src=x onerror=a()>"
    page = await visit(server.url, me)
    await sees(page, "Nobody is waiting.")
    host = await peer(server, rival)
    room = await host.create(private=False)
    await page.get_by_role("link", name=f"{rival}’s room").click()
    await sees(page, "Only the players can chat.")
    await press(page, "Take a seat")
    await expect(heading(page, f"{rival}’s turn")).to_be_visible()

    log = page.get_by_role("log")
    await host.ok("say", room=room, text=HOSTILE_CHAT)
    await say(page, "<b>hi</b>")
    await expect(log.locator("p")).to_have_text([f"{rival} {HOSTILE_CHAT}", f"{me} <b>hi</b>"])
    await expect(
        page.locator("main :is(img, script, [onload]), [role=log] :is(a, b)")
    ).to_have_count(0)

    await press(page, "Mute")
    await expect(log).to_be_hidden()
    await page.reload()
    await press(page, "Unmute")
    await expect(log.locator("p")).to_have_count(2)
    await host.ok("set_chat", room=room, on=False)
    await sees(page, "The host has switched the chat off.")
    await expect(button(page, "Send")).to_be_hidden()

    await page.goto(f"{server.url}/?room=<img src=x>")
    await expect(heading(page, "Nothing to see here")).to_be_visible()
    await expect(page.locator("main img")).to_have_count(0)


async def test_an_idle_lobby_asks_nothing_until_something_changes(server, visit, peer):
    page, sent = await visit(server.url, "Ann"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    await page.clock.install()
    await page.reload()
    await sees(page, "Nobody is waiting.")
    await sees(page, "No game is on right now.")
    await page.clock.run_for(3_000)
    before = [frame for frame in sent if '"type":"list"' in frame and '"mine"' not in frame]
    await page.clock.run_for(12_000)
    after = [frame for frame in sent if '"type":"list"' in frame and '"mine"' not in frame]
    assert before and after == before
    await (await peer(server, "Bobby")).ok("create", game="chain")
    await sees(page, "Bobby")
