from ketting import protocol as wire
from tests.client.cli.people import eventually


async def test_the_leaderboard_leads_to_a_players_games(server, ketting, person, terminal):
    ann, bob = await person("Ann"), await person("Bob", bot=True)
    for player in (ann, bob):
        await player.request(wire.Queue("chain"))
    room = await eventually(lambda: ann.rooms and next(iter(bob.rooms), None))
    for turn, player in enumerate(sorted((ann, bob), key=lambda it: it.rooms[room].seat), 1):
        await player.request(wire.Move(room, turn, turn, 1))
    playing = await terminal("play", room, "--name", "Ann", "--token", ann.welcome.token, live=True)
    await playing.expect("rated")
    await bob.request(wire.Resign(room))
    await playing.expect(r"Your rating is now 1138 \(\+138\)\.")
    later = await terminal("watch", room, script=[])
    await later.expect(r"Ratings: .*Bob 927 \(-73\)")
    _, first, second, note = (await ketting("leaderboard")).out.splitlines()
    assert first.split()[:2] == ["1", "Ann"]
    assert "Bob (bot)" in second
    assert "?" in first
    assert "provisional" in note
    _, game, _, rating = (await ketting("leaderboard", "bob")).out.splitlines()
    assert rating == "Rated 927? in chain reaction: rank 2, after 1 game."
    assert " -73 " in game
    assert game.startswith(room)
    assert game.endswith("1. Ann, 2. Bob")


async def test_the_csv_shares_ranks_and_holds_no_formula(server, ketting, person):
    players = [await person(name) for name in ("=1+1", "Zoë")]
    for player in players:
        await player.request(wire.Queue("chain"))
    room = await eventually(lambda: all(each.rooms for each in players) and min(players[0].rooms))
    for turn, player in enumerate(sorted(players, key=lambda each: each.rooms[room].seat), 1):
        await player.request(wire.Move(room, turn, 0, 0))
    assert (await ketting("leaderboard", "--csv")).out.splitlines() == [
        '\ufeff"rank","name","bot","rating","games","provisional"',
        """1,"'=1+1","false",1032,1,"true\"""",
        '1,"Zoë","false",1032,1,"true"',
    ]
    assert (await ketting("leaderboard", "Zoë", "--csv")).status == 2
