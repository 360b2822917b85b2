"""The main flows in Firefox and in WebKit, the engine of Safari. Chromium has all the others."""

import asyncio
import shutil
import subprocess
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from browsers import Page, _variables, firefox, virtual_screen, webkit
from selenium.webdriver import ActionChains, Keys

from tests.server.web.peer import Peer
from tests.server.web.screen import READ_BOARD, board_of
from tests.support import leagues
from tests.support.needs import missing
from tests.support.servers import Server, wait_until
from tests.support.wire import unique
from tests.support.workbooks import xlsx


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"), house_bots=True).start()
    yield server
    server.stop()
    assert "Traceback" not in server.log


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def launch(request, conda_forge):
    with virtual_screen() as display:
        if request.param == "firefox":
            yield partial(firefox, conda_forge("geckodriver") / "geckodriver", display)
        else:
            yield partial(webkit, display)


@pytest.fixture
def page(launch, server, tmp_path):
    """The lobby, in a browser that has never been there."""
    with launch(tmp_path) as driver:
        driver.set_window_size(1200, 950)
        (page := Page(driver)).open(server.url)
        yield page
        page.check_faults()


@pytest.fixture
async def bob(server):
    bob = await (await Peer.open(server, ping_interval=None)).hello(unique("Bob"))
    yield bob
    bob.socket.transport.abort()


@contextmanager
def lone_webkit(display, home, address):
    """WebKit without WebDriver, which keeps its storage, cache and cookies in `home`."""
    found = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    program = found or missing("WebKitGTK's MiniBrowser is not installed")
    command = [program, f"--cookies-file={home / 'cookies.txt'}", address]
    with subprocess.Popen(command, env=_variables(display, home)) as browser:
        try:
            yield
        finally:
            browser.terminate()


def give_name(page):
    page.fill("Your name", (name := unique("Zoe")) + Keys.ENTER)
    return name


def cell(x, y):
    return f'[role=gridcell][aria-label^="Column {x}, row {y}:"]'


def board(page):
    return page.driver.execute_script(
        f"return ({READ_BOARD})(arguments[0])", page.find("[role=grid]")
    )


def test_a_game_against_the_computer_with_a_hint_and_a_review(page):
    page.press("Play the computer")
    give_name(page)
    page.sees("Your turn")
    page.click(cell(1, 1))
    page.sees("House easy played")
    page.press("Hint")
    page.find(".advised")
    page.press("Resign")
    page.confirm("Resign")
    page.sees("House easy wins")
    page.find("table.accuracy")
    assert page.find(".graph").size["height"] > 40


async def test_an_invitation_a_cascade_a_restart_and_the_chat(page, server, bob):
    room = await bob.create(width=4, height=4)
    page.open(f"{server.url}/?room={room}")
    page.press("Take a seat")
    give_name(page)
    for _ in range(2):
        await bob.move(room, 4, 4)
        page.sees("Your turn")
        page.click(cell(1, 1))
    await bob.next("moved", turn=4)
    now = await bob.look(room)
    assert now["state"]["owners"] == ["0200", "2000", "0001", "0010"]
    page.until(lambda: board(page) == board_of(now), "cascade")
    size = page.find(cell(2, 2)).size
    assert size["width"] == pytest.approx(size["height"], abs=1) and page.fits()

    page.fill("Message", "<b>hi</b>" + Keys.ENTER)
    await bob.next("said", text="<b>hi</b>")
    await bob.move(room, 3, 3)
    page.sees("Your turn")  # or the crash may come before the page has that move
    server.restart()
    page.click(cell(2, 2))
    page.until(lambda: board(page)[0][1] == "2200", "move after the restart")
    page.reload()
    page.sees("<b>hi</b>")


@pytest.mark.parametrize("launch", ["firefox"], indirect=True)
def test_a_name_outlasts_what_scripts_store(page):
    page.press("Pick a name")
    name = give_name(page)
    fetched = "return performance.getEntriesByType('resource').map((each) => each.name).join()"
    # The first request looked for a name, and the second keeps this one.
    page.until(lambda: page.driver.execute_script(fetched).count("identity/cookie") > 1, "cookie")
    page.driver.execute_script("localStorage.clear()")
    page.reload()
    page.sees(name)


