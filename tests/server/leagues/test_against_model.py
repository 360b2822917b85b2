"""A league through a term of hand-ins, workers, clocks and finals, against a simple model."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from ketting.protocol import Refused
from ketting.scoring import points
from tests.server.handlers.conftest import database, postgres
from tests.server.leagues.desk import LEASE_MS, Desk

__all__ = ["database", "postgres"]

STUDENTS = ["Ann", "Bob", "Cas", "Dan", "Eve"]
HOUR_MS = 3_600_000
VERDICTS = {
    "good": {},
    "failed": {"problem": "it does not build"},
    "waiting": {"problem": "it needs gcc", "unable": True},
}

students, verdicts = st.sampled_from(STUDENTS), st.sampled_from(["good", *VERDICTS])
first_builds = st.lists(verdicts, min_size=1, max_size=4)
any_one = st.integers(0, 5)


@dataclass
class Version:
    content: bytes
    handed_in_at: int
    was_late: bool
    status: str = "waiting"


@dataclass
class Model:
    deadline: int
    late_entry: bool
    status: str = "open"
    versions: dict = field(default_factory=dict)
    removed: set = field(default_factory=set)
    banned: set = field(default_factory=set)
    #: By build or game that has been claimed: the last key, and until when it holds.
    leases: dict = field(default_factory=dict)
    excused: set = field(default_factory=set)
    #: The final's versions by name, and its games as names with places.
    finalists: dict = field(default_factory=dict)
    games: list = field(default_factory=list)

    def is_out(self, name):
        return name in self.removed | self.banned

    def newest(self, status):
        """By name, for those who have a version with that status."""
        return {
            name: number
            for name, own in self.versions.items()
            for number, version in enumerate(own, 1)
            if version.status == status
        }

    def taking_part(self, status):
        return {name: it for name, it in self.newest(status).items() if not self.is_out(name)}

    def takes(self, name, now):
        has_chance = name in self.newest("good") | self.newest("waiting")
        in_time = now <= self.deadline or (self.late_entry and not has_chance)
        return self.status == "open" and in_time and not self.is_out(name)

    def is_held(self, subject, now):
        return subject in self.leases and 0 < self.leases[subject][1] - now <= 2 * LEASE_MS

    def is_last_claim(self, subject, key):
        return subject in self.leases and self.leases[subject][0] == key

    def end_build(self, name, number, verdict):
        del self.leases[name, number]
        if self.status in ("open", "closed"):
            self.versions[name][number - 1].status = verdict
            for older, version in enumerate(self.versions[name][: number - 1], 1):
                if verdict == "good" and version.status == "waiting":
                    version.status = "skipped"
                    self.leases.pop((name, older), None)

    def drop_games(self):
        self.leases = {it: own for it, own in self.leases.items() if not isinstance(it, int)}

    def points(self):
        won = Counter()
        for names, places in self.games:
            won.update(dict(zip(names, points(places), strict=True)))
        return won


def subject_of(job):
    return job.number or (job.seats[0].name, job.seats[0].version)


class Term(RuleBasedStateMachine):
    def __init__(self, desk, reached):
        super().__init__()
        self.desk, self.reached = desk, reached
        self.keys = map(str, itertools.count())
        self.chosen, self.claimed = [], []

    @initialize(seats=st.sampled_from([2, 2, 3]), late_entry=st.booleans(), early=first_builds)
    def open(self, seats, late_entry, early):
        self.model = Model(2 * HOUR_MS + 5 * LEASE_MS, late_entry)
        terms = {"settings": {"seats": seats}, "deadline": self.model.deadline}
        self.desk.open(STUDENTS, 2 * HOUR_MS, late_entry=late_entry, roster=STUDENTS, **terms)
        for name, verdict in zip(STUDENTS, ["good", *early], strict=False):
            self.hand_in(name)
            self.work(1, verdict)

    # Students and the clock

    @rule(name=students)
    def hand_in(self, name):
        model, now = self.model, self.desk.now
        said, content = self.desk.league(name).hand_in, f"{name}\0{next(self.keys)}".encode()
        assert said.open == model.takes(name, now)
        if not said.open:
            with pytest.raises(Refused) as refusal:
                self.desk.hand_in(name, content)
            assert refusal.value.cause.reason == said.reason
            return
        assert said.late == (now > model.deadline)
        model.versions.setdefault(name, []).append(Version(content, now, said.late))
        assert self.desk.hand_in(name, content) == len(model.versions[name])

    @rule(ms=st.sampled_from([LEASE_MS - 1, LEASE_MS, HOUR_MS, -HOUR_MS]))
    def move_clock(self, ms):
        self.desk.now = max(self.desk.now + ms, 1)

    @rule(after=st.sampled_from([0, 1]))
    def reach_deadline(self, after):
        self.desk.now = self.model.deadline + after

    @rule()
    def restart(self):
        self.desk.restart()

    # Workers

    @rule(meanwhile=st.sampled_from(["clock", "removal", "reopening", "restart"]), verdict=verdicts)
    def lose_a_worker(self, meanwhile, verdict):
        """It comes back with its report when another may have taken over."""
        if seats := self._claim():
            lost = self.claimed.pop()
            match meanwhile:
                case "clock":
                    self.move_clock(LEASE_MS if len(seats) == 1 else -HOUR_MS)
                case "removal":
                    self.remove_or_readmit(seats[0].name, by_ban=False)
                case "reopening":
                    self.reopen()
                case "restart":
                    self.restart()
            self._claim()
            self._report(*lost, verdict)

    @rule()
    def begin_claim(self):
        self.chosen.append((key := next(self.keys), self.desk.choose(key)))

    @rule()
    def end_claim(self):
        if self.chosen:
            self._take(*self.chosen.pop(0))

    @rule()
    def claim(self):
        self._claim()

    @rule(which=any_one, release=st.booleans())
    def renew(self, which, release):
        if self.claimed:
            key, job = self.claimed[-1 - which % len(self.claimed)]
            self.desk.renew(key, release)
            if self.model.is_last_claim(subject_of(job), key):
                self.model.leases[subject_of(job)] = key, self.desk.now + LEASE_MS
                if release:
                    del self.model.leases[subject_of(job)]

    @rule(which=any_one, verdict=verdicts)
    def report(self, which, verdict):
        if self.claimed:
            self._report(*self.claimed.pop(-1 - which % len(self.claimed)), verdict)

    @rule(jobs=st.integers(1, 4), verdict=verdicts)
    def work(self, jobs, verdict):
        """A worker that leaves what it can't build to others."""
        unable = set()
        for _ in range(jobs):
            if not self._claim(unable):
                return
            key, job = self.claimed.pop()
            self._report(key, job, verdict)
            unable |= {job.seats[0].entry} if verdict == "waiting" and not job.number else set()

    @rule(verdict=verdicts, swiss=st.booleans())
    def see_the_final_through(self, verdict, swiss):
        """Whatever went before, one worker ends it, or the organiser is told whom it waits for."""
        self.start_final(swiss)
        if self.model.status != "open":
            while any(map(self._is_held, self.model.leases)):
                self.move_clock(LEASE_MS)
            self.work(60, verdict)
            league = self.desk.league()
            if league.status == "closed":
                assert verdict == "waiting" and league.unbuilt
                assert all(each.stuck for each in league.unbuilt)
                self.reached["a final that waits"] += 1
                self.stop_waiting()
                assert self.model.status != "closed"
            assert league.status != "final"

    # The organiser and the operator

    @rule(later=st.booleans(), late_entry=st.booleans())
    def change(self, later, late_entry):
        if self.model.status == "open":
            self.model.deadline, self.model.late_entry = self.desk.now + later * HOUR_MS, late_entry
            self.desk.change(deadline=self.model.deadline, late_entry=late_entry)

    @rule(name=students, by_ban=st.booleans())
    def remove_or_readmit(self, name, by_ban):
        if name in self.model.versions:
            before = [row.name for row in self.desk.league().rows if row.place and row.name != name]
            out = self.model.banned if by_ban else self.model.removed
            out ^= {name}
            if by_ban:
                self.desk.ban(name, name in out)
            else:
                self.desk.change(**{"remove" if name in out else "readmit": name})
            assert [row.name for row in self.desk.league().rows if row.name in before] == before

    @rule(swiss=st.booleans())
    def start_final(self, swiss):
        model = self.model
        if model.status != "open":
            return
        if len(model.taking_part("good") | model.taking_part("waiting")) < 2:
            with pytest.raises(Refused, match="at least two"):
                self.desk.start_final()
        else:
            self.desk.start_final(swiss=swiss)
            model.status, model.excused = "closed", set()
            model.drop_games()

    @rule()
    def stop_waiting(self):
        if self.model.status == "closed":
            names = [each.name for each in self.desk.league().unbuilt]
            self.desk.start_final(without=names)
            self.model.excused |= set(names)
            self.work(8, "waiting")

    @rule()
    def reopen(self):
        model = self.model
        if model.games:
            with pytest.raises(Refused, match="discards"):
                self.desk.change(reopen=True)
            self.reached["a reopened final"] += 1
        self.desk.change(reopen=True, discard_final=bool(model.games))
        if model.status != "open":
            model.drop_games()
        model.status, model.finalists, model.games = "open", {}, []

    @rule()
    def retention(self):
        if self.model.status != "over":
            self.desk.prune()

    @rule()
    def export(self):
        model, rows = self.model, {row.name: row for row in self.desk.results()}
        assert sorted(rows) == STUDENTS
        for name, row in rows.items():
            if not (own := model.versions.get(name)):
                assert (row.place, row.problem) == (None, "nothing was handed in")
                continue
            kept = [(it.status, self.desk.download(it.entry)) for it in self.desk.versions(name)]
            assert kept == [(version.status, version.content) for version in own]
            used = own[row.version - 1]
            assert row.late == (used.was_late and used.handed_in_at > model.deadline)
            if row.place or own[-1].status != "good":
                assert f"Version {len(own)}, the latest," in row.note
            played = f"Version {row.version}{', the latest,' * (row.version == len(own))} played"
            assert row.note.startswith(played) == (name in model.finalists)
            assert bool(row.place) != bool(row.problem)

    @invariant()
    def the_table_is_the_models(self):
        model, league = self.model, self.desk.league()
        assert league.status == model.status
        playing = model.finalists or model.newest("good")
        placed = [row for row in league.rows if row.place]
        assert {row.name: row.version for row in placed} == {
            name: number for name, number in playing.items() if not model.is_out(name)
        }
        if model.status == "open":
            assert {it.name: it.version for it in league.unbuilt} == model.taking_part("waiting")
        if model.finalists:
            assert league.games == len(model.games)
            merits = [(row.points, row.tiebreak, row.wins) for row in placed]
            assert merits == sorted(merits, reverse=True)
            for row in placed:
                assert row.points - row.bye_points == pytest.approx(model.points()[row.name])
                assert 0 <= row.score <= 1
                top = placed[0]
                assert row.score * top.points == pytest.approx(top.score * row.points, abs=0.01)

    def teardown(self):
        if hasattr(self, "model"):
            self.export()

    def _is_held(self, subject):
        return self.model.is_held(subject, self.desk.now)

    def _claim(self, unable=()):
        key = next(self.keys)
        while (job := self._take(key, self.desk.choose(key, unable))) is None:
            pass
        return job.seats

    def _take(self, key, choice):
        model, job = self.model, self.desk.take(choice, key)
        if job and job.seats:
            assert not self._is_held(subject_of(job))
            model.leases[subject_of(job)] = key, self.desk.now + LEASE_MS
            self.claimed.append((key, job))
        elif model.status == "closed" and (status := self.desk.league().status) != "closed":
            good, waiting = model.taking_part("good"), model.taking_part("waiting")
            assert model.excused.issuperset(waiting)
            assert status == ("final" if len(good) > 1 else "open")
            model.status, model.finalists = status, good if status == "final" else {}
            self.reached["final" if model.finalists else "no final after all"] += 1
            self.reached["a final without somebody"] += bool(waiting and model.finalists)
        return job

    def _report(self, key, job, verdict):
        model, subject = self.model, subject_of(job)
        is_last = model.is_last_claim(subject, key)
        self.reached["a stale report"] += not is_last
        if job.number is None:
            self.desk.report_build(key, job.seats[0].entry, **VERDICTS[verdict])
            if is_last:
                model.end_build(*subject, verdict)
            return
        names = [seat.name for seat in job.seats]
        places = [1 + (int(key) + at * (int(key) // 2)) % len(names) for at in range(len(names))]
        counted = self.desk.report_game(key, job.number, places)
        is_the_same = all(model.is_out(it.name) == (it.entry is None) for it in job.seats)
        if counted or model.finalists:  # before a final, a game that was left may be dropped
            assert counted == (is_last and is_the_same)
        if is_last:
            del model.leases[subject]
        if counted and model.finalists:
            assert all(seat.version == model.finalists[seat.name] for seat in job.seats)
            places = [0 if model.is_out(n) else at for n, at in zip(names, places, strict=True)]
            model.games.append((names, places))
            if len(model.games) == self.desk.league().total:
                model.status = "over"
                self.reached["over"] += 1


def follow_terms(location, terms):
    desk, reached = Desk(location), Counter()
    chosen = settings(max_examples=terms, stateful_step_count=40, phases=[Phase.generate])
    try:
        run_state_machine_as_test(lambda: Term(desk, reached), settings=chosen)
    finally:
        desk.db.close()
    return {what for what, times in reached.items() if times}


def test_a_league_follows_the_model(database):
    assert "final" in follow_terms(database, 10)


@pytest.mark.bulk
def test_it_does_so_in_rare_terms_too(tmp_path):
    reached = follow_terms(str(tmp_path / "ketting.db"), 120)
    assert reached >= {"a final that waits", "a final without somebody", "a reopened final"}
    assert reached >= {"a stale report", "no final after all"}
