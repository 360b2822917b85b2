import re

import pytest
from playwright.async_api import expect

from ketting import replay
from tests.server.web.screen import (
    PHONE,
    button,
    downloaded,
    drag,
    fits,
    heading,
    in_browser,
    player_row,
    press,
    sees,
)
from tests.support.wire import seated, unique

pytestmark = in_browser

SUMS = {"kind": "sums", "table": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
# BED is 8, BOB is 5 and ODD is 7.
KEY = {"alphabet": "BDEO", "values": [1, 2, 5, 3], "words": ["BED", "BOB", "ODD"]}
VALUES = {"kind": "values", **KEY}
SORTED = {"kind": "sorted", **KEY, "descending": False, "strict": False}
SORT = {"kind": "sort", **KEY, "descending": False}
LETTERS = {
    "kind": "letters",
    "alphabet": "BEO",
    "words": ["O", "BOB", "BEE"],
    "totals": [3, 5, 9],
    "low": 1,
    "high": 9,
}
SPARE_WIDTH = """(cells) => cells.map((cell) => {
  const text = new Range();
  text.selectNodeContents(cell);
  return cell.clientWidth - text.getBoundingClientRect().width;
})"""


@pytest.mark.always
async def test_sums_by_keys_and_by_dragging(shared_server, visit, peer):
    players = ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, "sums", puzzles=[SUMS, SUMS])
    page = await visit(f"{shared_server.url}/?room={room}", ann.name)
    totals = page.get_by_role("status", name="Column sums").locator("b")
    await expect(totals).to_have_text(["12", "15", "18"])

    await page.get_by_role("slider", name="Row 1").press("ArrowDown")
    await page.keyboard.press("ArrowRight")
    await expect(totals).to_have_text(["14", "14", "17"])
    await sees(page, "Your best so far: off by 2.45.")
    await page.reload()
    await expect(totals).to_have_text(["14", "14", "17"])

    row = page.get_by_role("slider", name="Row 3")
    await drag(page, row, right=-(await row.bounding_box())["width"] / 3)
    await sees(page, "Solved! Waiting for the others.")
    await bob.ok("answer", room=room, round=1, answer=[[1, 2], [2, 1]])
    await sees(page, "Round 2 of 2 · Last: solved, 2 points")
    await expect(page.locator(".solution .totals b")).to_have_text(["15", "15", "15"])
    await expect(player_row(page, bob.name).get_by_role("cell").last).to_have_text("1")

    await expect(page.get_by_role("slider", name="Row 1")).to_be_focused()
    await press(page, "Row 2 to the right")
    await press(page, "Row 3 to the left")
    await bob.ok("resign", room=room)
    await expect(heading(page, "You win")).to_be_visible()


async def test_a_round_of_each_word_puzzle(shared_server, visit, peer):
    ann = await peer(shared_server, unique("Ann"))
    room = await ann.create("words", puzzles=[VALUES, SORTED, SORTED, SORT, LETTERS])
    page = await visit(f"{shared_server.url}/?room={room}", ann.name, **PHONE)

    await page.get_by_label("Value of BED").fill("1+5+2")
    await sees(page, "= 8")
    await page.keyboard.press("Enter")  # moves on, and spends no attempt
    await page.keyboard.type("5\n6\n")
    await sees(page, "Not quite: 1 wrong. 2 attempts left.")
    await page.get_by_label("Value of ODD").fill("7")
    await press(page, "Check my answer")

    await sees(page, "Round 1: a solution")
    await press(page, "No, not in order")
    await sees(page, "Round 3 of 5")
    await press(page, "No, not in order")

    await press(page, "Move BOB up")
    await drag(page, page.locator("[data-word=ODD] .grip"), down=-80)
    await expect(page.locator("[data-word]").nth(1)).to_have_attribute("data-word", "ODD")
    assert await fits(page)
    await press(page, "Check my answer")

    await page.get_by_label("Value of O", exact=True).fill("3")
    await sees(page, "so far 3")
    await page.get_by_label("Value of B", exact=True).fill("3")
    await sees(page, "B, O: each letter needs a number of its own.")
    await page.get_by_label("Value of B", exact=True).fill("1")
    await page.get_by_label("Value of E", exact=True).fill("4")

    await expect(heading(page, "5 of 5 solved")).to_be_visible()
    await expect(page.get_by_text(re.compile(r"Round \d: a solution"))).to_have_count(5)
    assert list(replay.read(await downloaded(page, "Download replay")).scores) == [5]


