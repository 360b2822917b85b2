from itertools import islice

from ketting.chain import Board, Result
from ketting.protocol import Player
from ketting.replay import ChainReplay
from ketting_client.matches.arena import report
from ketting_client.matches.arena.evidence import Evidence, Sprt
from ketting_client.matches.conduct import Moment, NotedFault, PlayerConduct
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.schedule import pairings


def games(count, players=2, seats=2, *, different=True):
    """The player with the lower index always wins."""
    for pairing in islice(pairings(players, [Board()], 0, 0, 1, seats), count):
        places = tuple(sorted(pairing.seating).index(each) + 1 for each in pairing.seating)
        replay = ChainReplay(
            players=tuple(Player(str(each), bot=True) for each in pairing.seating),
            result=Result("last_standing", places),
            board=pairing.rows,
            steps=[(pairing.number * different, 1)],
        )
        conduct = [
            PlayerConduct(faults=[NotedFault(Moment(pairing.number, 1), "x")]) for _ in places
        ]
        yield PlayedGame(pairing.number, replay, conduct, pairing.seating)


def tallied(records, names="ab", sprt=None):
    evidence = Evidence(names, 2, sprt)
    for record in records:
        evidence.add(record)
    return evidence


def test_repeated_games_are_counted_but_are_no_evidence():
    once = tallied(games(2, different=False), sprt=Sprt(0, 30))
    often = tallied(games(200, different=False), sprt=Sprt(0, 30))
    assert (often.tally.games, often.tally.distinct_games, often.rows()[0].wins) == (200, 2, 200)
    assert often.sprt == once.sprt
    assert often.rows()[0].elo == once.rows()[0].elo
    assert often.rows()[0].win_rate_interval == once.rows()[0].win_rate_interval
    assert often.is_repeating
    assert "2 different games in 200" in "\n".join(report.lines(often, 1))
    assert tallied(games(200), sprt=Sprt(0, 30)).sprt.accepted == "H1"


def test_the_order_of_finishing_changes_nothing():
    forwards, backwards = (tallied([*games(90)][::way], sprt=Sprt(0, 60)) for way in (1, -1))
    assert (forwards.rows(), forwards.sprt) == (backwards.rows(), backwards.sprt)
    assert backwards.rows()[0].first_fault == "game 1, turn 1: x"


def test_games_behind_an_unfinished_one_count_but_do_not_stop_the_test():
    evidence = tallied([*games(200)][1:], sprt=Sprt(0, 30))
    evidence.close()
    assert (evidence.tally.games, evidence.rows()[0].win_rate) == (199, 1)
    assert evidence.sprt.accepted is None


def test_a_round_robin_has_a_cross_table_with_the_best_first():
    evidence = tallied(games(12, players=3), ["ann", "bob", "cas"])
    assert evidence.tally.cross_table() == [[None, 4, 4], [0, None, 4], [0, 0, None]]
    assert [each.win_rate for each in evidence.rows()] == [1, 0.5, 0]
    assert "2 bob 0-4 · 4-0" in [" ".join(line.split()) for line in report.lines(evidence, 1)]
