"""The analysis of one position."""

from ketting.chain import Cell, Game
from ketting_client.ai.analysis.analyst import Analyst, Verdict, warm_up
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.analysis.rated_moves import Analysis, Move

_MOVES_TRIED, _MOVES_SHOWN = 10, 5
_LINE_TURNS = 6
_POSITION_SHARE, _OTHER_MOVES_SHARE, _LINES_SHARE = 0.55, 0.3, 0.1


def analyse(game: Game, effort: Effort) -> Analysis:
    warm_up()
    analyst = Analyst()
    verdict = analyst.judge(game, effort.part(_POSITION_SHARE))
    if not game.next:
        return Analysis(verdict.chances, [], verdict.proven)
    best, *others = candidates(game, verdict)[:_MOVES_TRIED]
    chances = {best: verdict.chances[game.next - 1]}
    for move in others:
        after = analyst.judge(game.play(*move), effort.part(_OTHER_MOVES_SHARE / len(others)))
        # The longer search found this move no better than its own choice.
        chances[move] = min(after.chances[game.next - 1], chances[best])
    shown = sorted(chances, key=lambda move: -chances[move])[:_MOVES_SHOWN]
    each_turn = effort.part(_LINES_SHARE / _MOVES_SHOWN / _LINE_TURNS)
    moves = [Move(*move, chances[move], _line(analyst, game, move, each_turn)) for move in shown]
    return Analysis(verdict.chances, moves, verdict.proven)


def candidates(game: Game, verdict: Verdict) -> list[Cell]:
    """List every move, the most promising first. A pass is among them only if it is the best."""
    return list(dict.fromkeys([*verdict.promising, *game.legal_moves()]))


def _line(analyst: Analyst, game: Game, move: Cell, effort: Effort) -> list[Cell]:
    line = [move]
    while (game := game.play(*line[-1])).next and len(line) < _LINE_TURNS:
        line.append(analyst.judge(game, effort).promising[0])
    return line
