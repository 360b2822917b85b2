"""The rules of chain reaction."""

from ketting.chain.board import Board, Cell
from ketting.chain.game import PASS, Game, Outcome, Wave
from ketting.chain.maps import MAPS
from ketting.chain.turns import NotPlaying, Result

__all__ = ["MAPS", "PASS", "Board", "Cell", "Game", "NotPlaying", "Outcome", "Result", "Wave"]
