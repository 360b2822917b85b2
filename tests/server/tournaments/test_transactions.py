"""Tournaments in the database: what is stored, and what happens when that is damaged."""

from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from ketting import protocol as wire
from ketting.chain import Result
from ketting.protocol import Player, Refused
from ketting_server.accounts import transactions
from ketting_server.archive.replaying import replay_all
from ketting_server.hooks import SavedRoom
from ketting_server.limits import Limits
from ketting_server.live.endings import save_room
from ketting_server.rooms import views
from ketting_server.rooms.conduct import Conduct
from ketting_server.server import HOOKS
from ketting_server.store import ids, nodes, players
from ketting_server.store.damage import Damaged
from ketting_server.store.opening import open_database
from ketting_server.tournaments.queries import fixtures
from ketting_server.tournaments.queries import tournaments as stored
from ketting_server.tournaments.rules import planning
from ketting_server.tournaments.rules.draw import draw
from ketting_server.tournaments.transactions import organising, steps
from tests.support.puzzles import SUMS

NODE = "node"


@pytest.fixture
def db(tmp_path):
    with closing(open_database(str(tmp_path / "ketting.db"))) as db, db.transaction(write=True):
        nodes.register(db, NODE, True)
        yield db


def create(db, key="key", limits=None, game="chain", **wishes):
    plan = planning.make_plan(wish := wire.CreateTournament(game, **wishes))
    code = organising.create(db, key, "teacher", plan, limits or Limits(), wish)
    for name in ("ann", "bob"):
        organising.enter(db, code, Player(name, True))
    return code


def start(db, key="key", **wishes):
    organising.start(db, code := create(db, key, **wishes), Limits())
    steps.add_games(db, code, *draw(*steps.load(db, code), Random(1)), last=True)
    return code


def open_next(db, code):
    survey = steps.survey(db, code)
    [room] = steps.open_games(db, code, NODE, survey.tournament, survey.agenda.open)
    return room


def end(db, code, id_, conduct=()):
    """Ann wins. `conduct` is hers."""
    [replay] = replay_all(db, [id_])
    row, room = replay.stored, replay.room
    places = tuple(1 if player.name == "ann" else 2 for player in room.players)
    ended = replace(views.summary(room, 0), result=Result("last_standing", places), ended_at=1)
    by_seat = [conduct if place == 1 else Conduct() for place in places] if conduct else ()
    save_room(db, HOOKS, SavedRoom(row.number, ended, code, by_seat))


def test_puzzles_are_checked_and_stored_once_for_all_boards(db, monkeypatch):
    checked, check = [], planning.check_settings
    monkeypatch.setattr(
        planning, "check_settings", lambda *args: checked.append(args) or check(*args)
    )
    code = start(db, game="sums", settings={"puzzles": [SUMS.puzzle] * 2}, boards=[{}] * 20)
    assert sum("puzzles" in settings for _, settings in checked) == 1
    assert db.value("SELECT plan FROM tournaments").count('"puzzles"') == 1
    room = replay_all(db, [open_next(db, code)])[0].room
    assert (room.settings.puzzles, room.settings.rounds) == ([SUMS.puzzle] * 2, 2)
    assert not room.opened.rated


def test_faults_and_times_add_up_over_games(db):
    code = start(db)
    end(db, code, open_next(db, code), Conduct(1, 0, 2, turns=3, total_ms=900, longest_ms=700))
    end(db, code, open_next(db, code), Conduct(1, 4, 0, turns=1, total_ms=100, longest_ms=100))
    ann, bob = steps.survey(db, code).standings.rows
    assert (ann.crashes, ann.timeouts, ann.illegal, ann.mean_ms, ann.longest_ms) == (
        2,
        4,
        2,
        250,
        700,
    )
    assert (bob.crashes, bob.mean_ms, bob.longest_ms) == (0, None, None)


def test_a_step_is_not_taken_after_another_but_is_after_a_games_end(db):
    code = start(db)
    room, planned_at = open_next(db, code), stored.get(db, code).step
    end(db, code, room)
    steps.take(db, code, planned_at, stored.forget_seed)
    with pytest.raises(steps.Overtaken):
        steps.take(db, code, planned_at, stored.finish)
    assert stored.get(db, code).status == "playing"


def test_an_entrant_cannot_hold_up_the_steps_by_repeating_a_request(db):
    code = start(db)
    organising.withdraw(db, code, "bob", "bob", for_good=True)
    before = stored.get(db, code)
    organising.withdraw(db, code, "bob", "bob", for_good=True)
    organising.enter(db, code, Player("ann", True))
    organising.start(db, code, Limits())
    assert stored.get(db, code) == before


def test_a_new_room_may_draw_the_id_of_a_pruned_game(db, monkeypatch):
    old = start(db, "old")
    end(db, old, room := open_next(db, old))
    db.run("DELETE FROM rooms")
    db.run("DELETE FROM events")
    db.run("DELETE FROM seats")
    new = start(db, "new")
    monkeypatch.setattr(ids, "new_id", lambda length: room)
    end(db, new, open_next(db, new))
    first = [steps.schedule(db, code, None).fixtures[0] for code in (old, new)]
    assert [(each.room, sorted(each.places)) for each in first] == [(None, [1, 2]), (room, [1, 2])]


