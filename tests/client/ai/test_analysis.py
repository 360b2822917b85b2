import math
import random
from functools import cache

import pytest

from ketting.chain import PASS, Board, Game
from ketting.chain.review import accuracy
from ketting_client import ai
from ketting_client.ai.analysis import calibration, position_analysis
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.analysis.losing_turn import LosingTurns
from ketting_client.ai.analysis.proof import Prover
from ketting_client.ai.analysis.reviewer import Reviewer
from tests.client.ai.positions import eventful_game, wins

SMALL = [(Board(2, 2), 2), (Board(5, 1), 2), (Board(3, 2), 2), (Board(3, 2, [(1, 1)]), 3)]
SMALL += [(Board(3, 2), 3), (Board(6, 1), 4), (Board(3, 3, [(1, 1), (3, 1), (1, 3)]), 2)]
WIN_IN_ONE = Game(Board(3, 3)).play(1, 1).play(2, 1)


@cache
def forces_a_win(game, seat):
    """By the rules alone, with every pass of every seat and nothing cut short."""
    if game.result:
        return game.alive == (seat,) and game.result.reason == "last_standing"
    moves = (*game.legal_moves(), PASS)
    outcomes = (forces_a_win(game.play(*move), seat) for move in moves)
    return (any if game.next == seat else all)(outcomes)


def positions_of(board, seats, rng):
    game, passing = Game(board, seats), rng.choice([0, 0.2, 0.7])
    while game.next:
        yield game
        passes = rng.random() < (passing / 4 if game.opening else passing)
        game = game.play(*(PASS if passes else rng.choice(game.legal_moves())))


@pytest.mark.parametrize(("board", "seats"), SMALL)
def test_proofs_agree_with_an_exhaustive_solver(board, seats):
    rng, prover, proofs = random.Random(1), Prover(), 0
    for game in {game for _ in range(25) for game in positions_of(board, seats, rng)}:
        winner = next((seat for seat in game.alive if forces_a_win(game, seat)), None)
        # A search that is cut short may know less, and must leave nothing false behind.
        hasty, thorough = (prover.prove(game, Effort(ms)) for ms in (0, 1000))
        assert hasty is None or hasty[0] == winner, game.to_text()
        assert (thorough and thorough[0]) == winner, game.to_text()
        if winner == game.next:
            assert forces_a_win(game.play(*thorough[1]), winner)
            proofs += 1
    assert proofs


def test_a_rival_that_can_stall_is_not_beaten():
    game = WIN_IN_ONE
    for _ in range(3):
        game = game.play(*PASS)
    assert position_analysis.analyse(game, Effort(20)).chances[0] > 0.5
    game = game.play(*PASS).play(*PASS)
    analysis = position_analysis.analyse(game, Effort(20))
    assert analysis.proven is None
    assert analysis.chances[1] >= 0.5


def test_passes_in_round_one_count_towards_a_stall():
    game = Game(Board(11, 1), seats=9).play(1, 1).play(4, 1)
    for _ in range(6):
        game = game.play(*PASS)
    assert game.play(*PASS).result.reason == "stalled"
    assert position_analysis.analyse(game, Effort(20)).proven is None


def test_a_win_is_certain_and_comes_first():
    analysis = ai.analyse(WIN_IN_ONE, think_ms=0)
    best = analysis.moves[0]
    assert (analysis.proven, analysis.chances, best.chance) == (1, [1, 0], 1)
    assert best.line == [(best.x, best.y)] == [(1, 1)]


def test_a_finished_game_has_no_moves():
    assert ai.analyse(WIN_IN_ONE.play(1, 1)) == ai.Analysis([1, 0], [], 1)
    assert ai.analyse(Game().play(*PASS).play(*PASS)) == ai.Analysis([0.5, 0.5], [], None)


def test_any_position_gets_chances_and_lines_that_can_be_played():
    rng = random.Random(2)
    games = [game for _ in range(12) for game in eventful_game(rng)]
    for game in [*rng.sample(games, 30), Game(Board(32, 32), 9), Game(Board(32, 32))]:
        analysis = position_analysis.analyse(game, Effort(2))
        assert math.isclose(sum(analysis.chances), 1)
        assert {seat for seat, chance in enumerate(analysis.chances, 1) if chance} <= {*game.alive}
        chances = [move.chance for move in analysis.moves]
        assert chances == sorted(chances, reverse=True)
        assert chances[0] == analysis.chances[game.next - 1]
        assert (1 in analysis.chances) == bool(analysis.proven)
        if any(wins(game, move) for move in game.legal_moves()):
            assert analysis.proven == game.next
        for move in analysis.moves:
            later = game
            for cell in move.line:
                assert later.outcome(*cell) != "illegal"
                later = later.play(*cell)


def test_every_file_of_weights_is_calibrated():
    assert {*calibration.factors()} == {path.stem for path in calibration.FILE.parent.glob("*.npz")}


def test_a_missed_win_is_a_blunder_and_the_win_is_not():
    either_wins = Game(Board(3, 2)).play(1, 1).play(1, 2)
    missed, taken = (Reviewer(5).review(either_wins, move) for move in [PASS, (1, 1)])
    assert missed.loss == 1
    assert (missed.mark, missed.best, missed.proven) == ("blunder", (1, 1), 1)
    assert (1, 1) in missed.good
    assert PASS not in missed.good
    assert (taken.loss, taken.mark, taken.good) == (0, None, [])


def test_the_better_player_is_more_accurate_and_a_review_repeats():
    game, played, players = Game(Board(5, 5)), [], [ai.create("random", 1), ai.create("hard", 1)]
    while game.next:
        played.append((game, players[game.next - 1].choose(game, 60_000)))
        game = game.play(*played[-1][1])
    first, second = ([each.review(*turn) for turn in played] for each in (Reviewer(3), Reviewer(3)))
    assert first == second
    weak, strong = accuracy(first, 2)
    assert 0 < weak < strong - 0.1 < 0.9
    assert all(0 <= turn.loss <= turn.chances[turn.seat - 1] + 1e-4 for turn in first)


def test_a_game_is_lost_at_the_turn_that_gave_it_away():
    # Seat 1 could win in turn 3, but hands that win to seat 2.
    game, turns = Game(Board(3, 2)), []
    for move in [(1, 1), (1, 2), PASS, (1, 2)]:
        turns.append((game, move))
        game = game.play(*move)
    assert LosingTurns().find(turns, 1).turn == 3
    assert LosingTurns().find(turns[:1], 2) is None
