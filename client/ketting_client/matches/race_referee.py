"""Plays one race on puzzles, in which the players take turns to have the machine to themselves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ketting.games import Miss
from ketting.puzzles import Puzzle, SortedPuzzle
from ketting.replay import RaceRound
from ketting.scoring import round_points
from ketting_client.matches.conduct import Conduct
from ketting_client.players.budget import Budget
from ketting_client.players.player import Fault, Player
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch


class Attempt(NamedTuple):
    """Without an answer, `miss` is None."""

    miss: Miss = None
    took_ms: int = 0


async def attempt_all(
    spec: Spec, player: Player, game: str, puzzles: Sequence[Puzzle], budget: Budget, number: int
) -> tuple[list[Attempt], Conduct]:
    """One player's answer to each puzzle. One that fails to start gets no more of them."""
    attempts, conduct = [Attempt()] * len(puzzles), Conduct()
    for index, puzzle in enumerate(puzzles):
        when, watch = f"game {number}, puzzle {index + 1}", Stopwatch()
        try:
            await spec.make_ready(player, game)
        except Fault as fault:
            conduct.add_failure(when, fault, player.take_output())
            break
        try:
            answer = await player.solve_timed(puzzle, budget, watch)
            attempts[index] = Attempt(puzzle.miss(answer), round(watch.own_ms))
        except Fault as fault:
            conduct.add_failure(when, fault, player.take_output())
        conduct.add_turn(watch)
        conduct.add_output(when, player.take_output())
    return attempts, conduct


def scored(puzzle: Puzzle, solution: Any, attempts: Sequence[Attempt]) -> RaceRound:
    """Score one puzzle as a room does."""
    by_time = sorted(enumerate(attempts, 1), key=lambda each: each[1].took_ms)
    return RaceRound(
        puzzle,
        attempts=[(seat, miss) for seat, (miss, _) in by_time if miss is not None],
        misses=[miss for miss, _ in attempts],
        points=round_points(attempts, isinstance(puzzle, SortedPuzzle)),
        solution=solution,
    )
