"""The commands that the page offers, pasted into a shell of a computer that knows no name."""

import asyncio
import os
import re
import subprocess

import pytest
from playwright.async_api import expect

from tests.server.web.proxy import proxied
from tests.server.web.screen import copied, in_browser, press, sees
from tests.support import leagues
from tests.support.entries import FIRST_LEGAL, working_sandbox
from tests.support.needs import BIN
from tests.support.servers import clean_environment

pytestmark = in_browser

NAME = "-Zoë's \"$a` %CD%!\\ “&"
#: What sh, PowerShell and cmd all read as the same words.
PORTABLE = re.compile(r'ketting( [\w.-]+| "[\w:./?=~\[\]-]+")+', re.ASCII)


@pytest.fixture
def server(start_server):
    # A public address that is wrong must not get anybody's secret.
    return start_server("--password", "sésame $1", "--public-url", "http://127.0.0.1:1")


@pytest.fixture
def address(server, tmp_path):
    with proxied(server, tmp_path, "127.0.0.1") as found:
        yield found


@pytest.fixture
def paste(tmp_path_factory):
    """Start a command in an empty home, in which there is only a bot.py."""
    started = []

    def start(command):
        assert PORTABLE.fullmatch(command)
        home = tmp_path_factory.mktemp("home")
        (home / "bot.py").write_text(FIRST_LEGAL)
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        settings = clean_environment(KETTING_HOME=str(home / "ketting"), PATH=path)
        shell = ["sh", "-c", f"exec {command}"]
        started.append(subprocess.Popen(shell, cwd=home, env=settings, stdin=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.wait()


async def status_of(process):
    return await asyncio.to_thread(process.wait, 90)


async def test_a_league_and_a_tournament_from_pasted_commands(server, address, paste, visit, peer):
    working_sandbox()
    teacher = await peer(server, NAME, password="sésame $1")
    code = await leagues.opened(teacher, title="$(x) %y%", boards=[["...", "..."]])
    page = await visit(f"{address}?league={code}", NAME)
    await page.get_by_text("From a terminal").click()
    work, submit = await copied(page, "Run a worker"), await copied(page, "Command")
    await press(page, "Export")
    await page.get_by_text("With a report").click()
    await page.get_by_text("From a terminal", exact=True).evaluate("it => it.click()")
    export = await copied(page, "Command")
    shown = await page.evaluate("[...document.querySelectorAll('input')].map((it) => it.value)")
    for secret in (teacher.token, work.split()[-1]):
        assert secret not in f"{shown} {await page.content()}"
    paste(work)
    assert await status_of(paste(submit)) == 0
    assert (await leagues.rows(teacher, code))[NAME]["status"] == "playing"
    assert await status_of(paste(export)) == 0

    # A bot takes a name of its own where the browser has the password, and else the browser's.
    cup = (await teacher.ok("create_tournament", game="chain"))["tournament"]
    await page.goto(f"{address}?tournament={cup}")
    paste(await copied(page, "Let a bot play under your name"))
    guest = await visit(page.url)
    await guest.get_by_label("Server password").fill("sésame $1")
    await guest.keyboard.press("Enter")
    paste(await copied(guest, "For bots"))
    await sees(guest, "2 entrants")
    for name in (NAME, "max bot"):
        await expect(guest.locator(".entrants")).to_contain_text(name)
