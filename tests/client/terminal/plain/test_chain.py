"""Chain reaction through the real `ketting play` and `ketting watch`."""

import re
import signal
from pathlib import Path

from ketting import protocol as wire
from ketting import replay
from tests.client.cli.people import eventually, finished_game, open_room, play_turns


async def moves_in(connection, room):
    events = await connection.history(room)
    return [(each.seat, each.x, each.y) for each in events if isinstance(each, wire.Moved)]


async def test_two_scripts_play_a_whole_game_and_a_visitor_sees_it(url, terminal, person):
    ann = await terminal("play", "--name", "Ann", "--size", "3x2")
    link = (await ann.expect(r"Invitation: (\S+)"))[1]
    await ann.expect("only works on this machine")
    visitor = await terminal("watch", link, script=[])
    await visitor.expect("Seated: Ann")
    ann.type("start", "1 1", "1,1", "save won.json")
    bob = await terminal("play", link, "--name", "Bob", script=["(2, 1)", "3 2", "3 2"])
    for each in (ann, bob, visitor):
        await each.expect(r"Bob plays 2 1\.[\s\S]*Bob is out\.[\s\S]*Game over\. Ann wins\.")
        assert await each.status() == 0
    assert replay.read(Path("won.json").read_bytes()).steps == [(1, 1), (2, 1), (1, 1)]


async def test_a_slip_costs_no_turn_and_the_end_of_input_keeps_the_seat(terminal, person):
    bob = await person("Bob")
    room = await open_room(bob, board=["...", "..X"])
    slips = ["1 1", "3 2", "4 1", "0 1", "two two", "2", "pass"]
    ann = await terminal("play", room, "--name", "Ann", script=[*slips, "2 2"])
    await play_turns(bob, room, (1, 1))
    causes = ["belongs to Bob", "is a wall", *["off the board"] * 2, *["is no move"] * 2]
    for cause in [*causes, "round one loses the game. Pass again", "Ann plays 2 2", "You keep"]:
        await ann.expect(cause)
    assert await ann.status() == 0
    assert await moves_in(bob, room) == [(1, 1, 1), (2, 2, 2)]
    assert bob.rooms[room].state.alive == (1, 2)

    again = await terminal("play", "--name", "Ann", script=[])
    await again.expect(f"You still have a seat in {room}: ketting play {room} --server")


async def test_a_room_for_friends_waits_for_its_host(terminal, person):
    ann = await terminal("play", "--name", "Ann", "--map", "ring", "--private", live=True)
    room, bob, eve = await ann.room(), await person("Bob"), await person("Eve")
    await eve.request(wire.Join(room))
    await ann.expect("Everyone is here")
    ann.type("4 1", "kick eve")
    await ann.expect("has not started[\\s\\S]*A player is removed")
    assert (await bob.request(wire.Join(room))).status == "waiting"
    ann.type("start")
    await ann.expect("Your turn")
    ann.type("4 1")
    await ann.expect("Bob to move")
    ann.type("5 1", "resign", "n", "resign", "y")
    await ann.expect("It is Bob's turn[\\s\\S]*Ann resigns")
    assert await moves_in(bob, room) == [(1, 4, 1)]
    assert bob.rooms[room].private


async def test_a_script_goes_on_after_the_server_is_killed(server, terminal, person):
    bob = await person("Bob")
    room = await open_room(bob, width=3, height=2)
    ann = await terminal("play", room, "--name", "Ann")
    await play_turns(bob, room, (3, 2))
    await ann.expect("Your turn")
    server.kill()
    await ann.expect("Reconnecting")
    ann.type("2 1", "1 1")
    server.start()
    await play_turns(bob, room, (3, 1))
    await ann.expect("Ann plays 1 1")
    assert await moves_in(bob, room) == [(1, 3, 2), (2, 2, 1), (1, 3, 1), (2, 1, 1)]


async def test_chat_can_be_muted_and_switched_off(terminal, person):
    ann = await terminal("play", "--name", "Ann")
    room, bob = await ann.room(), await person("Bob")
    await bob.request(wire.Join(room))
    await bob.request(wire.Say(room, "hello \x1b[2J"))
    await ann.expect("<Bob> hello �")
    ann.type("mute BOB")
    await ann.expect("won't see")
    await bob.request(wire.Say(room, "unheard"))
    ann.type("say bye", "chat off", "say again")
    await ann.expect("<Ann> bye")
    await ann.expect("The host has switched chat off[\\s\\S]*The host has switched chat off")
    assert "unheard" not in ann.output
    await eventually(lambda: not bob.rooms[room].chat)


