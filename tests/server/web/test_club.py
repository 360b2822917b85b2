"""Challenges, slow games, blocks and reports, as a club's members meet them."""

import json
import re
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from playwright.async_api import expect

from ketting_server.store.opening import locate
from ketting_server.store.restore import restore
from tests.server.handlers.test_fair_ratings import rated_game
from tests.server.web.peer import ADMIN_TOKEN
from tests.server.web.screen import (
    PHONE,
    button,
    confirm,
    fits,
    heading,
    in_browser,
    own_turn,
    place,
    player_row,
    press,
    room_of,
    say,
    sees,
)
from tests.support.wire import seated, unique

pytestmark = in_browser

HOUR, DAY = 3_600_000, 86_400_000
SMALL = PHONE | {"viewport": {"width": 320, "height": 568}}


def link(page, name):
    return page.get_by_role("link", name=name)


def your_games(page):
    return page.locator("section", has=heading(page, "Your games")).get_by_role("link")


async def test_a_challenge_from_the_lobby_to_its_game(server, visit, peer):
    bob, cas = await peer(server, "Bob"), await peer(server, "Cas")
    await bob.ok("set_available", on=True)
    ann = await visit(server.url, "Ann", **SMALL)
    await press(ann, "Challenge Bob")
    await ann.get_by_label("A rival’s name").fill("Nobody")
    await ann.get_by_label("Ring").check()
    await ann.get_by_label("Time per move").select_option("Other…")
    for typed, is_valid in [("15d", False), ("90", False), ("1.000s", False), ("90s", True)]:
        await ann.get_by_label("Another time").fill(typed)
        assert await ann.locator("dialog form:valid").count() == is_valid
    await ann.get_by_label("Count for the ratings").check()
    await press(ann, "Send the challenge")
    await expect(ann.get_by_role("dialog").get_by_role("alert")).to_contain_text("Nobody")
    await press(ann, "Remove Nobody")
    await ann.get_by_label("A rival’s name").fill("cas")
    await press(ann, "Send the challenge")
    room = await room_of(ann)
    await expect(heading(ann, re.compile("Waiting for (Bob and Cas|Cas and Bob)"))).to_be_visible()
    await expect(ann.get_by_label("Invitation link")).to_have_count(0)
    await link(ann, "Leaderboard").click()

    await bob.ok("join", room=room)
    phone = await visit(server.url, "Cas", locale="nl", **SMALL)
    await link(phone, "Ann daagt je uit").click()
    await sees(phone, "Ring · 10×10 · 90 s per zet · voor rating")
    await sees(phone, re.compile("nog (7 d 0|6 d 23) u"))
    assert await fits(phone)
    assert (await cas.ok("list", mine=True))["rooms"][0]["invited"] == ["Cas"]
    await press(phone, "Aannemen")
    assert await room_of(ann) == room
    await expect(ann.get_by_role("grid")).to_be_visible()

    other = (await bob.ok("challenge", names=["Ann"], game="sums"))["room"]
    await expect(ann.locator("#toast")).to_have_text("Bob challenges you.")
    assert room in ann.url and not await link(ann, "Look").is_visible()
    for each in (bob, cas):
        await each.ok("resign", room=room)
    await link(ann, "Look").click()
    await press(ann, "Decline")
    assert (await bob.next("ended", room=other))["reason"] == "declined"
    await sees(ann, "not rated: somebody never moved")


