"""Whole tournaments without a database, with the test deciding when and how each game ends."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.tournaments.rules.agenda import agenda, patience_ms
from ketting_server.tournaments.rules.draw import draw
from ketting_server.tournaments.rules.records import Tournament, TournamentPlan
from ketting_server.tournaments.rules.views import shown


class Cup:
    """Entrants are named A, B and so on, and the earlier letter wins."""

    def __init__(self, entrants, seats=2, rounds=None, seed=1, move_ms=1000, **plan):
        plan = TournamentPlan(
            "chain", "", [{"seats": seats, "move_ms": move_ms}], rounds, 15_000, **plan
        )
        field = [Entrant(chr(ord("A") + number), True) for number in range(entrants)]
        self.entrants = {entrant.name: entrant for entrant in field}
        self.tournament = Tournament("cup", "teacher", "playing", 0, 0, plan, field, [], [])
        self.change(seed=None if plan.swiss else seed)
        self.slots, self.rng = [], Random(seed)
        self.go_on()

    @property
    def agenda(self):
        return agenda(self.tournament, self.slots)

    @property
    def standings(self):
        return shown(self.tournament, self.slots)

    @property
    def running(self):
        return self.standings.playing

    def column(self, field):
        return {row.name: getattr(row, field) for row in self.standings.rows}

    def change(self, **fields):
        self.tournament = self.tournament._replace(**fields)

    def set(self, name, status):
        self.entrants[name].status = status
        self.go_on()

    def enter_late(self, name):
        self.tournament.entrants.append(
            self.entrants.setdefault(name, Entrant(name, True, late=True))
        )
        self.go_on()

    def go_on(self):
        while (due := self.agenda).has_work:
            if due.draw:
                slots, byes = draw(self.tournament, self.slots, self.rng)
                self.slots += slots
                self.change(seed=None)
                for name in byes:
                    self.entrants[name].byes += 1
            for slot in due.forfeit:
                self.slots[slot.number] = slot
            for slot in due.open + due.beside:
                slot.fixture.room = f"room {slot.number}"
            self.slots = [slot for slot in self.slots if slot.number not in due.drop]
            if due.finish:
                self.change(status="over")
        seated = Counter(name for fixture in self.running for name in fixture.names)
        most = 10 if self.tournament.plan.side_by_side else 1
        assert all(seated[name] <= most for name, it in self.entrants.items() if it.status == "in")

    def end(self, fixture, missing=""):
        came = sorted(
            name
            for name in fixture.names
            if name not in missing and self.entrants[name].status == "in"
        )
        fixture.places = tuple(
            came.index(name) + 1 if name in came else 0 for name in fixture.names
        )
        for name in set(fixture.names) & set(missing):
            if self.entrants[name].status == "in":
                self.entrants[name].status = Status.PAUSED
        self.go_on()

    def play(self, games=10**6, missing=""):
        while self.running and games:
            self.end(self.rng.choice(self.running), missing)
            games -= 1
        return self

    def rounds_it_takes(self):
        """As if every game were equally long."""
        count = 0
        while running := self.running:
            count += 1
            for fixture in running:
                self.end(fixture)
        return count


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
def test_games_open_as_their_players_come_free_in_any_order(entrants, seats, rounds):
    cup = Cup(entrants, seats, rounds)
    while cup.running:
        assert cup.running == free_to_play(slot.fixture for slot in cup.slots)
        cup.play(1)
    last = cup.standings
    assert (last.status, last.ending, last.played) == ("over", None, entrants // seats * rounds)


def test_any_node_draws_the_rest_of_the_same_schedule():
    cup = Cup(9, seats=3)
    cup.change(seed=1)
    rest, _ = draw(cup.tournament, cup.slots[:7], Random(2))
    assert rest == cup.slots[7:] != []


@pytest.mark.parametrize("seats", [2, 3])
def test_the_others_play_on_while_an_absentee_waits_and_loses_only_one_game(seats):
    cup = Cup(6, seats).play(missing="A")
    assert cup.agenda.awaited == ["A"]
    assert {it.fixture.places is None for it in cup.slots if "A" not in it.fixture.names} == {False}
    cup.set("A", Status.IN)
    assert cup.play().standings.status == "over"
    assert cup.column("forfeits") == dict.fromkeys("ABCDEF", 0) | {"A": 1}


def test_somebody_who_comes_back_holds_nobody_up_with_their_backlog():
    cup = Cup(16)
    for _ in range(15):
        for fixture in cup.running:
            cup.end(fixture, missing="A")
    cup.set("A", Status.IN)
    cup.play(8)
    assert len(cup.running) >= 5
    left = sum(it.fixture.places is None and "A" in it.fixture.names for it in cup.slots)
    assert cup.rounds_it_takes() <= left + 2


def test_what_can_wait_no_longer_is_forfeited_at_once():
    cup = Cup(6).play(missing="A")
    cup.set("A", Status.ABSENT)
    assert cup.standings.status == "over"
    assert cup.column("points") == {"B": 10, "C": 8, "D": 6, "E": 4, "F": 2, "A": 0}


def test_a_larger_table_then_plays_without_the_absentee():
    cup = Cup(4, seats=4).play(missing="A")
    assert cup.standings.played == 1
    cup.set("A", Status.ABSENT)
    assert cup.play().column("points") == {"B": 24, "C": 16, "D": 8, "A": 0}


def test_patience_is_longer_when_nobody_is_held_up():
    cup = Cup(2).play(missing="A")
    assert patience_ms(cup.tournament) == 45_000
    cup.set("B", Status.PAUSED)
    assert patience_ms(cup.tournament) == 315_000


@pytest.mark.parametrize(("entrants", "seats"), [(16, 2), (7, 2), (7, 3)])
@pytest.mark.parametrize("recorded", [True, False], ids=["today", "format 1"])
def test_a_stop_invents_no_points_and_no_byes(entrants, seats, recorded):
    whole = Cup(entrants, seats).play().column("byes")
    for games in range(1, 9):
        cup = Cup(entrants, seats).play(games)
        cup.change(ending="stopped")
        cup.go_on()
        cup.play()
        cup.change(ending="stopped" if recorded else None)
        last = cup.standings
        assert (last.status, last.ending) == ("over", "stopped")
        assert sum(cup.column("points").values()) == last.played * seats * (seats - 1) / 2
        assert all(byes <= whole[name] for name, byes in cup.column("byes").items())


@pytest.mark.parametrize("status", [Status.REMOVED, Status.WITHDRAWN])
def test_rivals_get_the_remaining_games_of_somebody_who_is_out(status):
    cup = Cup(4)
    cup.set("A", status)
    assert cup.play().column("points") == {"B": 6, "C": 4, "D": 2, "A": 0}
    assert cup.column("place")["A"] == (0 if status is Status.REMOVED else 4)


@pytest.mark.parametrize("starters", [2, 5, 6])
def test_late_entrants_meet_everyone_in_both_seats(starters):
    cup = Cup(starters, late_entry=True).play(1)
    cup.enter_late("Y")
    cup.enter_late("Z")
    cup.play()
    assert sorted(it.fixture.names for it in cup.slots) == [*permutations(cup.entrants, 2)]
    assert cup.column("points") == cup.column("wins")
    assert cup.column("byes") == dict.fromkeys(cup.entrants, starters % 2 * 2) | {"Y": 0, "Z": 0}


def test_a_swiss_tournament_of_forty_takes_160_games():
    cup = Cup(40, swiss=True)
    assert (cup.standings.rounds, cup.standings.total) == (8, 160)
    assert cup.rounds_it_takes() == 8
    assert len({frozenset(slot.fixture.names) for slot in cup.slots}) == 160
    assert cup.standings.rows[0].name == "A"


def test_a_swiss_bye_is_a_win_and_a_missed_round_is_nothing():
    cup = Cup(6, rounds=3, swiss=True).play(missing="F")
    assert cup.standings.status == "over"
    assert sum(cup.column("byes").values()) == 2
    assert all(row.points == row.wins + row.byes for row in cup.standings.rows)
    assert (cup.column("games")["F"], cup.column("byes")["F"]) == (1, 0)


def test_a_late_entrant_plays_rather_than_getting_the_bye():
    cup = Cup(4, swiss=True, late_entry=True)
    cup.enter_late("E")
    assert (cup.play().column("games")["E"], cup.column("byes")["E"]) == (2, 0)


def test_a_swiss_round_waits_only_if_it_has_too_few():
    cup = Cup(2, rounds=3, swiss=True).play(missing="B")
    assert cup.agenda.awaited == ["B"]
    cup.enter_late("C")
    assert [sorted(fixture.names) for fixture in cup.running] == [["A", "C"]]


def test_before_the_start_it_tells_how_many_games_and_how_long():
    cup, board = Cup(34), {"seats": 2, "width": 6, "height": 6, "move_ms": 500}
    cup.change(status="waiting", plan=replace(cup.tournament.plan, boards=[board]))
    cup.slots = []
    assert (cup.standings.expected_games, cup.standings.expected_ms) == (1122, 66 * 72 * 500)


@pytest.mark.parametrize(("entrants", "seats"), [(2, 2), (5, 2), (14, 2), (7, 3)])
def test_slow_games_go_side_by_side_but_never_two_of_one_table(entrants, seats):
    cup, rng, most = Cup(entrants, seats, side_by_side=True), Random(1), 0
    while running := cup.running:
        assert len({frozenset(each.names) for each in running}) == len(running)
        most = max(most, *Counter(name for each in running for name in each.names).values())
        rng.choice(running).places = tuple(range(1, seats + 1))
        cup.go_on()
    assert most == min(entrants - 1, 10) if seats == 2 else 1 < most <= 10
    assert (cup.standings.status, cup.standings.played) == ("over", cup.standings.total)


def test_a_slow_tournament_is_expected_to_take_weeks():
    cup = Cup(6, move_ms=86_400_000, side_by_side=True)
    cup.tournament.plan.boards[0] |= {"width": 9, "height": 6}
    cup.change(status="waiting", entrants=[Entrant(name, False) for name in "ABCDEF"])
    assert 14 < cup.standings.expected_ms / 86_400_000 < 100
