"""A lesson with more names than fit on a screen."""

import asyncio
import csv
import json

import pytest
from playwright.async_api import expect

from tests.server.web.screen import PHONE, downloaded, in_browser, press, sees
from tests.support import groups
from tests.support.hall import NEARLY_EVEN, RIGHT, WORSE, open_hall
from tests.support.puzzles import VALUES
from tests.support.wire import unique

pytestmark = in_browser

SIZE = 70


async def test_a_hall_shows_counts_and_leaders_and_a_pupil_asks_little(shared_server, peer, visit):
    names = [unique("Pupil") for _ in range(SIZE)]
    host = await peer(shared_server, unique("Teacher"))
    ann, *others = await asyncio.gather(*(peer(shared_server, name) for name in names))
    room = await open_hall(host, [ann], seats=500)
    wall = await visit(f"{shared_server.url}/?projector={room}", host.name)
    desk = await visit(f"{shared_server.url}/?room={room}", host.name)
    phone = await visit(f"{shared_server.url}/?room={room}", ann.name, **PHONE)
    asked = []
    phone.on("websocket", lambda socket: socket.on("framesent", lambda frame: asked.append(frame)))
    await phone.reload()
    await sees(phone, "You are in")
    for pupil in others:
        await pupil.ok("join", room=room)
    await expect(wall.locator(".counts b").first).to_have_text(str(SIZE))
    await expect(wall.locator(".roll li").first).to_contain_text(names[-1])
    await expect(desk.locator(".lineup li:not(.vacant)")).to_have_count(SIZE)
    for page in (wall, desk):
        await expect(page.locator("main")).to_contain_text("2 rounds of 2 min")
        await expect(page.locator("main")).not_to_contain_text("Easy")

    asked.clear()
    await host.ok("start", room=room)
    for pupil in others[:40]:
        await pupil.ok("answer", room=room, round=1, answer=RIGHT)
    await others[0].ok("say", room=room, text="easy one")
    await sees(phone, "easy one")
    await sees(wall, f"40 of {SIZE} done")
    await wall.reload()
    await sees(wall, f"40 of {SIZE} done")
    await host.ok("end_round", room=room, round=1)
    await expect(wall.locator(".roll li")).to_have_count(10)
    await expect(wall.locator(".roll li").first).to_contain_text(others[0].name)
    await sees(phone, "No answer, 0 points")
    await expect(phone.locator(".outcome")).to_be_in_viewport()
    await expect(phone.locator(".seats tbody tr")).to_have_count(11)
    await expect(desk.locator(".report tbody tr")).to_have_count(SIZE)
    assert not [it for it in asked if '"watch"' in it or '"history"' in it or '"get_chat"' in it]
    sheet = (await downloaded(desk, "Export CSV")).decode("utf-8-sig").splitlines()
    points = {row["name"]: int(row["points"]) for row in csv.DictReader(sheet)}
    assert [points[name] for name in names] == [0, *range(SIZE, SIZE - 40, -1), *[0] * (SIZE - 41)]

    await host.ok("kick", room=room, name=others[0].name)
    await expect(phone.get_by_text("easy one")).to_have_count(0)
    await expect(desk.locator(".report tbody tr")).to_have_count(SIZE - 1)
    await others[2].socket.close()
    await expect(desk.locator(".seats .tag.offline")).to_have_count(1)
    await phone.reload()
    await sees(phone, "No answer, 0 points")
    await expect(phone.locator(".seats")).to_contain_text(others[2].name)
    await expect(phone.locator(".tag.offline")).to_have_count(0)  # it would never be taken off
    badge = desk.locator(".seats .badge").first
    await badge.evaluate("it => { it.textContent = 500 }")
    assert await badge.evaluate("it => it.scrollWidth <= it.clientWidth")

    for pupil in others[1 : SIZE - 64]:
        await host.ok("kick", room=room, name=pupil.name)
    await expect(wall.locator(".roll li")).to_have_count(64)
    await host.ok("readmit", room=room, name=others[1].name)
    await expect(wall.locator(".roll li")).to_have_count(10)
    await expect(wall.locator(".counts b").first).to_have_text("65")


async def test_an_untouched_table_beats_one_that_was_made_worse(shared_server, peer, visit):
    host, ann, bob = [await peer(shared_server, unique(it)) for it in ("Teacher", "Ann", "Bob")]
    room = await open_hall(host, [ann, bob], puzzles=[NEARLY_EVEN] * 2)
    phone = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await host.ok("start", room=room)
    await sees(phone, "No need to submit")
    await bob.ok("answer", room=room, round=1, answer=WORSE)
    await sees(phone, "Your best so far")
    await host.ok("end_round", room=room, round=1)
    assert (await host.next("scored"))["points"] == [1, 0]


