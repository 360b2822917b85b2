"""A league's Swiss rounds follow a tournament's rules."""

from contextlib import closing

from tests.server.leagues.desk import Desk

NAMES = {"Ann", "Bob", "Cas", "Dan", "Eva", "Fay", "Gus"}


def play_round(desk):
    """Play a round of three ties, and return who played."""
    assert desk.take(desk.choose("draw"), "draw") is None
    played = set()
    for key in "abc":
        job = desk.take(desk.choose(key), key)
        assert desk.report_game(key, job.number, [1, 1])
        played |= {seat.name for seat in job.seats}
    return played


def test_who_is_readmitted_gets_no_bye_for_having_missed_a_round(tmp_path):
    desk = Desk(str(tmp_path / "ketting.db"))
    with closing(desk.db):
        desk.open(NAMES, now=1000)
        for name in sorted(NAMES):
            desk.hand_in(name, b"good")
            desk.report_build("k", desk.take(desk.choose("k"), "k").seats[0].entry)
        desk.start_final(swiss=True, rounds=3)
        absent = min(play_round(desk))
        desk.change(remove=absent)
        assert play_round(desk) == NAMES - {absent}
        desk.change(readmit=absent)
        assert absent in play_round(desk)