async def test_slow_games_wait_in_their_order_and_lead_on(start_server, visit, peer):
    server = start_server()
    ann, bob = await peer(server, "Ann"), await peer(server, "Bob")
    soon, later = [await seated([ann, bob], move_ms=ms) for ms in (5 * HOUR, 3 * DAY)]
    *_, theirs = [await seated([bob, ann], move_ms=DAY) for _ in range(50)]
    page, sent = await visit(f"{server.url}/?leaderboard=chain", "Ann", **SMALL), []
    page.on("websocket", lambda it: it.on("framesent", lambda text: sent.append(json.loads(text))))
    await page.clock.install(time=10**9)
    await page.goto(server.url)
    await expect(your_games(page).nth(0)).to_contain_text(re.compile(r"Your move [45] h \d+ min"))
    await expect(your_games(page).nth(1)).to_contain_text(re.compile("(3 d 0|2 d 23) h left"))
    await expect(your_games(page).nth(2)).to_contain_text("Their move")
    await bob.ok("move", room=theirs, turn=1, x=1, y=1)
    await expect(your_games(page).nth(1)).to_have_attribute("href", f"?room={theirs}")
    assert await fits(page)
    assert not [frame for frame in sent if "room" in frame]

    await your_games(page).first.click()
    await expect(player_row(page, "Bob")).not_to_contain_text("offline")
    await place(page, 2, 2)
    assert soon in page.url
    await page.wait_for_url(f"**/?room={theirs}")
    await place(page, 2, 2)
    await press(page, "Stay here")
    await link(page, "Next game").click()
    await page.wait_for_url(f"**/?room={later}")
    await own_turn(page)
    await page.clock.fast_forward(11 * HOUR // 2)
    await expect(page.get_by_role("timer")).to_have_text("2 d 18 h")

    await page.locator(".brand").click()
    wish = {"names": ["Bob"], "game": "chain", "settings": {"move_ms": 14 * DAY}}
    room = (await ann.ok("challenge", **wish))["room"]
    await expect(link(page, "Challenge to Bob")).to_contain_text("14 days a move")
    await bob.ok("join", room=room)
    await expect(link(page, "Challenge to Bob")).to_have_count(0)

    await page.get_by_role("button", name="Run a tournament").click()
    await page.get_by_label("Time per move").select_option("2 days")
    await expect(page.get_by_label("Time to show up")).to_be_hidden()
    await press(page, "Create tournament")
    cup = (await page.get_by_label("For people").input_value()).partition("=")[2]
    for each in (ann, bob):
        await each.ok("enter", tournament=cup)
    await sees(page, "your games will wait under Your games")
    await page.locator(".brand").click()
    await ann.ok("start_tournament", tournament=cup)
    await expect(your_games(page).filter(has_text="2 days a move").first).to_contain_text(" left")
    await expect(page.locator("#summons")).to_be_empty()
    assert "room=" not in page.url


async def test_being_available_blocking_and_reporting(start_server, visit, peer):
    server = start_server("--admin-token", ADMIN_TOKEN)
    page = await visit(server.url, "Ann", **SMALL)
    await expect(page.get_by_label("Show me on this list")).not_to_be_checked()
    await page.get_by_label("Show me on this list").check()
    server.restart()
    players = ann, rude = await peer(server, "Ann"), await peer(server, "Rude")
    visitor = await visit(server.url, locale="fr", **SMALL)
    await expect(button(visitor, "Défier Ann")).to_be_visible()
    assert await fits(visitor)
    await page.get_by_label("Show me on this list").uncheck()
    await expect(button(visitor, "Défier Ann")).to_have_count(0)

    room = await seated(players)
    await rude.ok("say", room=room, text="You are bad at this")
    await page.goto(f"{server.url}/?room={room}")
    await press(page.get_by_role("log"), "Rude")
    await press(page, "Report")
    await page.get_by_label("What happened?").fill("Insults")
    await page.get_by_label("Block them too").check()
    await confirm(page, "Send the report")
    await expect(button(page, "Unblock")).to_be_visible()
    await expect(page.locator("[role=log]")).to_be_empty()
    await ann.ok("operate", token=ADMIN_TOKEN)
    [report] = (await ann.ok("list_reports"))["reports"]
    assert (report["name"], report["room"], report["text"]) == ("Rude", room, "Insults")

    await page.goto(f"{server.url}/?player=rude")
    await expect(button(page, "Unblock")).to_be_visible()
    await press(page, "Ann")
    await press(page, "Blocked players")
    await press(page, "Unblock Rude")
    await sees(page, "You have blocked nobody.")
    assert (await ann.ok("list_blocks"))["names"] == []


async def test_a_pause_from_the_queue_is_explained(start_server, visit, peer):
    server = start_server(rate_limits=True)
    players = ann, _ = await peer(server, "Ann"), await peer(server, "Bob")
    for _ in range(3):
        for each in players:
            await each.ok("queue", game="chain")
        await ann.ok("resign", room=(await ann.next("snapshot", id=None))["room"])
    page = await visit(server.url, "Ann")
    await page.get_by_role("button", name="Find an opponent").click()
    await press(page, "Find a game")
    await expect(page.get_by_role("dialog")).to_contain_text("first move; queue again in 5 min")


async def test_a_challenge_from_the_leaderboard_and_from_a_class(shared_server, visit, peer):
    players = ann, bob = [await peer(shared_server, unique(name)) for name in ("Ann", "Bob")]
    room, seats = await rated_game(players, "sums")
    for each in seats:
        await each.ok("answer", room=room, round=1, answer=[[0, 1]])
    for each in seats:
        await each.ok("resign", room=room)
    page = await visit(f"{shared_server.url}/?leaderboard=sums", ann.name, **SMALL)
    await press(page, f"Challenge {bob.name}")
    await press(page, "Send the challenge")
    first = await bob.next("challenged", rated=False)
    assert first["game"] == "sums"
    await press(page, "Withdraw")
    await sees(page, "The challenge was withdrawn.")
    assert (await bob.ok("watch", room=first["room"]))["result"]["reason"] == "withdrawn"
    second = (await ann.ok("challenge", names=[bob.name], game="words"))["room"]
    await expect(your_games(page)).to_contain_text(f"Challenge to {bob.name}")
    await bob.ok("decline", room=second)
    await expect(link(page, "Declined")).to_contain_text(f"Challenge to {bob.name}")

    teacher = await peer(shared_server, unique("Teacher"))
    group = await teacher.ok("create_group", title="Club", roster=["Ann Roos", "Bob Peeters"])
    for each, member in zip(players, group["members"], strict=True):
        await each.ok("join_group", invitation=member["invitation"])
    await page.goto(f"{shared_server.url}/?group={group['group']}")
    await press(page, "Challenge somebody")
    await page.get_by_label("Pick a rival").select_option("Bob Peeters")
    await press(page, "Send the challenge")
    assert (await bob.next("challenged", game="chain"))["settings"]["move_ms"] == DAY


async def test_an_open_game_goes_on_from_a_restored_backup(server, visit, peer, tmp_path):
    room = await seated([await peer(server, "Ann"), await peer(server, "Bob")], move_ms=DAY)
    server.kill()
    with closing(locate(str(backup := tmp_path / "backup.db"))) as db:
        restore(Path(server.db), db, lambda _: (), datetime.now(UTC))
    server.start()
    page = await visit(f"{server.url}/?room={room}", "Ann")
    await place(page, 1, 1)
    await expect(heading(page, "Bob’s turn")).to_be_visible()
    await say(page, "lost with the move")
    await sees(page, "lost with the move")

    server.kill()
    server.db = backup
    server.start()
    await expect(page.get_by_text("lost with the move")).to_have_count(0)
    await place(page, 2, 2)
    await expect(heading(page, "Bob’s turn")).to_be_visible()
    bob = await peer(server, "Bob")
    assert (await bob.ok("watch", room=room))["state"]["owners"][1][1] == "1"


async def test_a_challenge_names_its_players_and_once_closed_promises_nothing(server, visit, peer):
    ann, bob, _ = [await peer(server, name) for name in ("Ann", "Bob", "Cas")]
    room = (await ann.ok("challenge", names=["Bob", "Cas"], game="chain", rated=True))["room"]
    page = await visit(server.url, "Cas")
    await expect(your_games(page)).to_contain_text(re.compile("rated · .*Ann.*Bob.*Cas"))
    await your_games(page).click()
    await expect(page.get_by_text("not accepted yet")).to_have_count(2)
    await bob.ok("decline", room=room)
    await sees(page, "This challenge is closed")
    await expect(page.get_by_text("not accepted yet")).to_have_count(0)
    await page.reload()
    await expect(page.locator(".terms")).to_contain_text("a move")
    await expect(page.locator(".terms")).not_to_contain_text("rated")


async def test_your_games_says_where_you_are_out(server, visit, peer):
    players = [await peer(server, name) for name in ("Ann", "Bob", "Cas")]
    await players[2].ok("resign", room=await seated(players, move_ms=DAY))
    await expect(your_games(await visit(server.url, "Cas"))).to_contain_text("You are out")
    await expect(your_games(await visit(server.url, "Bob"))).to_contain_text("Their move")


async def test_a_slow_rematch_comes_and_goes_in_your_games(server, visit, peer):
    ann, bob = await peer(server, "Ann"), await peer(server, "Bob")
    room = (await ann.ok("create", game="chain", private=True, settings={"move_ms": DAY}))["room"]
    await bob.ok("join", room=room)
    await ann.ok("resign", room=room)
    page = await visit(server.url, "Bob", **SMALL)
    await expect(heading(page, "Your finished games")).to_be_visible()
    withdrawn = (await ann.ok("rematch", room=room))["room"]
    await expect(your_games(page)).to_contain_text("Ann would like a rematch")
    await ann.ok("leave", room=withdrawn)
    await expect(your_games(page)).to_have_count(0)
    rematch = (await ann.ok("rematch", room=room))["room"]
    await link(page, "Ann would like a rematch").click()
    await press(page, "Take a seat")
    await ann.next("started", room=rematch)
