"""A tournament in the database, with the test deciding when and how each game ends."""

from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from ketting.chain import Result
from ketting.protocol import Fixture, Player
from ketting_server.contest.records import Plan
from ketting_server.contest.schedule import make_schedule
from ketting_server.rooms import views
from ketting_server.rooms.room import Room
from ketting_server.store import nodes, rooms
from ketting_server.store import tournaments as stored_tournaments
from ketting_server.store.opening import open_database
from ketting_server.transactions import tournaments

NODE = "node"


@pytest.fixture
def db(tmp_path):
    with closing(open_database(str(tmp_path / "ketting.db"))) as db, db.transaction(write=True):
        nodes.register(db, NODE, True)
        yield db


def start(db, entrants, seats, rounds, rng):
    plan = Plan("chain", "", [{"seats": seats}], rounds, 15_000)
    code = tournaments.create(db, "key", "teacher", plan, 0)
    for entrant in range(entrants):
        tournaments.enter(db, code, Player(str(entrant), True))
    fixtures = [
        (0, Fixture(number, tuple(map(str, table))))
        for number, tables in enumerate(make_schedule(entrants, seats, rounds, rng), 1)
        for table in tables
    ]
    return code, tournaments.start(db, NODE, stored_tournaments.get(db, code), fixtures)


def free_to_play(fixtures):
    """The unfinished fixtures in which nobody has an earlier one that is unfinished too."""
    busy, free = set(), []
    for fixture in fixtures:
        if fixture.places is None:
            free += [fixture] if busy.isdisjoint(fixture.names) else []
            busy.update(fixture.names)
    return free


@pytest.mark.parametrize(
    ("entrants", "seats", "rounds"), [(2, 2, 4), (7, 2, 14), (12, 2, 5), (5, 3, 9), (14, 4, 8)]
)
def test_games_open_as_their_players_come_free_in_any_order(db, entrants, seats, rounds):
    rng, absent = Random(1), set()
    code, running = start(db, entrants, seats, rounds, rng)
    while running:
        fixtures = stored_tournaments.schedule(db, code, None).fixtures
        assert {fixture.room for fixture in free_to_play(fixtures)} == set(running)
        assert stored_tournaments.get(db, code).status == "playing"
        (stored,) = rooms.load(db, [running.pop(rng.randrange(len(running)))])
        room = Room.replay(stored.id, stored.log)
        assert set(room.opened.absentees) == absent & set(room.opened.lineup)
        came = tuple(player for player in room.players if rng.random() < 0.8)
        absent = (absent | set(room.opened.lineup)) - {player.name for player in came}
        result = Result("last_standing", tuple(range(1, len(came) + 1)))
        ended = replace(views.summary(room, 0), players=came, result=result)
        running += tournaments.record(db, NODE, code, ended)
    _, last = tournaments.standings(db, code)
    assert (last.status, last.played) == ("over", entrants // seats * rounds)
