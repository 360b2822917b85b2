import pytest

from ketting.durations import DAY_MS, HOUR_MS
from ketting.protocol import Rematch, Resign
from ketting.protocol.challenges import Challenge, SetAvailable
from ketting.protocol.moderation import Blocks, ListBlocks
from ketting_client import pages
from ketting_client.terminal.tui.lobby import LobbyScreen
from tests.client.cli.people import eventually, slow_game
from tests.client.terminal.tui.driving import driving

pytestmark = pytest.mark.bulk


async def test_an_available_player_is_challenged_with_a_typed_clock(server, person):
    ann, bob = await person("Ann"), await person("[i]Bob, jr")
    await bob.request(SetAvailable(on=True))
    async with driving(LobbyScreen(ann)) as app:
        await app.sees("No rooms yet", "Players", "Quit")
        await app.press("p")
        await app.sees("[i]Bob, jr", "you are not listed")
        await app.press("a")
        await app.sees("you are listed")
        assert "Ann" in [each.name for each in await pages.available(bob)]
        await app.press("enter")
        await app.sees("Report")
        await app.press("enter")
        await app.sees("Rated", "Send")
        clock = app.app.screen.query_one("#move_ms")
        clock.value = "3"
        await app.press("enter")
        await app.sees("'3' is no duration")
        clock.value = "3d"
        clock.focus()
        await app.press("enter")
        await app.sees("3 d a move", "Waiting for [i]Bob, jr to accept")
        await app.press("escape")
        await app.sees("Keep the challenge open")
        await app.press("enter")
        await app.sees("challenge", "You have a seat")
        await app.press("enter")
        await app.sees("to accept")
        await app.press("escape", "down", "enter")
        await app.sees("No rooms yet")


async def test_the_lobby_leads_through_your_moves_and_challenges(server, person):
    ann, bob = await person("Ann"), await person("Bob")
    rooms = [await slow_game(ann, bob, ms) for ms in (5 * HOUR_MS, 3 * DAY_MS)]
    asked = (await bob.request(Challenge(["Ann"], "chain", {"move_ms": 2 * DAY_MS}))).room
    async with driving(LobbyScreen(await person("Ann"))) as app:
        await app.sees("your move, ", "challenges you", "Waiting for you: 2 moves and 1 challenge")
        await app.press("enter")
        await app.sees("5 h a move", "Your turn")
        await app.press("enter")
        await app.sees("Your move in 1 more game: against Bob", "Press n.")
        await app.press("n")
        await app.sees("3 d a move", "Your turn")
        await app.press("enter")
        await app.sees("Bob to move")
        await app.press("escape")
        await app.sees("Waiting for you: 1 challenge")
        assert [bob.rooms[room].state.turn for room in rooms] == [2, 2]
        await app.press("enter")
        await app.sees("Accept", "Decline")
        await app.press("enter")
        await eventually(lambda: bob.rooms[asked].status == "playing")
        await app.sees("2 d a move", "Resign")
        await app.press("m")
        await app.sees("Block Bob", "Report Bob")
        await app.press("down", "down", "enter")
        await app.sees("Bob is blocked")
        assert (await ann.request(ListBlocks(), Blocks)).names == ["Bob"]


async def test_the_lobby_seats_you_in_a_slow_rematch(server, person, ketting):
    ann, bob = await person("Ann"), await person("Bob")
    await bob.request(Resign(room := await slow_game(ann, bob, DAY_MS)))
    rematch = (await bob.request(Rematch(room))).room
    assert "offers a rematch" in (await ketting("rooms", "--mine", "--name", "Ann")).out
    async with driving(LobbyScreen(await person("Ann"))) as app:
        await app.sees("offers a rematch", "Waiting for you: 1 rematch offer")
        await app.press("enter")
        await eventually(lambda: bob.rooms[rematch].status == "playing")