async def test_a_hidden_verdict_is_back_after_a_reload(shared_server, visit, peer):
    players = ann, _ = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, "words", puzzles=[VALUES])
    await ann.ok("answer", room=room, round=1, answer=[8, 5, 7])
    page = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await sees(page, "Solved! Waiting for the others.")
    assert (await ann.look(room))["attempts_left"] == 2


async def race_of_two(server, visit, peer, game, **settings):
    """Ann's page, Bob and the room."""
    players = ann, bob = [await peer(server, unique(name)) for name in ("Ann", "Bob")]
    room = await seated(players, game, **settings)
    return await visit(f"{server.url}/?room={room}", ann.name, **PHONE), bob, room


async def test_a_slow_double_tap_is_one_answer(shared_server, visit, peer):
    ann = await peer(shared_server, unique("Ann"))
    room = await ann.create("words", puzzles=[SORTED, SORTED])
    page = await visit(f"{shared_server.url}/?room={room}", ann.name, **PHONE)
    await expect(button(page, "Yes, in order")).to_be_enabled()
    await page.clock.install(time=0)
    await page.clock.pause_at(1000)
    await press(page, "Yes, in order")
    await sees(page, "Round 2 of 2")
    await page.clock.run_for(700)
    await button(page, "Yes, in order").tap(force=True)
    await page.clock.run_for(300)
    await press(page, "No, not in order")
    await expect(heading(page, "1 of 2 solved")).to_be_visible()


async def test_an_untouched_table_beats_one_that_was_made_worse(shared_server, visit, peer):
    good = {"kind": "sums", "table": [[1, 9], [9, 2]]}
    _, bob, room = await race_of_two(shared_server, visit, peer, "sums", puzzles=[good])
    await bob.ok("answer", room=room, round=1, answer=[[1, 1]])
    untouched = await bob.next("progress", seat=1)
    assert untouched["miss"] == pytest.approx(0.5**0.5)


async def test_a_shift_is_sent_without_waiting(shared_server, visit, peer):
    page, bob, _ = await race_of_two(shared_server, visit, peer, "sums", puzzles=[SUMS])
    await expect(button(page, "Row 2 to the right")).to_be_visible()
    await page.clock.install(time=0)
    await page.clock.pause_at(1000)
    await press(page, "Row 2 to the right")
    await bob.next("progress", seat=1)


@pytest.mark.parametrize("table", [[[-1000, 1, 2], [1001, 2, 1]], [[-1000, 999] * 6, [999, 0] * 6]])
async def test_no_number_in_a_table_is_clipped(shared_server, visit, peer, table):
    puzzles = [{"kind": "sums", "table": table}]
    page, *_ = await race_of_two(shared_server, visit, peer, "sums", puzzles=puzzles)
    await sees(page, "Round 1 of 1")
    spare = await page.locator(".belt span").evaluate_all(SPARE_WIDTH)
    assert min(spare) >= 0 and await fits(page)


async def test_what_was_typed_and_moved_outlasts_a_reload(shared_server, visit, peer):
    ann = await peer(shared_server, unique("Ann"))
    room = await ann.create("words", puzzles=[SORT, VALUES])
    page = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await page.get_by_label("Value of BOB").fill("1+3+1")
    await press(page, "Move BOB up")
    await page.reload()
    await expect(page.locator("[data-word]").first).to_have_attribute("data-word", "BOB")
    await expect(page.get_by_label("Value of BOB")).to_have_value("1+3+1")
    await sees(page, "= 5")
    await ann.ok("answer", room=room, round=1, answer=["BOB", "ODD", "BED"])
    await sees(page, "Round 2 of 2")
    await expect(page.get_by_label("Value of BED")).to_have_value("")


async def test_my_answer_is_the_solution_that_the_server_lacks(shared_server, visit, peer):
    page, bob, room = await race_of_two(shared_server, visit, peer, "words", puzzles=[LETTERS])
    for letter, value in zip("BEO", "143", strict=True):
        await page.get_by_label(f"Value of {letter}", exact=True).fill(value)
    await bob.ok("resign", room=room)
    solution = page.locator(".solution")
    await expect(solution.get_by_role("img", name="BOB: B 1, O 3, B 1")).to_be_visible()
    await expect(player_row(page, bob.name).filter(has_text="resigned")).to_be_visible()