async def test_a_pupil_who_leaves_is_not_called_back(shared_server, peer, visit):
    host, ann, bob = [await peer(shared_server, unique(it)) for it in ("Teacher", "Ann", "Bob")]
    room = await open_hall(host, [ann], group=await groups.opened(host, [ann, bob]))
    phone = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await sees(phone, "You are in")
    await bob.ok("join", room=room)
    await press(phone, "Leave")
    await host.next("left", name=ann.name)
    await sees(phone, "6B")
    await expect(phone).to_have_url(f"{shared_server.url}/")
    assert [it["name"] for it in (await host.ok("watch", room=room))["players"]] == [bob.name]


class Holdup:
    """Keeps back a page's first request or reply of one type, until a line has overtaken it."""

    def __init__(self, type_):
        self._type, self._held, self._noticed = type_, asyncio.Future(), asyncio.Event()

    async def open(self, page, address):
        await page.route_web_socket("**/ws", self._relay)
        await page.goto(address)
        await self._held

    async def release(self):
        await self._noticed.wait()
        target, message = self._held.result()
        target.send(message)

    def _relay(self, socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda message: self._pass_on(upstream, message))
        upstream.on_message(lambda message: self._pass_on(socket, message))

    def _pass_on(self, target, message):
        type_ = json.loads(message)["type"]
        if type_ == self._type and not self._held.done():
            self._held.set_result((target, message))
            return
        target.send(message)
        if type_ == "said_after":
            self._noticed.set()


@pytest.mark.parametrize("held", ["history", "events"])
async def test_a_line_that_is_said_while_the_page_loads_is_shown_once(
    held, shared_server, peer, visit
):
    names = ("Teacher", "Ann", "Bob", "Cas")
    host, ann, bob, cas = [await peer(shared_server, unique(it)) for it in names]
    room = await open_hall(host, [ann, bob])
    await bob.ok("say", room=room, text="hello")
    phone, holdup = await visit(shared_server.url, ann.name), Holdup(held)
    await holdup.open(phone, f"{shared_server.url}/?room={room}")
    await cas.ok("join", room=room)
    await bob.ok("say", room=room, text="hello")
    await holdup.release()
    lines = phone.get_by_role("log").locator("p > bdi")
    await expect(lines).to_have_text(["hello", "hello"])
    await host.ok("say", room=room, text="quiet")
    await expect(lines).to_have_text(["hello", "hello", "quiet"])


@pytest.mark.parametrize("held", ["get_chat", "chat"])
async def test_so_is_a_line_after_the_end(held, shared_server, peer, visit):
    host, ann, bob = [await peer(shared_server, unique(it)) for it in ("Teacher", "Ann", "Bob")]
    room = await open_hall(host, [ann, bob])
    await host.ok("stop", room=room)
    await bob.ok("say", room=room, text="over?")
    phone, holdup = await visit(shared_server.url, ann.name), Holdup(held)
    await holdup.open(phone, f"{shared_server.url}/?room={room}")
    await bob.ok("say", room=room, text="bye")
    await holdup.release()
    await expect(phone.get_by_role("log").locator("p > bdi")).to_have_text(["over?", "bye"])


async def test_an_onlookers_projector_keeps_count(shared_server, peer, visit):
    host, ann, bob = [await peer(shared_server, unique(it)) for it in ("Teacher", "Ann", "Bob")]
    room = await open_hall(host, [ann, bob])
    await host.ok("start", room=room)
    wall = await visit(f"{shared_server.url}/?projector={room}")
    await sees(wall, "0 of 2 done")
    await ann.ok("answer", room=room, round=1, answer=RIGHT)
    await sees(wall, "1 of 2 done")


async def test_a_second_tab_catches_up_on_the_attempts_when_it_is_used(shared_server, peer, visit):
    host, ann, bob = [await peer(shared_server, unique(it)) for it in ("Teacher", "Ann", "Bob")]
    room = await open_hall(host, [ann, bob], game="words", puzzles=[VALUES.puzzle] * 2)
    await host.ok("start", room=room)
    tab = await visit(f"{shared_server.url}/?room={room}", ann.name)
    await sees(tab, "3 attempts left.")

    await ann.ok("answer", room=room, round=1, answer=VALUES.wrong[0])
    await tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await sees(tab, "Not quite: 2 wrong. 2 attempts left.")
    await ann.ok("answer", room=room, round=1, answer=VALUES.right)
    await tab.evaluate("dispatchEvent(new Event('focus'))")
    await sees(tab, "Solved!")
    await host.ok("end_round", room=room, round=1)
    assert (await host.ok("results", room=room))["rows"][0]["attempts"] == 2
