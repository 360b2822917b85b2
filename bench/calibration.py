"""Whether the analysis's chances come true: `python bench/calibration.py [--fit] [--seats 4]`.

`hard` plays fresh games against itself, and each tenth of the chances that `analyse` gives is set
beside the share that went on to win. With `--fit`, other games give the factors for the shipped
weights instead. Searches are limited by work, so a busy machine changes nothing but the wait.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from collections.abc import Iterator

from ketting.chain import MAPS, Board, Game
from ketting.chain.review import final_chances
from ketting_client import ai
from ketting_client.ai.analysis import calibration
from ketting_client.ai.analysis.analyst import Analyst
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.engine import weights

DUEL_BOARDS = (Board(6, 6), Board(7, 7), Board(6, 9), Board(8, 8), Board(10, 10))
CROWD_BOARDS = (Board(5, 5), Board(6, 6), Board(7, 7))
WALLED_BOARDS = tuple(board for board in MAPS.values() if board.walls)
# The boards, the seats, and the number of games. From 180 games, a factor can be off by half.
FITTED = (
    (DUEL_BOARDS, 2, 540),
    (WALLED_BOARDS, 2, 360),
    (CROWD_BOARDS, 3, 360),
    (CROWD_BOARDS, 4, 540),
)
MEASURED = {2: (DUEL_BOARDS, 800), 4: (CROWD_BOARDS, 1500)}
FACTORS = [hundredths / 100 for hundredths in range(30, 301)]
SAMPLED = 0.2  # of the positions, as neighbours tell much the same
RANDOM_ROUNDS = 2
NO_HURRY_MS = 60_000


def samples(
    boards: tuple[Board, ...], seats: int, games: int, rng: random.Random
) -> Iterator[tuple[Game, list[float]]]:
    """Positions, each with the seats' shares of the win in the end."""
    for _ in range(games):
        game, seen = Game(rng.choice(boards), seats), []
        opener, player = (ai.create(level, rng.getrandbits(32)) for level in ("random", "hard"))
        while not game.result:
            if rng.random() < SAMPLED:
                seen.append(game)
            mover = opener if game.turn <= RANDOM_ROUNDS * seats else player
            game = game.play(*mover.choose(game, NO_HURRY_MS))
        yield from ((position, final_chances(game.result, seats)) for position in seen)


def fit(effort: Effort, rng: random.Random) -> dict[str, float]:
    """For each file of weights, the factor with the least squared error.

    By likelihood, a few won games that were thrown away would flatten every other chance.
    """
    analyst, errors = Analyst(), defaultdict(lambda: dict.fromkeys(FACTORS, 0.0))
    for setting in FITTED:
        for game, shares in samples(*setting, rng):
            ratings = analyst.opinion(game, effort).ratings
            won = [shares[seat - 1] for seat in game.alive]
            for factor in FACTORS:
                error = math.dist(calibration.chances(ratings, factor), won) ** 2
                errors[weights.name_for(game)][factor] += error
    return {name: min(FACTORS, key=by_factor.get) for name, by_factor in sorted(errors.items())}


def measure(seats: int, effort: Effort, rng: random.Random) -> None:
    (boards, games), analyst, tenths = MEASURED[seats], Analyst(), defaultdict(list)
    for game, shares in samples(boards, seats, games, rng):
        chances = analyst.judge(game, effort).chances
        for seat in game.alive:
            chance = chances[seat - 1]
            tenths[min(int(10 * chance), 9)].append((chance, shares[seat - 1]))
    print(f"{seats} seats, {games} games\ntenth  samples  said    won   off by")
    for tenth, pairs in sorted(tenths.items()):
        said, won = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        print(f"{tenth / 10:5}  {len(pairs):7}  {said:.3f}  {won:.3f}  {won - said:+.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="fit and save the factors")
    parser.add_argument("--think-ms", type=float, default=12, help="the work for each position")
    parser.add_argument("--seats", type=int, choices=MEASURED, default=2, help="to measure with")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    effort, rng = Effort(options.think_ms), random.Random(f"{options.fit} {options.seed}")
    if options.fit:
        factors = json.dumps(fit(effort, rng))
        calibration.FILE.write_text(factors + "\n")
        print(factors)
    else:
        measure(options.seats, effort, rng)


if __name__ == "__main__":
    main()
