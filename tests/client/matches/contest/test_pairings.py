from collections import Counter
from itertools import combinations, islice

import pytest

from ketting.chain import Board
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import contest_length, contest_pairings
from ketting_client.players.budget import TimeControl

TIME = TimeControl(100)
BOARDS = (Board(4, 4).rows, Board(5, 5).rows)


def games(rules, players, rounds=None, about=None, seed=1):
    return list(
        islice(
            contest_pairings(rules, players, seed), contest_length(rules, players, rounds, about)
        )
    )


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (5, 2), (6, 2), (7, 3), (9, 9), (12, 9)])
def test_in_a_round_all_meet_all_on_every_board_and_sit_everywhere_equally(players, seats):
    played = games(Rules(time=TIME, seats=seats, boards=BOARDS), players, rounds=1)
    assert [game.number for game in played] == list(range(1, len(played) + 1))
    met = {(g.rows, *pair) for g in played for pair in combinations(sorted(g.seating), 2)}
    assert len(met) == players * (players - 1)
    sat = Counter((game.rows, *each) for game in played for each in enumerate(game.seating))
    assert (len(sat), len(set(sat.values()))) == (2 * players * seats, 1)


def test_the_seed_gives_the_schedule_and_more_rounds_add_to_it():
    rules = Rules(time=TIME, boards=BOARDS, walls=10)
    assert games(rules, 4, 1) == games(rules, 4, 3)[:24] != games(rules, 4, 1, seed=2)


def test_by_default_everybody_has_twenty_games_or_a_whole_round():
    assert [contest_length(Rules(time=TIME), n, None, None) for n in (1, 2, 6, 40)] == [
        0,
        20,
        60,
        1560,
    ]


def test_a_number_of_games_is_shared_equally():
    played = games(Rules(time=TIME, boards=BOARDS), 400, about=3000)
    assert set(Counter(each for game in played for each in game.seating).values()) == {16}


def test_a_large_race_has_heats_with_the_same_puzzles():
    first, second, third, _ = games(Rules(time=TIME, game="sums", seats=64), 65, rounds=2)
    assert sorted(first.seating + second.seating) == list(range(65))
    assert (len(first.seating), len(second.seating)) == (33, 32)
    assert first.seed == second.seed != third.seed
