import asyncio

from ketting import protocol as wire
from ketting_client.entries import QueueEntry, TournamentEntry
from tests.client.relay import next_of


async def test_a_match_made_just_before_a_lost_connection_is_found(relay, shared_server, player):
    ann, bob = await player(relay.url), await player(shared_server.url)
    entry = QueueEntry(ann, wire.Queue("words"))
    await entry.enter()
    relay.swaps["snapshot"] = None
    await bob.request(wire.Queue("words"))
    assert await asyncio.wait_for(entry.wait_for_match(), 30)
    assert list(ann.rooms) == [(await next_of(bob, wire.Snapshot)).room]
    assert entry.is_lost
    assert len(relay.sent("queue")) == 1


async def test_a_place_is_not_asked_for_again_behind_the_callers_back(relay, player):
    ann = await player(relay.url)
    entry = QueueEntry(ann, wire.Queue("words", 63))
    relay.swaps["ok"] = None
    await entry.enter()
    assert not await asyncio.wait_for(entry.wait_for_match(), 30)
    await ann.request(wire.List())
    assert len(relay.sent("queue")) == 1


async def test_a_game_alone_is_a_match_though_it_is_not_rated(shared_server, player):
    entry = QueueEntry(await player(shared_server.url), wire.Queue("sums", 1))
    await entry.enter()
    assert await asyncio.wait_for(entry.wait_for_match(), 30)


async def test_a_tournament_is_finished_for_a_removed_entrant(shared_server, player):
    organiser, ann = await player(shared_server.url), await player(shared_server.url)
    code = (await organiser.request(wire.CreateTournament("chain"))).tournament
    entry = TournamentEntry(ann, code)
    await entry.enter()
    assert not entry.is_finished
    await organiser.request(wire.Withdraw(code, ann.welcome.name))
    await asyncio.wait_for(ann.changes.until(lambda: entry.is_finished), 30)
