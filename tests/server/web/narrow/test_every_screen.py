"""Every screen and dialog, 320 pixels wide, in Dutch and in French."""

import re

import pytest

from tests.server.web.narrow import scenes
from tests.server.web.narrow.walk import WIDTH, Walk
from tests.server.web.peer import ADMIN_TOKEN
from tests.server.web.screen import PHONE, in_browser
from tests.server.web.test_catalogues import SCRIPTS, each_language

pytestmark = in_browser

NARROW = PHONE | {"viewport": {"width": WIDTH, "height": 568}}
# Safari has no pushes until the page is installed.
IPHONE = "navigator.standalone = false; delete window.PushManager;"
OPERATORS_VIEWS = ("players", "rooms", "tournaments", "server", "reports")
DIALOGS = set(re.findall(r'openDialog\(\s*t\("([^"]+)"\)', "".join(SCRIPTS.values())))


@each_language
@pytest.mark.timeout(600)
async def test_nothing_is_cut_off_or_in_english(language, start_server, visit, peer):
    server = start_server("--admin-token", ADMIN_TOKEN, house_bots=True)
    people = [await peer(server, name) for name in scenes.NAMES]
    addresses = await scenes.everything(people)
    walk = Walk(language)

    async def arrive(address, name=None, script=""):
        page = await visit(address, name, locale=f"{language}-BE", **NARROW)
        await page.add_init_script(script)
        await walk.start(page)
        return page

    member = await arrive(server.url, people[0].name, IPHONE)
    await walk.through(addresses)
    await member.evaluate("location.hash = 'slip=aaaaaaaaaa'")
    await member.get_by_role("dialog").wait_for()
    await walk.explore("somebody's slip", [])
    await member.close()

    await arrive(server.url)
    await walk.explore("a stranger's lobby", [])
    await walk.through({"a stranger's invitation": addresses["an invitation"]})

    link = await people[0].ok("make_projector_link", room=addresses["a lesson"].partition("=")[2])
    await arrive(f"{server.url}/projector.html#{link['link']}")
    await walk.look("a linked projector")

    await arrive(start_server("--password", "sesame").url)
    await walk.look("the password")

    operator = await arrive(f"{server.url}/operator.html")
    await walk.look("the admin token")
    await operator.locator("[type=password]").fill(ADMIN_TOKEN)
    await operator.keyboard.press("Enter")
    await operator.locator("main nav").wait_for()
    await walk.through({f"the operator's {view}": f"#{view}" for view in OPERATORS_VIEWS})

    assert not walk.faults, "\n".join(f"{at}: {fault}" for fault, at in walk.faults.items())
    missed = {title for title in DIALOGS if walk.texts[title] not in walk.dialogs}
    assert not missed, "no scene leads to these dialogs"
