import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ketting import InvalidInput
from ketting.chain import PASS, Board, Game
from ketting_client import ai
from ketting_client.ai.searching import STRENGTHS
from tests.client.ai.positions import eventful_game, explosions, wins

# `medium` and `hard` stop after a fixed amount of work, so with time to spare they repeat exactly.
AMPLE_MS = 60_000


def play(players, game):
    moves = []
    while game.next:
        moves.append(players[game.next - 1].choose(game, AMPLE_MS))
        game = game.play(*moves[-1])
    return game, moves


def games_won(level, rival, seats, games):
    won = 0
    for number in range(games):
        seat = number % seats + 1
        players = [ai.create(rival, number * seats + other) for other in range(seats)]
        players[seat - 1] = ai.create(level, number)
        won += play(players, Game(Board(5, 6), seats))[0].alive == (seat,)
    return won


@pytest.mark.parametrize("level", ai.LEVELS)
def test_every_move_is_legal(level):
    player = ai.create(level, seed=1)
    for seed in range(25):
        for game in eventful_game(random.Random(seed)):
            may_pass = level == "max" and len(game.alive) == 2 and not (game.opening or game.idle)
            assert player.choose(game, 1) in game.legal_moves() + [PASS] * may_pass


def in_a_bind():
    """Seat 2 is to move, and loses wherever it places. So does seat 1, if it were to move."""
    game = Game(Board(3, 2))
    for move in [(1, 1), (3, 1), (1, 1), (1, 1), (3, 2)]:
        game = game.play(*move)
    return game


@pytest.mark.parametrize("level", ai.LEVELS)
def test_only_max_passes_where_every_placement_loses(level):
    assert (ai.create(level, seed=1).choose(in_a_bind(), AMPLE_MS) == PASS) == (level == "max")


def test_max_places_after_a_pass_so_that_the_game_does_not_stall():
    game, moves = play([ai.create("max", seed=1)] * 2, in_a_bind())
    assert moves[0] == PASS != moves[1]
    assert game.alive == (2,)


@pytest.mark.parametrize("level", ["medium", "hard", "max"])
def test_a_win_in_one_is_taken_even_without_time(level):
    player, chances = ai.create(level, seed=1), 0
    for seed in range(60):
        for game in eventful_game(random.Random(seed)):
            if any(wins(game, move) for move in explosions(game)):
                chances += 1
                assert wins(game, player.choose(game, 0)), game
    assert chances > 100


@pytest.mark.parametrize("seats", [2, 9])
def test_the_largest_board_to_the_end(seats):
    rng, player, game = random.Random(1), ai.create("max", seed=1), Game(Board(32, 32), seats)
    while game.next:
        move = player.choose(game, 2) if game.turn % 25 == 0 else None
        while move is None or (game.turn % 25 and game.outcome(*move) != "placed"):
            move = rng.choice(game.board.cells)
        assert game.outcome(*move) != "illegal"
        game = game.play(*move)


@pytest.mark.parametrize("seats", range(2, 10))
def test_a_deep_search_of_round_one_on_the_smallest_board_ends(seats):
    game = Game(Board(seats + 2, 1), seats)
    assert ai.create("hard", seed=1).choose(game, AMPLE_MS) in game.legal_moves()


@pytest.mark.parametrize("level", ai.LEVELS)
def test_a_finished_game_gets_a_pass(level):
    assert ai.create(level).choose(Game().resign(1), 10) == PASS


@pytest.mark.parametrize(
    ("level", "rival"), [("easy", "random"), ("medium", "easy"), ("hard", "medium")]
)
@pytest.mark.bulk
def test_a_level_beats_the_one_below(level, rival):
    assert games_won(level, rival, seats=2, games=40) >= 30


@pytest.mark.bulk
def test_max_beats_hard(monkeypatch):
    # A limit on work stands in for its clock, so that a busy machine plays the same games.
    nodes = min(STRENGTHS["max"].nodes, 10_000)
    monkeypatch.setitem(STRENGTHS, "max", STRENGTHS["max"]._replace(nodes=nodes))
    assert games_won("max", "hard", seats=2, games=16) >= 13


@pytest.mark.parametrize(("level", "rival"), [("medium", "easy"), ("hard", "medium")])
@pytest.mark.bulk
def test_a_level_wins_twice_its_share_among_four(level, rival):
    assert games_won(level, rival, seats=4, games=40) >= 20


@pytest.mark.parametrize("seats", [2, 3])
def test_players_in_threads_play_as_they_do_alone(seats):
    def moves(seed):
        return play([ai.create("hard", seed)] * seats, Game(Board(5, 5), seats))[1]

    alone = [moves(seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(moves, range(4))) == alone
    assert len({tuple(game) for game in alone}) > 1


@pytest.mark.parametrize("seats", [2, 3])
def test_python_runs_on_during_a_search_which_ends_at_its_deadline(seats):
    ai.prepare("max")
    player = ai.create("max")
    search = player._search
    thread = threading.Thread(target=player.choose, args=(Game(seats=seats), AMPLE_MS))
    thread.start()
    while not search.nodes:
        thread.join(0.001)
    assert not search.stopped
    search.deadline = 0
    thread.join()
    assert search.stopped


def test_preparing_loads_all_weights_so_that_no_move_waits_for_them():
    code = """if True:
        from ketting_client import ai
        from ketting_client.ai.engine import weights
        ai.prepare("max")
        assert weights.shipped.cache_info().currsize == len(list(weights._SHIPPED.glob("*.npz")))
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_simple_levels_do_without_numba():
    code = """if True:
        import sys
        from ketting.chain import Game
        from ketting_client import ai
        for level in ("random", "easy"):
            ai.prepare(level)
            ai.create(level).choose(Game(), 10)
        assert not {"numba", "numpy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("function", [ai.prepare, ai.create])
def test_an_unknown_level_is_told_the_choices(function):
    with pytest.raises(InvalidInput, match="random, easy, medium, hard, max"):
        function("best")
