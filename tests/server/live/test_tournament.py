"""The updates of a tournament, with a stand-in for the database that counts its surveys."""

import asyncio
from types import SimpleNamespace

from ketting_server.tournaments.live.tournament import LiveTournament
from ketting_server.tournaments.rules.agenda import Agenda
from ketting_server.tournaments.transactions.steps import Survey


class Surroundings:
    """The store, with both its readers, and a director who never has anything to do."""

    def __init__(self):
        self.reader = self.slow_reader = self
        self.version = self.surveys = 0

    async def read(self, query, code):
        await asyncio.sleep(0)
        if query.__name__ != "survey":
            return "teacher", self.version
        self.surveys += 1
        tournament = SimpleNamespace(version=self.version, status="playing", entrants=[])
        tournament.group, tournament.plan = None, SimpleNamespace(is_slow=False)
        return Survey(tournament, Agenda(), None, [], 0)

    async def act(self, *_):
        return False


async def test_a_version_is_surveyed_once_however_many_ask():
    around = Surroundings()
    live = LiveTournament("cup", "teacher", around, around, None)
    for around.version in (1, 2):
        await asyncio.gather(*(live.reach(around.version) for _ in range(100)))
        live.update_soon()
    assert around.surveys == 2


async def test_a_newer_version_is_reached_at_whichever_moment_of_an_update_it_is_asked_for():
    for turns_of_the_loop in range(12):
        around = Surroundings()
        live = LiveTournament("cup", "teacher", around, around, None)
        live.update_soon()
        for _ in range(turns_of_the_loop):
            await asyncio.sleep(0)
        surveyed = around.surveys
        around.version = 1
        await live.reach(1)
        assert around.surveys == surveyed + 1
