import asyncio

from ketting import protocol as wire
from ketting_client.signups import QueueSignup, TournamentSignup
from tests.client.relay import next_of


async def test_a_match_made_just_before_a_lost_connection_is_found(relay, shared_server, player):
    ann, bob = await player(relay.url), await player(shared_server.url)
    signup = QueueSignup(ann, wire.Queue("words"))
    await signup.enter()
    relay.swaps["snapshot"] = None
    await bob.request(wire.Queue("words"))
    assert await asyncio.wait_for(signup.wait_for_match(), 30)
    assert list(ann.rooms) == [(await next_of(bob, wire.Snapshot)).room]
    assert signup.is_lost
    assert len(relay.sent("queue")) == 1


async def test_a_place_is_not_asked_for_again_behind_the_callers_back(relay, player):
    ann = await player(relay.url)
    signup = QueueSignup(ann, wire.Queue("words", 63))
    relay.swaps["ok"] = None
    await signup.enter()
    assert not await asyncio.wait_for(signup.wait_for_match(), 30)
    await ann.request(wire.List())
    assert len(relay.sent("queue")) == 1


async def test_a_game_alone_is_a_match_though_it_is_not_rated(shared_server, player):
    signup = QueueSignup(await player(shared_server.url), wire.Queue("sums", 1))
    await signup.enter()
    assert await asyncio.wait_for(signup.wait_for_match(), 30)


async def test_a_tournament_is_finished_for_a_removed_entrant(shared_server, player):
    organiser, ann = await player(shared_server.url), await player(shared_server.url)
    code = (await organiser.request(wire.CreateTournament("chain"))).tournament
    signup = TournamentSignup(ann, code)
    await signup.enter()
    assert not signup.is_finished
    await organiser.request(wire.Withdraw(code, ann.welcome.name))
    await asyncio.wait_for(ann.changes.until(lambda: signup.is_finished), 30)