async def test_a_rematch_rotates_the_seats(terminal, person):
    bob = await person("Bob")
    room = await open_room(bob, width=3, height=2)
    ann = await terminal("play", room, "--name", "Ann", script=["resign", "rematch", "2 2"])
    await eventually(lambda: bob.rooms[room].result)
    following = (await bob.request(wire.Rematch(room))).room
    assert await ann.status() == 0
    assert await moves_in(bob, following) == [(1, 2, 2)]


async def test_a_removed_player_is_told(terminal, person):
    bob = await person("Bob")
    room = await open_room(bob, seats=3)
    ann = await terminal("play", room, "--name", "Ann")
    await ann.room()
    await bob.request(wire.Kick(room, "Ann"))
    await ann.expect("ketting: the host removed you from the room\n")
    assert await ann.status() == 1


async def test_people_only_outlasts_a_restart_and_passes_a_bot_over(server, terminal, person):
    ann = await terminal("play", "--queue", "--people-only", "--name", "Ann")
    await ann.expect("Waiting for one more player")
    server.kill()
    await ann.expect("Reconnecting")
    server.start()
    await ann.expect("Connected again")
    await (await person("Robot", bot=True)).request(wire.Queue("chain"))
    await (await person("Bob")).request(wire.Queue("chain", bots=False))
    await ann.expect(r"Room \w+: rated[\s\S]*Seat \d  Bob")


async def test_a_person_plays_every_game_of_a_tournament(terminal, person):
    bob = await person("Bob")
    code = (await bob.request(wire.CreateTournament("chain", "Cup"))).tournament
    await bob.request(wire.Enter(code))
    ann = await terminal("play", "--tournament", code, "--name", "Ann")
    await ann.expect("2 entrants, waiting for Bob")
    ann.type("resign", "resign")
    await bob.request(wire.StartTournament(code))
    await ann.expect(r"final standings after 2 games\n.*\n1  Bob")
    assert await ann.status() == 0
    assert ann.output.count("Ann resigns") == 2


async def test_watching_a_finished_room_shows_how_it_ended(person, ketting):
    room = await finished_game(await person("Ann"), await person("Bob"))
    status, out, _ = await ketting("watch", room)
    assert status == 0
    assert " 1  .  1!2" in out
    assert out.endswith("Game over. Ann wins.\n")


async def test_a_person_is_warned_of_the_clock_and_told_the_way_back(terminal, person):
    ann = await terminal("play", "--name", "Ann", "--move-ms", 11_000, live=True)
    room = await ann.room()
    await (await person("Bob")).request(wire.Join(room))
    ann.type("save", "start")
    await ann.expect(r"once the game is over[\s\S]*Your turn[\s\S]*10 seconds left")
    ann.process.send_signal(signal.SIGINT)
    await ann.expect(f"To come back: ketting play {room}")
    assert await ann.status() == 130


async def test_a_watcher_sees_the_banks_and_why_a_seat_is_out(terminal, person, ketting):
    ann, bob = await person("Ann"), await person("Bob")
    room = await open_room(ann, board=["." * 9] * 3, bank_ms=120_000)
    await bob.request(wire.Join(room))
    visitor = await terminal("watch", room, script=[])
    await visitor.expect(r"Bob +0 cells +0 points +bank 2:00")
    await ann.request(wire.Move(room, 1, 1, 1))
    await bob.request(wire.Move(room, 2, 9, 3))
    for turn in (3, 5, 7):
        await ann.request(wire.Move(room, turn, turn, 2))
        await bob.request(wire.Move(room, turn + 1, 0, 0, "crash"))
    await visitor.expect(
        r"Bob loses the turn: the program crashed\.\sOne more in a row, and Bob is out\."
    )
    ending = "Bob is without a move three times in a row, and out of the game"
    await visitor.expect(ending)
    told = (await ketting("replay", room)).out
    assert re.search(r"Turn 8: Bob loses the turn: the program crashed \([\d.]+ m?s\)\.", told)
    assert ending in told


async def test_offline_there_are_hints_takebacks_a_review_and_playing_on(terminal):
    script = ["1 1", "undo", "hint", "resign", "review", "from 1 easy", "2 2", "quit"]
    ann = await terminal("play", "--offline", "--bots", "1", "--name", "Ann", script=script)
    told = [
        "Ann plays 1 1",
        "taken back",
        r"Try \d+ \d+, for a chance of \d+%",
        "Ann resigned",
        "Reviewing",
    ]
    for words in [*told, "Ann plays 2 2"]:
        await ann.expect(words)
    assert await ann.status() == 0
