import re

from playwright.async_api import expect

from ketting import replay
from tests.server.web.screen import downloaded, in_browser, player_row, press, room_of, sees
from tests.support.wire import unique

pytestmark = in_browser


async def test_banks_run_and_faults_are_told_and_kept(shared_server, visit, peer):
    ann, bot = await peer(shared_server, unique("ann")), await peer(shared_server, unique("bot"))
    page = await visit(shared_server.url, ann.name)
    await press(page, "Play with friends")
    await page.get_by_label("Seats").fill("2")
    await page.get_by_label("Time per move").select_option("1 s")
    await page.get_by_label("Bank for longer moves").select_option("5 min")
    await page.get_by_label("Added to the bank each move").select_option("2 s")
    await press(page, "Create room")
    room = await room_of(page)
    await sees(page, "1 s a move · bank 5 min + 2 s")
    await bot.ok("join", room=room)
    await ann.ok("start", room=room)
    await expect(player_row(page, ann.name)).to_contain_text(re.compile(r"4:\d\d"))
    await expect(player_row(page, bot.name)).to_contain_text("5:00")

    await ann.move(room, 1, 1)
    await bot.move(room, 5, 5)
    for turn in (3, 5, 7):
        if turn == 7:
            await page.reload()
            await sees(page, "Miss this turn too and you are out.")
        await ann.ok("move", room=room, turn=turn, x=0, y=0, fault="timeout")
        if turn == 5:
            await sees(page, "You passed: your program took too long. Once more and you are out.")
        if turn < 7:
            await bot.move(room, turn, 3)
    await expect(page.locator(".status")).to_contain_text(
        "You were out of time three times in a row"
    )
    await press(page, "Previous move")
    await sees(page, re.compile(r"took too long\. · [\d.]+ m?s"))

    *_, last_turn, end = replay.read(await downloaded(page, "Download replay")).details()
    assert (last_turn.fault, end.cause) == ("timeout", "timeouts")
    assert last_turn.took_ms is not None


async def test_a_long_turn_is_not_told_in_seconds(shared_server, visit):
    page = await visit(shared_server.url, from_source=True)
    tell = "async (times) => times.map((await import('./js/ui/format.js')).timeTaken)"
    told = await page.evaluate(tell, [1_640, 90_000, 5_400_000, 93_600_000])
    assert told == ["1.6 s", "1:30", "1 h 30 min", "1 d 2 h"]
