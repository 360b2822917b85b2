import asyncio
from contextvars import copy_context

from ketting import protocol as wire
from ketting_client.terminal.tui.lobby import LobbyScreen
from tests.client.cli.people import eventually, open_room, play_turns
from tests.client.terminal.tui.driving import driving


async def test_the_dialog_opens_a_room_that_the_lobby_leads_back_to(server, person):
    ann = await person("Ann")
    async with driving(LobbyScreen(ann)) as app:
        await app.sees("No rooms yet")
        await app.press("enter")
        await app.sees("Open a room for friends")
        form = app.app.screen
        form.query_one("#seats").value = "3"
        await app.press("up", "enter", "down", "enter", "down")  # not listed
        form.query_one("#size").value = "2x2"
        await app.press("enter")
        await app.sees("3 seats need 5 open cells")
        form.query_one("#map").value = "maze"
        form.query_one("#seats").focus()
        await app.press("enter")
        await app.sees("maze 11×9", "private", "1 of 3 seated", "3 free")
        (room,) = ann.rooms

        await app.press("escape", "down", "enter")
        await app.sees("private  chain", "You have a seat")
        await app.press("enter")
        await app.sees("1 of 3 seated")
        await app.press("escape", "enter")
        await app.sees("No rooms yet")
        assert (await ann.request(wire.Watch(room))).seat == 0


async def test_a_match_is_found_and_ends_up_on_the_leaderboard(server, person):
    ann, bob = await person("Ann"), await person("[i]Bob")
    async with driving(LobbyScreen(ann)) as app:
        await app.press("f")
        await app.sees("Find a rated match")
        await app.press("enter")
        await app.sees("Waiting for one more player", "add a point")
        await bob.request(wire.Queue("chain"))
        await app.sees("rated", "Resign")
        (room,) = ann.rooms
        await eventually(lambda: room in bob.rooms)
        await asyncio.gather(play_turns(ann, room, (1, 1)), play_turns(bob, room, (3, 3)))
        await app.press("r", "down", "enter")
        await app.sees("[i]Bob wins")
        await app.press("escape")
        await app.sees("No rooms yet")
        await app.press("l")
        await app.sees("Leaderboard", "[i]Bob")
        await app.press("enter")
        await app.sees("Recent games of [i]Bob", "1. [i]Bob, 2. Ann")
        await app.press("enter")
        await app.sees("Replay: ")
        await app.press("end")
        await app.sees("Ann resigns")


async def test_a_removed_player_is_back_in_the_lobby_and_a_puzzle_room_leaves_it(url, person):
    ann, bob = await person("Newcomer"), await person("W" * 24)
    sums = await open_room(bob, "sums", True, seats=2)
    chain = await open_room(bob, seats=3, map="bridges")
    async with driving(LobbyScreen(ann)) as app:
        await app.sees(chain, "WW…")
        await app.press("enter")
        await app.sees("2 of 3 seated")
        await app.press("question_mark")
        await bob.request(wire.Kick(chain, "Newcomer"))
        await app.sees("The host removed you", "New room")
        await app.press("j")
        await app.sees("link or id")
        app.app.screen.query_one("Input").value = f"{url}/?room={sums}"
        await app.press("enter")
        session = await eventually(lambda: app.app.return_value)
    assert session.plan.room == sums
    assert ann.rooms[sums].seat == 2


async def test_a_doubled_key_press_counts_once(person):
    ann = await person("Hasty")
    async with driving(LobbyScreen(ann)) as app:
        await app.sees("New room")
        for key, seen, depth in [
            ("n", "Open a room for friends", 3),
            ("enter", "1 of 2 seated", 3),
            ("question_mark", "How to play", 4),
        ]:
            app.stutter(key)
            await app.sees(seen)
            assert len(app.app.screen_stack) == depth
        assert len(ann.rooms) == 1


async def test_a_refresh_that_comes_due_while_the_app_closes_does_nothing(person):
    lobby = LobbyScreen(await person("Ann"))
    async with driving(lobby) as app:
        await app.sees("New room")
        as_a_worker = copy_context()
    assert not lobby.query("#status")
    await asyncio.create_task(lobby._list(), context=as_a_worker)
