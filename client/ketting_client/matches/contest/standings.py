"""Adds up a contest's games, and says how sure each place is."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from ketting.replay import ChainReplay
from ketting.scoring import places_by
from ketting_client.matches import statistics
from ketting_client.matches.admission import Entrant
from ketting_client.matches.contest.games import Played
from ketting_client.matches.cross_table import CrossTable

_DRAWS = 1000
_WIDTH_95 = 2 * 1.959964


class Row(Struct, kw_only=True):
    """An entry's results, as `--json` and results.csv have them.

    `score` is the share of the points that it could have had, and decides the place. With endless
    games, that place would lie from `best_place` to `worst_place`, 19 times out of 20.
    """

    place: int | None = None
    name: str
    points: float = 0
    score: float | None = None
    best_place: int | None = None
    worst_place: int | None = None
    games: int = 0
    wins: int = 0
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    mean_move_ms: float | None = None
    max_move_ms: float | None = None
    language: str | None = None
    yardstick: bool = False
    problem: str | None = None
    first_fault: str | None = None


class _Account:
    def __init__(self, entrant: Entrant) -> None:
        self.row = Row(
            name=entrant.name,
            language=entrant.language,
            yardstick=entrant.is_yardstick,
            problem=entrant.problem,
        )
        self.rivals_met = self.turns = 0
        self.total_ms = 0.0
        self.first_fault_in = math.inf
        #: Its score in each game that was not a repeat.
        self.samples: statistics.Samples = Counter()


class Standings:
    """Games may come in any order. A point is given for each rival beaten, and half for a tie."""

    def __init__(self, entrants: Iterable[Entrant]) -> None:
        self.games = 0
        self._accounts = [_Account(entrant) for entrant in entrants]
        self._index = {each.row.name: index for index, each in enumerate(self._accounts)}
        self._cross_table = CrossTable(len(self._accounts))
        self._seen: set[bytes] = set()

    @property
    def distinct_games(self) -> int:
        return len(self._seen)

    def add(self, game: Played) -> None:
        self.games += 1
        places, seating = game.replay.result.places, [self._index[name] for name in game.names]
        self._cross_table.add(seating, places)
        is_new = (course := _course(game)) not in self._seen
        self._seen.add(course)
        for seat, (index, conduct) in enumerate(zip(seating, game.conduct, strict=True), 1):
            account, row = self._accounts[index], self._accounts[index].row
            rivals = len(places) - 1
            score = statistics.score(places, seat) if rivals else 0
            row.points += round(2 * score * rivals) / 2
            row.games += 1
            row.wins += places[seat - 1] == 1 and places.count(1) == 1
            row.crashes += conduct.crashes
            row.timeouts += conduct.timeouts
            row.illegal += conduct.illegal
            row.max_move_ms = max(row.max_move_ms or 0, round(conduct.longest_ms, 1))
            account.rivals_met += rivals
            account.turns += conduct.turns
            account.total_ms += conduct.total_ms
            if conduct.first_fault and game.number < account.first_fault_in:
                row.first_fault, account.first_fault_in = conduct.first_fault, game.number
            if is_new and rivals:
                account.samples[score] += 1

    def ahead(self, name: str, rival: str) -> float | None:
        """How often the one finished ahead of the other. None if the two have not met."""
        return self._cross_table.ahead(self._index[name], self._index[rival])

    def rows(self) -> list[Row]:
        """Best first. Those that have not played come last, without a place."""
        playing = [account for account in self._accounts if account.rivals_met]
        scores = [account.row.points / account.rivals_met for account in playing]
        places = places_by([-score for score in scores])
        ranges = place_ranges([account.samples for account in playing])
        for account, score, place, (best, worst) in zip(
            playing, scores, places, ranges, strict=True
        ):
            row = account.row
            row.place, row.score = place, round(score, 4)
            row.best_place, row.worst_place = min(best, place), max(worst, place)
            row.mean_move_ms = round(account.total_ms / max(account.turns, 1), 1)
        rows = (account.row for account in self._accounts)
        return sorted(rows, key=lambda row: (row.place or math.inf, row.name.casefold()))


def place_ranges(samples: Sequence[statistics.Samples]) -> list[tuple[int, int]]:
    """For each player, the middle 95% of its places when every score is drawn from its interval."""
    import numpy as np

    if len(samples) < 2:
        return [(1, 1)] * len(samples)
    low, high = np.array([statistics.interval(own) for own in samples]).T
    # What one player gains the others lose, so differences vary more than independent scores would.
    spread = (high - low) / _WIDTH_95 * math.sqrt(len(samples) / (len(samples) - 1))
    drawn = np.random.default_rng(0).normal((low + high) / 2, spread, (_DRAWS, len(samples)))
    places = (-drawn).argsort().argsort() + 1
    best, worst = np.quantile(places, [0.025, 0.975], axis=0, method="nearest")
    return [(int(one), int(other)) for one, other in zip(best, worst, strict=True)]


def _course(game: Played) -> bytes:
    """The same for two games with the same players and moves, of which one is no new evidence."""
    replay = game.replay
    course = (replay.board, replay.steps) if isinstance(replay, ChainReplay) else game.number
    return hashlib.blake2b(msgspec.json.encode([game.names, course]), digest_size=8).digest()
