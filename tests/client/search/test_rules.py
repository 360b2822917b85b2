"""The kit against `ketting.chain`, as machine code and as plain Python."""

import copy
import doctest
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from ketting.chain import PASS, Board, Game, NotPlaying
from ketting.errors import InvalidInput, KettingError
from ketting_client.fast_rules import rules
from ketting_client.search import Position, byte_layout, playouts, random_games
from ketting_client.search import position as position_module
from tests.client.ai.positions import eventful_game


@pytest.fixture(params=["compiled", "plain"])
def either_way(request, monkeypatch):
    assert byte_layout.place is not rules.place
    if request.param == "plain":
        monkeypatch.setattr(position_module, "place", rules.place)
        monkeypatch.setattr(random_games, "play_games", rules.play_games)


def seen(game):
    spots = [*game.board.cells, *game.board.walls, PASS, (40, 1)]
    return (
        (game.next, game.alive, game.legal_moves()),
        [game.cells_of(seat) for seat in range(10)],
        [(game.owner_at(*spot), game.points_at(*spot)) for spot in spots],
    )


def any_move(game, rng, passes):
    if rng.random() < passes:  # which may be a wall, a rival's cell or off the board
        anywhere = rng.randint(-1, game.board.width + 1), rng.randint(-1, game.board.height + 1)
        return rng.choice([PASS, anywhere])
    return rng.choice(game.legal_moves())


def test_a_position_plays_and_undoes_as_the_rules_do(either_way):
    rng, met = random.Random(1), Counter()
    for _ in range(80):
        starts = list(eventful_game(rng, max_side=6))
        games = [rng.choice([starts[0], rng.choice(starts[:9]), rng.choice(starts)])]
        position, passes = Position(games[0]), rng.choice([0.05, 0.05, 0.3, 0.95])
        for _ in range(50):
            if len(games) > 1 and (not games[-1].next or rng.random() < 0.2):
                games.pop()
                position.undo()
            else:
                move = any_move(games[-1], rng, passes)
                games.append(games[-1].play(*move))
                position.play(*move)
            game = games[-1]
            assert seen(position) == seen(game)
            if rng.random() < 0.3:
                assert (position.to_game(), position.to_game().result) == (game, game.result)
            is_out = set(range(1, game.seats + 1)) - set(game.alive)
            met.update([game.seats, game.result and game.result.reason])
            met["resigned"] += any(map(game.cells_of, is_out))
            met["walls"] += bool(game.board.walls)
    ends = "last_standing", "stalled", "nobody_left"
    assert [each for each in (*range(2, 10), *ends, "resigned", "walls") if not met[each]] == []


def by_the_rules(game, n, seed):
    """The kit's own dice, thrown on a `Game`."""
    board, wins = byte_layout.layout_of(game.board), [0] * game.seats
    work = board.work()
    work[rules.DICE] = random.Random(seed).getrandbits(rules.DICE_BITS)
    for _ in range(n):
        end = game
        while end.next:
            end = end.play(*board.moves[rules.random_move(board.cells(end), work, end.next)])
        wins[end.result.places.index(1)] += 1
    return wins


def test_playouts_are_the_games_that_the_rules_give(either_way):
    rng = random.Random(2)
    for seed in range(60):
        games = list(eventful_game(rng, max_side=5))
        for game in (rng.choice(games[:9]), rng.choice(games)):
            assert playouts(game, 3, seed) == by_the_rules(game, 3, seed), (game.to_state(), seed)


def test_the_largest_board_holds_its_longest_explosions():
    game, rng = Game(Board(32, 32), 9), random.Random(3)
    position = Position(game)
    while game.next:
        move = rng.choice(position.legal_moves())
        game = game.play(*move)
        position.play(*move)
        assert position.alive == game.alive
        if game.turn % 500 == 0:
            assert seen(position) == seen(game)
    assert sum(playouts(Game(Board(32, 32), 9), 5)) == 5


def test_every_legal_move_is_as_likely():
    def chances(game):
        if not game.next:
            return [float(place == 1) for place in game.result.places]
        after = [chances(game.play(*move)) for move in game.legal_moves()]
        return [sum(column) / len(after) for column in zip(*after, strict=True)]

    game, n = Game(Board(3, 2, [(3, 2)]), 3), 100_000
    assert [wins / n for wins in playouts(game, n, 4)] == pytest.approx(chances(game), abs=0.006)


def test_a_seed_repeats_the_games_also_in_threads():
    def wins(seed):
        return playouts(Game(seats=4), 600, seed)

    with ThreadPoolExecutor(2) as threads:
        one, same, other = threads.map(wins, [0, 0, 1])
    assert one == same != other
    assert sum(one) == 600
    random.seed(5)
    first, second = wins(None), wins(None)
    random.seed(5)
    assert wins(None) == first != second


def test_playouts_start_where_a_position_is_and_leave_it_there():
    position, game = Position(Game()), Game().play(2, 3)
    position.play(2, 3)
    assert playouts(position, 50, 1) == playouts(game, 50, 1)
    assert seen(position) == seen(game)


def test_a_finished_game_counts_for_an_unshared_winner_only():
    won = Game(Board(2, 2)).play(1, 1).play(2, 1).play(1, 1)
    assert playouts(won, 7) == [7, 0]
    assert seen(Position(won)) == seen(won)
    assert playouts(Game().play(*PASS).play(*PASS), 7) == [0, 0]
    with pytest.raises(NotPlaying):
        Position(won).play(1, 1)


@pytest.mark.parametrize(("owner", "wins"), [("2", [0, 5, 0]), ("3", [0, 0, 0])])
def test_playouts_end_also_where_the_mover_has_no_move(owner, wins, either_way):
    state = {"turn": 9, "next": 1, "alive": [1, 2], "opening": False, "idle": 0}
    game = Game.from_state(state | {"owners": [owner * 3] * 2, "points": ["111"] * 2}, 3)
    assert playouts(game, 5, 1) == wins


def test_wrong_calls_are_named():
    assert playouts(Game(), 0) == [0, 0]
    with pytest.raises(InvalidInput, match="0 or more, not -1"):
        playouts(Game(), -1)
    with pytest.raises(TypeError, match="integer"):
        playouts(Game(), 2.5)
    with pytest.raises(KettingError, match="no move to undo"):
        Position(Game()).undo()


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_a_copy_goes_its_own_way(duplicate):
    game = Game(Board(3, 3)).play(1, 1)
    position = Position(game)
    position.play(3, 3)
    twin = duplicate(position)
    twin.play(1, 1)
    assert seen(twin) == seen(game.play(3, 3).play(1, 1))
    assert seen(position) == seen(game.play(3, 3))
    twin.undo()
    twin.undo()
    assert seen(twin) == seen(game)


def test_the_docstrings_are_true():
    outcome = doctest.testmod(position_module)
    assert outcome.attempted
    assert not outcome.failed
