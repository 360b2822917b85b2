"""Textual's pilot plays against a real server."""

from ketting import protocol as wire
from ketting_client.terminal.session.room_plans import Competing, Hosting, Joining, Watching
from tests.client.cli.people import eventually, open_room, play_turns
from tests.client.terminal.tui.driving import in_room


async def test_a_game_with_keys_and_mouse_then_its_replay_and_a_rematch(person):
    ann, bob = await person("Ann"), await person("Bob")
    async with in_room(ann, Hosting("chain", {"seats": 2, "width": 3, "height": 2})) as app:
        (room,) = ann.rooms
        await app.sees(f"/?room={room}", "only works on this machine")
        await bob.request(wire.Join(room))
        await app.sees("Press s to start")
        await app.press("s")
        await app.sees("Your turn")
        await app.press("p")
        await app.sees("Passing in round one loses")
        await app.press("enter")
        await app.press("right", "right", "right", "down", "enter")
        await play_turns(bob, room, (2, 2))
        await app.sees("Bob plays 2 2", "Your turn")
        await app.click((2, 2))
        await app.sees("Cell 2 2 belongs to Bob")
        await app.click((3, 2))
        await app.sees("Game over. Ann wins.")
        final = bob.rooms[room].state
        await eventually(lambda: app.board.frame[:2] == (final.owners, final.points))
        moves = [each for each in await bob.history(room) if isinstance(each, wire.Moved)]
        assert [(move.x, move.y) for move in moves] == [(3, 2), (2, 2), (3, 2)]

        await app.press("v")
        await app.sees("Before turn 1 of 3")
        await app.press("right", "right")
        await app.sees("Bob plays 2 2")
        assert app.board.frame.owners == ["000", "021"]
        await app.press("escape", "a")
        await bob.request(wire.Rematch(room))
        await app.sees("1 Bob to move")


async def test_other_players_text_stays_text_and_can_be_muted(person):
    ann, eve = await person("Ann"), await person("[b]E[/b][/]")
    room = await open_room(eve)
    async with in_room(ann, Joining(room)) as app:
        await eve.request(wire.Say(room, "[@click=app.quit]x"))
        await app.sees("1 [b]E[/b][/] to move", "[@click=app.quit]x")
        await app.press("enter")
        await app.sees("It is [b]E[/b][/]'s turn")
        await app.press("m")
        await app.sees("Mute [b]E[/b][/]")
        await app.press("down", "enter")
        await eve.request(wire.Say(room, "unheard"))
        await app.press("c", *"quip", "enter")
        await app.sees("<Ann> quip")
        assert "unheard" not in app.text


async def test_the_largest_board_scrolls_with_the_cursor(person):
    ann, bob = await person("Ann"), await person("Bob")
    room = await open_room(ann, width=32, height=32)
    await bob.request(wire.Join(room))
    async with in_room(ann, Joining(room)) as app:
        await app.sees("Your turn")
        assert " 32 " not in app.text
        app.board.action_step(31, 31)
        await app.sees("31  32", "\n32 ")
        await app.click((31, 30))
        await app.sees("Ann plays 31 30", "1●")


async def test_nine_seats_fit_and_differ_without_colour(person, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    players = [await person(f"Player {letter}") for letter in "ABCDEFGHI"]
    room = await open_room(players[0], seats=9, map="ring")
    for player in players[1:]:
        await player.request(wire.Join(room))
    async with in_room(await person(None), Watching(room)) as app:
        for x, player in enumerate(players, 1):
            await play_turns(player, room, (x, 3))
        await app.sees("1    2    3    4    5    6    7    8   ‹9›", "9 Player I", "10 ░")
        assert app.board.max_scroll_x == app.board.max_scroll_y == 0
        lines = app.board.render_lines(app.board.size.region)
        styles = {segment.style for line in lines for segment in line}
        colours = {colour for style in styles for colour in (style.color, style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)


async def test_a_restart_is_a_visible_pause(server, person):
    ann, bob = await person("Ann"), await person("Bob")
    room = await open_room(bob)
    async with in_room(ann, Joining(room)) as app:
        await app.sees("Bob to move")
        server.kill()
        await app.sees("Reconnecting… Nothing is lost")
        server.start()
        await play_turns(bob, room, (5, 5))
        await app.sees("Your turn")
        await eventually(lambda: app.board.frame.owners[4][4] == "1")


async def test_whoever_comes_back_sees_the_last_move_and_is_called_to_their_turn(
    person, monkeypatch
):
    monkeypatch.setattr("ketting_client.terminal.tui.room._BELL_SECONDS", 0)
    ann, bob, eve = [await person(name) for name in ("Ann", "Bob", "Eve")]
    room = await open_room(eve, seats=3)
    for player in (bob, ann):
        await player.request(wire.Join(room))
    await play_turns(eve, room, (4, 7))
    await eve.request(wire.Unwatch(room))
    async with in_room(await person("Ann"), Joining(room)) as app:
        rings = []
        monkeypatch.setattr(app.app, "bell", lambda: rings.append(True))
        await app.sees("‹1›", "away     1   1", "3 Ann")
        assert app.board.frame.last == (4, 7)
        assert not rings
        await play_turns(bob, room, (1, 1))
        await app.sees("Your turn")
        assert rings == [True]


async def test_an_organiser_who_has_entered_starts_the_tournament(person):
    ann, bob = await person("Ann"), await person("Bob")
    request = wire.CreateTournament("chain", "[b]Cup", rounds=1)
    code = (await ann.request(request)).tournament
    await bob.request(wire.Enter(code))
    async with in_room(ann, Competing(code)) as app:
        await app.sees("[b]Cup (chain reaction): 2 entrants")
        await app.press("s")
        await app.sees("Resign")
        await bob.request(wire.Resign(await eventually(lambda: next(iter(bob.rooms), None))))
        await app.sees("final standings", "Ann wins")


async def test_in_a_matched_game_nobody_is_offered_to_mute_the_other_for_all(server, person):
    ann, bob = await person("Ann"), await person("Bob")
    for player in ann, bob:
        await player.request(wire.Queue("chain"))
    (room,) = await eventually(lambda: list(ann.rooms.values()))
    async with in_room(await person(room.host), Joining(room.room)) as app:
        await app.sees("Resign")
        await app.press("m")
        await app.sees("Mute everybody")
        assert "whole room" not in app.text
