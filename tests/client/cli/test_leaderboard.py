from ketting import protocol as wire
from tests.client.cli.people import eventually


async def test_the_leaderboard_leads_to_a_players_games(server, ketting, person):
    ann, bob = await person("Ann"), await person("Bob", bot=True)
    for player in (ann, bob):
        await player.request(wire.Queue("chain"))
    room = await eventually(lambda: next(iter(bob.rooms), None))
    await bob.request(wire.Resign(room))
    _, first, second, note = (await ketting("leaderboard")).out.splitlines()
    assert first.split()[:2] == ["1", "Ann"]
    assert "Bob (bot)" in second
    assert "?" in first
    assert "provisional" in note
    game = (await ketting("leaderboard", "bob")).out.splitlines()[1]
    assert game.startswith(room)
    assert game.endswith("1. Ann, 2. Bob")
