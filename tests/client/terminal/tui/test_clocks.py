from ketting import protocol as wire
from ketting_client.terminal.session.room_plans import Joining
from tests.client.cli.people import open_room, play_turns
from tests.client.terminal.tui.driving import in_room


async def test_banks_run_and_a_warning_comes_before_the_last_miss(person):
    ann, bob = await person("Ann"), await person("Bob")
    room = await open_room(bob, move_ms=50, bank_ms=300_000, max_timeouts=2)
    async with in_room(ann, Joining(room)) as app:
        await app.sees("bank 5 min", "5:00", "4:5")
        await play_turns(bob, room, (1, 1))
        await ann.request(wire.Move(room, 2, 3, 2))
        await bob.request(wire.Move(room, 3, 2, 1))
        await ann.request(wire.Move(room, 4, 0, 0, "timeout"))
        await bob.request(wire.Move(room, 5, 1, 2))
        await app.sees("Miss this turn too, and you are out.")
        await ann.request(wire.Move(room, 6, 0, 0, "timeout"))
        await app.sees("Ann is out of time twice")
