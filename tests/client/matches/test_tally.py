from itertools import islice

from ketting.chain import Board, Result
from ketting_client.matches.arena import report
from ketting_client.matches.conduct import Conduct
from ketting_client.matches.referee import Record, Turn
from ketting_client.matches.schedule import pairings
from ketting_client.matches.tally import Sprt, Tally


def games(count, players=2, seats=2, *, different=True):
    """The player with the lower index always wins."""
    for pairing in islice(pairings(players, [Board()], 0, 0, 1, seats), count):
        places = tuple(sorted(pairing.seating).index(each) + 1 for each in pairing.seating)
        turns = [Turn((pairing.number * different, 1))]
        conduct = [Conduct(faults=[f"game {pairing.number}"]) for _ in places]
        yield Record(pairing, turns, Result("last_standing", places), conduct)


def tallied(records, names="ab", **options):
    tally = Tally(names, **options)
    for record in records:
        tally.add(record)
    return tally


def test_repeated_games_are_counted_but_are_no_evidence():
    once = tallied(games(2, different=False), sprt=Sprt(0, 30))
    often = tallied(games(200, different=False), sprt=Sprt(0, 30))
    assert (often.games, often.distinct_games, often.standings[0].wins) == (200, 2, 200)
    assert often.sprt == once.sprt
    assert often.standings[0].elo == once.standings[0].elo
    assert often.standings[0].win_rate_interval == once.standings[0].win_rate_interval
    assert often.is_repeating
    assert "2 different games in 200" in "\n".join(report.lines(often, 1))
    assert tallied(games(200), sprt=Sprt(0, 30)).sprt.accepted == "H1"


def test_the_order_of_finishing_changes_nothing():
    forwards, backwards = (tallied([*games(90)][::way], sprt=Sprt(0, 60)) for way in (1, -1))
    assert (forwards.standings, forwards.sprt) == (backwards.standings, backwards.sprt)
    assert backwards.standings[0].first_fault == "game 1"


def test_games_behind_an_unfinished_one_count_but_do_not_stop_the_test():
    tally = tallied([*games(200)][1:], sprt=Sprt(0, 30))
    tally.close()
    assert (tally.games, tally.standings[0].win_rate, tally.sprt.accepted) == (199, 1, None)


def test_a_round_robin_has_a_cross_table_with_the_best_first():
    tally = tallied(games(12, players=3), ["ann", "bob", "cas"], seats=2)
    assert tally.cross_table.rows() == [[None, 4, 4], [0, None, 4], [0, 0, None]]
    assert [each.win_rate for each in tally.standings] == [1, 0.5, 0]
    assert "2 bob 0-4 · 4-0" in [" ".join(line.split()) for line in report.lines(tally, 1)]