DAMAGE = {
    "UPDATE tournaments SET plan = substr(plan, 1, 20)": "the plan of tournament",
    "UPDATE tournaments SET plan = replace(plan, 'chain', 'go')": "KeyError: 'go'",
    "UPDATE tournaments SET plan = replace(plan, '60000', '0')": "move_ms",
    "UPDATE entrants SET status = 'lost'": "entrant 'ann' of tournament",
    "UPDATE entrants SET turns = 'many'": "entrant 'ann' of tournament",
    "UPDATE entrants SET name = 'cas' WHERE name = 'bob'": "an entrant or a board",
    "UPDATE fixtures SET fixture = substr(fixture, 1, 9) WHERE number = 0": "game 0 of tournament",
    "UPDATE fixtures SET fixture = json_set(fixture, '$.places', json('[1]'))": "game 0 of",
    "UPDATE fixtures SET board = 7": "an entrant or a board",
    "UPDATE fixtures SET board = 'x' WHERE number = 1": "game 1",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_sets_one_tournament_aside_and_fails_no_games_end(db, damage):
    code = start(db)
    room = open_next(db, code)
    db.run(damage)
    other = start(db, "other")
    with pytest.raises(Damaged, match=code):
        steps.survey(db, code)
    assert DAMAGE[damage] in str(next(steps.find_damage(db)))
    end(db, code, room)
    assert db.value("SELECT ended_at FROM rooms WHERE id = ?", room)
    assert open_next(db, other)
    assert other in [
        each.tournament for each in stored.page(db, "ann", False, None, None).tournaments
    ]
    organising.stop(db, code)


def test_a_game_that_ended_meanwhile_counts_once_its_row_is_mended(db):
    code = start(db)
    room, whole = open_next(db, code), db.value("SELECT fixture FROM fixtures WHERE number = 0")
    db.run("UPDATE fixtures SET fixture = '' WHERE number = 0")
    end(db, code, room)
    db.run("UPDATE fixtures SET fixture = ? WHERE number = 0", whole)
    assert not list(steps.find_damage(db))
    organising.record(db, code, *steps.survey(db, code).uncounted)
    assert steps.survey(db, code).standings.played == 1


def test_a_page_of_the_schedule_reads_only_its_own_rows(db):
    code = start(db, rounds=200)
    db.run("UPDATE fixtures SET fixture = '' WHERE number < 100")
    page = fixtures.page(db, code, 50, "100")
    assert (len(page.fixtures), page.fixtures[0].round, page.next) == (40, 101, "140")


def test_an_organiser_has_so_many_running_and_so_many_stored(db):
    limits = Limits(running_tournaments_per_player=1, stored_tournaments_per_player=2)
    first, second = (create(db, key, limits) for key in "ab")
    organising.start(db, first, limits)
    with pytest.raises(Refused, match="1 tournaments that run"):
        organising.start(db, second, limits)
    with pytest.raises(Refused, match="1 tournaments that run"):
        organising.change(db, wire.ChangeTournament(second, starts_at=1), limits)
    organising.stop(db, first)
    organising.start(db, second, limits)
    with pytest.raises(Refused, match="keeps 2 tournaments"):
        create(db, "c", limits)


def test_a_start_time_with_too_few_entrants_leaves_the_start_to_the_organiser(db):
    code = create(db)
    organising.change(db, wire.ChangeTournament(code, starts_at=100), Limits())
    organising.withdraw(db, code, "bob", "bob", for_good=False)
    assert [stored.due_to_start(db, now) for now in (99, 100)] == [[], [code]]
    organising.start_on_time(db, code, 100)
    assert (stored.get(db, code).status, stored.due_to_start(db, 200)) == ("waiting", [])


def test_lists_come_in_pages(db):
    codes = [create(db, str(number), Limits().without_rates()) for number in range(60)]
    first = stored.page(db, "ann", False, None, None)
    second = stored.page(db, "ann", False, None, first.next)
    listed = [each.tournament for each in (*first.tournaments, *second.tournaments)]
    assert (sorted(listed), len(first.tournaments), second.next) == (sorted(codes), 50, None)


def test_a_game_that_ends_in_the_middle_of_a_rename_counts_for_the_new_name(db):
    players.claim(db, "ann", "token", bot=True)
    room = open_next(db, code := start(db))
    transactions.begin(db, HOOKS, "ann", "Anne")
    end(db, code, room)
    rows = steps.survey(db, code).standings.rows
    assert [(row.name, row.wins, row.forfeits) for row in rows] == [("Anne", 1, 0), ("bob", 0, 0)]
    assert db.rows("SELECT name FROM ratings ORDER BY rating DESC") == [("Anne",), ("bob",)]
