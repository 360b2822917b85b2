"""How many games a league needs to find the true order, against pairing at random.

A seeded simulation, so the figures do not depend on the machine. Each league has 40 entries whose
strengths are normally distributed with a deviation of 400 Elo. Both ways of pairing get the same
entries and the same rating rule, and play until the standings have a rank correlation of 0.95
with the truth.

    ./dev python -m bench.league [--leagues N] [--at-once N]
"""

import argparse
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Sequence
from itertools import chain, count
from random import Random
from statistics import correlation, fmean, median

from ketting_server.leagues.rules.pairing import Candidate, next_table
from ketting_server.leagues.rules.rating import rate
from ketting_server.leagues.rules.records import Elo

ENTRIES, SPREAD, TARGET = 40, 400, 0.95

Pairing = Callable[[Sequence[Candidate], int, Random], list[int]]


def at_random(candidates: Sequence[Candidate], seats: int, rng: Random) -> list[int]:
    return rng.sample(range(len(candidates)), seats)


def ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, each) + bisect_right(ordered, each)) / 2 for each in values]


def games_needed(pairing: Pairing, seed: int, at_once: int = 1) -> int:
    rng = Random(seed)
    truth = [rng.gauss(0, SPREAD) for _ in range(ENTRIES)]
    ratings, begun = [Elo()] * ENTRIES, [0] * ENTRIES
    under_way: deque[list[int]] = deque()
    for games in count(1):
        while len(under_way) < at_once:
            busy = Counter(chain.from_iterable(under_way))
            field = [Candidate(ratings[at], begun[at], busy[at]) for at in range(ENTRIES)]
            under_way.append(pairing(field, 2, rng))
            for at in under_way[-1]:
                begun[at] += 1
        one, other = under_way.popleft()
        wins = rng.random() < 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
        places = (1, 2) if wins else (2, 1)
        ratings[one], ratings[other] = rate([ratings[one], ratings[other]], places)
        if correlation(ranks(truth), ranks([each.mean for each in ratings])) >= TARGET:
            return games
    raise AssertionError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=1, help="games that are under way together")
    options = parser.parse_args()
    chosen, random = (
        [games_needed(pairing, seed, options.at_once) for seed in range(options.leagues)]
        for pairing in (next_table, at_random)
    )
    print(f"games needed, over {options.leagues} leagues   chosen  random  ratio")
    for name, middle in ("mean", fmean), ("median", median):
        ours, theirs = middle(chosen), middle(random)
        print(f"{name:<32} {ours:6.0f}  {theirs:6.0f}  {ours / theirs:5.2f}")


if __name__ == "__main__":
    main()
