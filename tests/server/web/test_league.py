"""A league's page."""

import json
from random import Random
from zipfile import ZipFile

from playwright.async_api import expect

from ketting import replay
from ketting.chain import PASS, Board, Game
from ketting.kits import KITS
from tests.server.web.screen import (
    PHONE,
    board,
    downloaded,
    fits,
    give_name,
    heading,
    in_browser,
    press,
    sees,
)
from tests.support import leagues
from tests.support.wire import unique

pytestmark = in_browser

_DROP = """(names) => {
  const dataTransfer = new DataTransfer();
  for (const name of names) dataTransfer.items.add(new File(["x".repeat(100000)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
_EVENTS = """async (replays) => {
  const { eventsOf } = await import("./js/chain/events.js");
  return JSON.parse(replays).map((replay) =>
    eventsOf(replay).map(({ seat, type, outcome, out }) => [seat, outcome ?? type, out.sort()]));
}"""


async def test_a_student_hands_in_and_follows_the_versions(shared_server, visit, peer):
    teacher, rival = [await peer(shared_server, unique(name)) for name in ("Teacher", "<b>Bob")]
    code, name = await leagues.playing(teacher, [rival], title="Autumn"), unique("Ann")
    page = await visit(shared_server.url, **PHONE)
    await page.get_by_label("Code or link").fill(code.upper())
    await page.keyboard.press("Enter")
    await expect(heading(page, "Autumn")).to_be_visible()
    await expect(page.locator(".kits a")).to_have_text([kit.title for kit in KITS.values()])
    async with page.expect_download() as pending:
        await page.get_by_role("link", name="C++").click()
    assert ZipFile(await (await pending.value).path()).namelist()[0].startswith("cpp-bot/")
    await page.evaluate(_DROP, ["bot.py"])
    await give_name(page, name)
    await sees(page, "Version 1 is handed in")
    await leagues.build(teacher, code)
    await leagues.play(teacher, code, [name, rival.name])
    await expect(page.get_by_role("row").nth(1)).to_contain_text(f"{name} you")

    file = {"name": "bot.c", "mimeType": "text/plain", "buffer": b"int main("}
    await page.locator("input[multiple]").set_input_files(file)
    await sees(page, "Version 2 is handed in")
    await leagues.build(teacher, code, problem="it did not build", log="<i>expected ')'")
    await sees(page, "Version 1 plays on.")
    assert await fits(page)
    await press(page, "Show the log")
    await sees(page, "<i>expected ')'")
    await page.keyboard.press("Escape")

    await page.get_by_role("link", name="Your versions and games").click()
    assert await downloaded(page, "bot.py") == b"x" * 100_000
    assert await fits(page)
    await page.get_by_role("link", name="Game 1").click()
    await sees(page, "3 of 3")
    assert (await board(page))[0] == ["010", "100"]
    await page.get_by_text("Faults and output").click()  # which fails if there are two
    await sees(page, "turn 1: a fault")
    assert len(replay.read(await downloaded(page, "Download replay")).steps) == 3
    await page.get_by_role("link", name="Ketting").click()
    await expect(page.get_by_role("link", name="Autumn")).to_be_visible()


async def test_a_visitor_follows_the_final_and_sees_no_logs(shared_server, visit, peer):
    teacher, ann = [await peer(shared_server, unique(name)) for name in ("Teacher", "Ann")]
    code = await leagues.playing(teacher, [teacher, ann])
    page = await visit(f"{shared_server.url}/?league={code}", locale="nl-BE")
    await sees(page, "Kies een bestand")
    await teacher.ok("start_final", league=code, rounds=1)
    await leagues.play(teacher, code, [ann.name, teacher.name])
    await sees(page, "1 van 1 partij gespeeld")
    await expect(page.get_by_text("Kies een bestand")).to_be_hidden()
    await page.get_by_role("table").get_by_role("link", name=ann.name).click()
    await sees(page, "Gebouwd")
    await expect(page.get_by_role("table").get_by_role("button")).to_have_count(0)


async def test_a_replays_turns_are_those_of_the_rules(shared_server, visit):
    rng, replays, expected = Random(1), [], []
    for _ in range(150):
        game = Game(Board.from_rows(["....", ".X..", "...."]), rng.randint(2, 5))
        steps, events = [], []
        while not game.result:
            odd = [PASS, "timeout", (5, 1), (2, 2), replay.Resignation(rng.choice(game.alive))]
            entry = rng.choice(odd if rng.random() < 0.15 else game.legal_moves() or odd)
            (step, game), before = replay.take_step(game, entry), game
            steps.append({"resign": step.seat} if step.outcome == "resigned" else entry)
            events.append([step.seat, step.outcome, sorted({*before.alive} - {*game.alive})])
        replays.append({"board": game.board.rows, "players": [0] * game.seats, "steps": steps})
        expected.append(events)
    page = await visit(shared_server.url, from_source=True)
    assert await page.evaluate(_EVENTS, json.dumps(replays)) == expected
