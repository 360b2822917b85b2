"""The real command on a pseudo-terminal."""

from ketting import protocol as wire
from tests.client.cli.people import eventually, open_room


async def test_a_terminal_gets_the_full_screen_and_is_handed_back(terminal, person, monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    bob = await person("Bob")
    room = await open_room(bob)
    ann = await terminal("play", room, "--name", "Ann", screen=True)
    await ann.expect(r"\x1b\[\?1049h[\s\S]*Bob")
    await bob.request(wire.Say(room, "\x1b]0;mine\x07"))
    await bob.request(wire.Move(room, 1, 5, 5))
    await ann.expect("Your turn")
    ann.press("\x1b[C\r")
    await eventually(lambda: bob.rooms[room].state.owners[0].startswith("02"))
    ann.press("\x03")
    await ann.expect(r"\x1b\[\?1049l[\s\S]*You keep your seat")
    assert await ann.status() == 0
    assert "]0;mine" in ann.output
    assert "\x1b]0;mine" not in ann.output
