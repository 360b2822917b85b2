"""What a person does and sees on the page."""

import re

import pytest
from playwright.async_api import expect

in_browser = pytest.mark.asyncio(loop_scope="session")

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}

# Run before the page, it makes `shown` resolve to the time at which a board appears.
AWAIT_BOARD = """window.shown = new Promise((resolve) => new MutationObserver(() => {
  if (document.querySelector("[role=grid]")) resolve(performance.now());
}).observe(document, { childList: true, subtree: true }));"""
READ_BOARD = """(grid) => {
  const rows = (read) => [...grid.querySelectorAll(".row")].map((row) =>
    [...row.children].map((cell) => (cell.matches(".wall") ? "X" : read(cell))).join(""));
  const orbs = (cell) => cell.querySelectorAll(".orb").length;
  return [rows((cell) => cell.textContent || 0), rows(orbs)];
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def press(page, name):
    await button(page, name).click()


async def confirm(page, action):
    await press(page.get_by_role("dialog").last, action)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


async def sees(page, text):
    await expect(page.get_by_text(text).first).to_be_visible()


async def give_name(page, name):
    await page.get_by_label("Your name").fill(name)
    await page.keyboard.press("Enter")


async def another_tab(page, address=None):
    tab = await page.context.new_page()
    await tab.goto(address or page.url)
    return tab


async def room_of(page):
    await page.wait_for_url(re.compile(r"\?room="))
    return page.url.partition("?room=")[2]


def cell(page, x, y):
    return page.locator(f'[role=gridcell][aria-label^="Column {x}, row {y}:"]')


async def own_turn(page):
    await expect(heading(page, "Your turn")).to_be_visible()


async def place(page, x, y):
    """Click a cell on your turn, and wait until the page shows the move."""
    await own_turn(page)
    before = await cell(page, x, y).get_attribute("aria-label")
    await cell(page, x, y).click()
    await expect(cell(page, x, y)).not_to_have_attribute("aria-label", before)


async def board(page):
    """The digits and the numbers of orbs on screen, as `owners` and `points`."""
    return await page.get_by_role("grid").evaluate(READ_BOARD)


async def reaches(page, snapshot):
    """Wait until the board on screen is the snapshot's."""
    shown = f"({READ_BOARD})(document.querySelector('[role=grid]'))"
    await page.wait_for_function(
        f"(rows) => `${{{shown}}}` === `${{rows}}`", arg=board_of(snapshot)
    )


def board_of(snapshot):
    return [snapshot["state"]["owners"], snapshot["state"]["points"]]


def player_row(page, name):
    return page.get_by_role("row").filter(has=page.get_by_text(name, exact=True))


async def say(page, text):
    await page.get_by_label("Message", exact=True).fill(text)
    await page.keyboard.press("Enter")


async def downloaded(page, label):
    async with page.expect_download() as pending:
        await press(page, label)
    return (await (await pending.value).path()).read_bytes()


async def copied(page, label):
    """What the button beside that box puts on the clipboard."""
    box = page.locator(".copy-box").filter(has=page.get_by_label(label), visible=True)
    await box.get_by_role("button").click()
    await expect(box.get_by_role("button")).to_have_text("Copied")
    field = await box.evaluate_handle("it => it.appendChild(document.createElement('textarea'))")
    await field.press("Control+V")
    return await field.evaluate("it => (it.remove(), it.value)")


async def drag(page, locator, right=0, down=0):
    box = await locator.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    await page.mouse.move(x, y)
    await page.mouse.down()
    await page.mouse.move(x + right, y + down, steps=4)
    await page.mouse.up()


async def fits(page):
    """Whether nothing sticks out sideways."""
    width = await page.evaluate("document.documentElement.scrollWidth")
    return width <= page.viewport_size["width"]
