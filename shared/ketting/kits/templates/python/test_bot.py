"""Tries the bot on positions. The rules are Ketting's own, so they need no test here."""

import unittest

from bot import choose

from ketting.chain import MAPS, Board, Game


class BotTest(unittest.TestCase):
    def test_it_wins_when_it_can(self) -> None:
        game = Game(Board(3, 3)).play(1, 1).play(2, 1)
        self.assertEqual(choose(game, time_ms=1000), (1, 1))

    def test_it_plays_legal_moves_between_walls(self) -> None:
        game = Game(MAPS["maze"], seats=3)
        while game.next and game.turn <= 20:
            move = choose(game, time_ms=20)
            self.assertIn(move, game.legal_moves())
            game = game.play(*move)
