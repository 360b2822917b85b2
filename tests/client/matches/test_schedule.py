from collections import Counter
from itertools import combinations, islice

import pytest

from ketting.chain import MAPS, Board, Game
from ketting_client.matches.schedule import games_in_a_round, pairings


@pytest.mark.parametrize("players", [2, 3, 9])
def test_a_set_has_one_opening_and_each_player_in_each_seat(players):
    schedule = pairings(players, [Board(6, 6), MAPS["ring"]], 0.2, 2, seed=1)
    sets = [list(islice(schedule, players)) for _ in range(3)]
    for games in sets:
        assert len({(game.rows, game.opening) for game in games}) == 1
        for seat in zip(*(game.seating for game in games), strict=True):
            assert sorted(seat) == list(range(players))
    assert [len(games[0].rows) for games in sets] == [6, 10, 6]
    assert "".join(sets[0][0].rows).count("X") == 7
    assert sets[0][0].rows != sets[2][0].rows


def test_an_opening_puts_nobody_out_even_on_the_smallest_board():
    for pairing in islice(pairings(3, [Board(5, 1)], 0.5, 10, seed=2), 30):
        game = Game(Board.from_rows(pairing.rows), 3)
        for move in pairing.opening:
            game = game.play(*move)
        assert pairing.opening
        assert game.alive == (1, 2, 3)


@pytest.mark.parametrize("seats", range(2, 10))
def test_in_a_round_all_meet_and_have_each_seat_equally_often(seats):
    for players in (*range(seats, 14), 40):
        schedule = pairings(players, [Board()], 0, 0, 1, seats)
        seatings = [game.seating for game in islice(schedule, games_in_a_round(players, seats))]
        met = Counter(pair for seating in seatings for pair in combinations(sorted(seating), 2))
        assert set(met) == set(combinations(range(players), 2))
        assert seats > 2 or set(met.values()) == {2}
        sat = Counter(each for seating in seatings for each in enumerate(seating))
        assert (len(sat), len(set(sat.values()))) == (players * seats, 1)
