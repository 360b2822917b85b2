"""Which games a contest plays. All of it follows from the seed, and more games only add to it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, cycle, islice
from random import Random

from ketting.chain import Board
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing, games_in_a_round, pairings

_USUAL_GAMES_EACH = 20


def schedule(rules: Rules, players: int, seed: int) -> Iterator[Pairing]:
    """Games without end, numbered from 1. In a race, a pairing's seed gives the puzzles."""
    games = _heats if rules.is_race else _round_robins
    return (replace(game, number=n) for n, game in enumerate(games(rules, players, seed), 1))


def length(rules: Rules, players: int, rounds: int | None, games: int | None) -> int:
    """How many games to play, such that everybody has as many. In a round, all meet all."""
    if players < 2:
        return 0
    if rules.is_race:
        in_a_round = step = math.ceil(players / rules.seats)
        games_each = 1
    else:
        in_a_round = len(rules.boards) * games_in_a_round(players, rules.seats)
        # After this many, everybody has been in each seat equally often on each board.
        step = len(rules.boards) * players * rules.seats
        games_each = in_a_round * rules.seats // players
    if games is None:
        return in_a_round * (rounds or math.ceil(_USUAL_GAMES_EACH / games_each))
    whole_rounds, rest = divmod(games, in_a_round)
    return whole_rounds * in_a_round + min(step * math.ceil(rest / step), in_a_round)


def _round_robins(rules: Rules, players: int, seed: int) -> Iterator[Pairing]:
    """The arena's, on every board at once: the boards take turns, with a table each."""
    rng, walls = Random(seed), rules.walls / 100
    by_board = [
        pairings(players, [board], walls, rules.opening, rng.getrandbits(64), rules.seats)
        for board in map(Board.from_rows, rules.boards)
    ]
    for games in cycle(by_board):
        yield from islice(games, rules.seats)


def _heats(rules: Rules, players: int, seed: int) -> Iterator[Pairing]:
    """A round's heats have the same puzzles, and differ by one seat at most."""
    rng, heats = Random(seed), math.ceil(players / rules.seats)
    for _ in count():
        order, puzzles = rng.sample(range(players), players), rng.getrandbits(31)
        for heat in range(heats):
            yield Pairing(0, (), (), tuple(order[heat::heats]), puzzles)
