"""What the limits and retention leave of a league."""

import pytest

from ketting.protocol import Refused
from tests.server.leagues.desk import Desk


@pytest.fixture
def desk(tmp_path):
    desk = Desk(str(tmp_path / "ketting.db"))
    desk.open(["Ann", "Bob"], now=1000, deadline=2000)
    yield desk
    desk.db.close()


def build(desk, **report):
    [seat] = desk.take(desk.choose("k"), "k").seats
    desk.report_build("k", seat.entry, **report)
    return seat.entry


def test_a_version_that_may_yet_play_outlasts_a_hundred_that_fail(desk):
    desk.hand_in("Ann", b"good")
    first = build(desk, problem="it needs gcc", unable=True)
    for _ in range(101):
        desk.hand_in("Ann", b"bad")
        build(desk, problem="no")
    assert [each.version for each in desk.versions("Ann")] == [1, *range(3, 103)]
    assert build(desk) == first and desk.league().rows[0].place == 1


def test_retention_waits_for_a_final_that_has_been_played(desk):
    for name in ("Ann", "Bob"):
        desk.hand_in(name, b"good")
        build(desk)
    desk.start_final(rounds=1)
    job = None
    for status in ("closed", "final", "final"):
        desk.prune()
        assert desk.league().status == status
        job = job or desk.take(desk.choose("k"), "k")
    desk.report_game("k", job.number, [1, 2])
    desk.prune()
    with pytest.raises(Refused, match="there is no league"):
        desk.league()


def test_a_stored_final_of_no_games_stays_and_can_be_reopened(desk):
    desk.hand_in("Ann", b"good")
    build(desk)
    ann = desk.db.value("SELECT id FROM league_entrants")
    final = f'{{"swiss":false,"rounds":0,"seed":1,"field":[["{ann}",1]],"drawn":0}}'
    desk.db.run("UPDATE leagues SET stage = 'over', final = ?", final)
    desk.prune()
    assert [(row.name, row.games) for row in desk.results()] == [("Ann", 0)]
    desk.change(reopen=True)
    assert desk.hand_in("Bob", b"good") == 1
