"""Plays one race on puzzles, in which the players take turns to have the machine to themselves."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from ketting import protocol as wire
from ketting.chain import Result
from ketting.games import Miss
from ketting.puzzles import Puzzle, SortedPuzzle, SortPuzzle, SumsPuzzle, generate
from ketting.replay import RaceReplay, RaceRound
from ketting.scoring import race_places, round_points
from ketting_client.matches.conduct import Moment, PlayerConduct
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing
from ketting_client.players.budget import Budget
from ketting_client.players.player import BotPlayer, Fault
from ketting_client.players.spec import Spec
from ketting_client.players.stopwatch import Stopwatch


class TimedAttempt(NamedTuple):
    """How far off an answer was, or None without one, and how long it took."""

    miss: Miss = None
    took_ms: int = 0


async def play_race(
    rules: Rules, pairing: Pairing, players: tuple[wire.Player, ...], specs: Sequence[Spec]
) -> PlayedGame:
    """Deal puzzles from the pairing's seed, and let each seat in turn attempt them all."""
    rng = Random(pairing.seed)
    deal = [
        generate(rules.game, rules.level, rng, rules.kind, rules.language)
        for _ in range(rules.puzzles)
    ]
    given, by_seat, conduct = [puzzle for puzzle, _ in deal], [], []
    for seat, spec in enumerate(specs, 1):
        # A text is hashed, so this seed says nothing of the one that makes the solutions.
        seed = Random(f"seat {seat} of {pairing.seed}").getrandbits(31)
        async with spec.create(rules.game, seed, rules.start_ms) as player:
            attempts, own = await _attempt_all(spec, player, rules, given, pairing.number)
        by_seat.append(attempts)
        conduct.append(own)
    rounds = [
        scored(puzzle, solution, attempts)
        for (puzzle, solution), *attempts in zip(deal, *by_seat, strict=True)
    ]
    scores = list(map(sum, zip(*(each.points for each in rounds), strict=True)))
    replay = RaceReplay(
        game=rules.game,
        players=players,
        settings={
            "seats": len(players),
            "rounds": rules.puzzles,
            "round_ms": rules.time.move_ms,
            "level": rules.level,
        },
        result=Result("finished", race_places(scores, [])),
        forfeits=[
            seat for seat, own in enumerate(by_seat, 1) if all(miss is None for miss, _ in own)
        ],
        rounds=rounds,
    )
    return PlayedGame(pairing.number, replay, conduct, pairing.seating)


async def _attempt_all(
    spec: Spec, player: BotPlayer, rules: Rules, puzzles: Sequence[Puzzle], number: int
) -> tuple[list[TimedAttempt], PlayerConduct]:
    """Get one player's answer to each puzzle. One that fails to start gets no more of them."""
    budget = Budget(rules.time.move_ms, rules.time.think_ms)
    attempts, conduct = [TimedAttempt()] * len(puzzles), PlayerConduct()
    for index, puzzle in enumerate(puzzles):
        when, watch = Moment(number, index + 1, "puzzle"), Stopwatch()
        try:
            await spec.make_ready(player, rules.game)
        except Fault as fault:
            conduct.add_failure(when, fault, player.take_output())
            break
        try:
            answer = await player.solve_timed(puzzle, budget, watch)
            attempts[index] = TimedAttempt(_miss(puzzle, answer), round(watch.own_ms))
        except Fault as fault:
            conduct.add_failure(when, fault, player.take_output())
        conduct.add_turn(watch)
        conduct.add_output(when, player.take_output())
    return attempts, conduct


def _miss(puzzle: Puzzle, answer: Any) -> Miss:
    """Measure an answer. One that leaves the puzzle no better than it came is none."""
    miss = puzzle.miss(answer)
    if miss and isinstance(puzzle, SumsPuzzle) and miss >= puzzle.miss([]):
        return None
    if miss and isinstance(puzzle, SortPuzzle) and miss >= puzzle.miss(list(puzzle.words)):
        return None
    return miss


def scored(puzzle: Puzzle, solution: Any, attempts: Sequence[TimedAttempt]) -> RaceRound:
    """Score one puzzle as a room does."""
    by_time = sorted(enumerate(attempts, 1), key=lambda each: each[1].took_ms)
    return RaceRound(
        puzzle,
        attempts=[(seat, miss) for seat, (miss, _) in by_time if miss is not None],
        misses=[miss for miss, _ in attempts],
        points=round_points(attempts, isinstance(puzzle, SortedPuzzle)),
        solution=solution,
    )