async def test_a_name_outlasts_the_storage_that_safari_wipes(server, bob, tmp_path):
    """Under WebDriver, WebKit has no cache. So this one runs by itself, and is seen in a room."""
    zoe = await (await Peer.open(server)).hello(unique("Zoe"))
    await zoe.ok("join", room=(room := await bob.create(seats=3)))
    zoe.socket.transport.abort()
    address = f"{server.url}/?room={room}"

    def is_on_disk(text, folder):
        return any(text in path.read_bytes() for path in folder.rglob("*") if path.is_file())

    async def is_there(present):
        while (zoe.name in (await bob.look(room))["online"]) != present:
            await asyncio.sleep(0.2)

    async with asyncio.timeout(120):
        await is_there(False)
        with virtual_screen() as display:
            with lone_webkit(display, tmp_path, f"{address}#name={zoe.name}&token={zoe.token}"):
                await is_there(True)
                wait_until(lambda: is_on_disk(b"identity/key", tmp_path / ".cache"))
                wait_until(lambda: b"ketting-" in (tmp_path / "cookies.txt").read_bytes())
            await is_there(False)
            shutil.rmtree(tmp_path / ".local")  # all but the cookies and the cache
            with lone_webkit(display, tmp_path, address):
                await is_there(True)


async def test_a_teacher_leads_a_lesson_from_a_workbook(page, bob, tmp_path):
    (book := tmp_path / "week 1.xlsx").write_bytes(xlsx([[1, 2], [1, 2]]))
    page.press("Teach a lesson")
    give_name(page)
    page.press("Sum puzzle", within="//dialog[@open]")
    page.press("My own")
    page.pick_file(book)
    page.sees("1 table")
    page.press("Create room")
    await bob.ok("join", room=(room := page.parameter("room")))
    page.press("Projector view")
    page.find("[aria-label='QR code']")
    page.sees(bob.name)
    page.press("Start the game")
    page.sees("0 of 1 done")
    await bob.ok("answer", room=room, round=1, answer=[[1, 1]])
    page.open(page.driver.current_url.replace("projector", "room"))
    page.sees("Export CSV")


async def test_a_pupil_solves_by_keys_and_by_dragging(page, server, bob):
    table = {"kind": "sums", "table": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
    room = await bob.create("sums", play=False, seats=1, puzzles=[table])
    page.open(f"{server.url}/?room={room}")
    page.press("Take a seat")
    give_name(page)
    page.find("[role=slider][aria-label^='Row 2']").send_keys(Keys.ARROW_RIGHT)
    page.sees("Your best so far: off by 2.45.")
    row = page.find("[role=slider][aria-label^='Row 3']")
    drag = ActionChains(page.driver, duration=50).click_and_hold(row)
    for _ in range(4):
        drag.move_by_offset(-row.size["width"] // 12, 0)
    drag.release().perform()
    assert (await bob.next("scored"))["misses"] == [0]


async def test_an_organiser_runs_a_tournament_and_plays_in_it(page, bob):
    page.press("Run a tournament")
    give_name(page)
    page.fill("Title", "The cup")
    page.press("Create tournament")
    await bob.ok("enter", tournament=page.parameter("tournament"))
    page.press("Enter")
    page.sees("2 entrants")
    page.press("Start the tournament")
    for _ in range(2):
        room = (await bob.next("snapshot", id=None))["room"]
        page.until(lambda room=room: page.parameter("room") == room, "call to the game")
        page.find("[role=grid]")
        await bob.ok("resign", room=room)
    page.sees("You came 1st of 2, with 2 points.")


async def test_a_student_hands_in_to_a_league(page, bob, tmp_path):
    code = await leagues.playing(bob, [bob], title="Autumn")
    (entry := tmp_path / "bot.py").write_text("print(1)\n" * 20_000)
    page.fill("Code or link", code.upper() + Keys.ENTER)
    page.sees("Autumn")
    page.pick_file(entry)
    name = give_name(page)
    page.sees("Version 1 is handed in")
    await leagues.build(bob, code)
    await leagues.play(bob, code, [name, bob.name])
    page.press("Your versions and games")
    page.click("a[href*='game=1']")
    page.sees("3 of 3")
    assert board(page)[0] == ["010", "100"]
