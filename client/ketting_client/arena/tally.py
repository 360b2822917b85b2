"""Adds up an arena's games. The structs are what `--json` prints."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from ketting_client.arena import statistics
from ketting_client.arena.referee import Conduct, Record

_KEPT_STDERR = 4096


class Standing(Struct):
    """One player's results. Rates and Elo count only complete sets; None is unknown or endless."""

    player: str
    places: list[int]
    wins: int = 0
    draws: int = 0
    win_rate: float | None = None
    win_rate_interval: tuple[float, float] | None = None
    elo: float | None = None
    elo_interval: tuple[float | None, float | None] = (None, None)
    moves: int = 0
    mean_move_ms: float = 0
    max_move_ms: float = 0
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    first_fault: str | None = None
    first_fault_stderr: str = ""
    stderr: str = ""


class Sprt(Struct):
    """Whether the first player leads the others by `elo1` (H1) rather than by `elo0` (H0)."""

    elo0: float
    elo1: float
    llr: float = 0
    bound: float = statistics.SPRT_BOUND
    accepted: Literal["H0", "H1"] | None = None


class Tally:
    def __init__(self, players: Sequence[str], sprt: Sprt | None = None) -> None:
        self.games = 0
        self.standings = [Standing(player, [0] * len(players)) for player in players]
        self.sprt = sprt
        self._scores: list[statistics.Samples] = [Counter() for _ in players]
        self._wins: list[statistics.Samples] = [Counter() for _ in players]
        self._set: list[Record] = []

    def add(self, record: Record) -> None:
        """Games have to come in the schedule's order."""
        self.games += 1
        places = record.result.places
        for seat, player in enumerate(record.pairing.seating, 1):
            standing = self.standings[player]
            standing.places[places[seat - 1] - 1] += 1
            standing.wins += _won(places, seat)
            standing.draws = standing.places[0] - standing.wins
            _add_conduct(standing, record.conduct[seat - 1])
        self._set.append(record)
        if len(self._set) == len(self.standings):
            for player in range(len(self.standings)):
                self._rate(player)
            self._set.clear()
            if self.sprt:
                _weigh(self.sprt, self._scores[0])

    def _rate(self, player: int) -> None:
        standing, scores, wins = self.standings[player], self._scores[player], self._wins[player]
        games = [(each.result.places, each.pairing.seating.index(player) + 1) for each in self._set]
        scores[round(sum(statistics.score(*game) for game in games) / len(games), 9)] += 1
        wins[sum(_won(*game) for game in games) / len(games)] += 1
        standing.win_rate = statistics.mean(wins)
        standing.win_rate_interval = statistics.interval(wins)
        # A clean sweep would be an endless lead, so it is rated as if half a point were lost.
        least = 0.5 / (self.games * (len(self.standings) - 1))
        standing.elo = _finite_elo(min(max(statistics.mean(scores), least), 1 - least))
        low, high = statistics.interval(scores)
        standing.elo_interval = _finite_elo(low), _finite_elo(high)


def _won(places: Sequence[int], seat: int) -> bool:
    return places[seat - 1] == 1 and places.count(1) == 1


def _finite_elo(score: float) -> float | None:
    return round(lead, 1) if math.isfinite(lead := statistics.elo(score)) else None


def _add_conduct(standing: Standing, conduct: Conduct) -> None:
    total_ms = standing.mean_move_ms * standing.moves + conduct.total_ms
    standing.moves += conduct.turns
    standing.mean_move_ms = total_ms / max(standing.moves, 1)
    standing.max_move_ms = max(standing.max_move_ms, conduct.longest_ms)
    standing.crashes += conduct.crashes
    standing.timeouts += conduct.timeouts
    standing.illegal += conduct.illegal
    standing.stderr = (standing.stderr + conduct.log)[-_KEPT_STDERR:]
    if standing.first_fault is None:
        standing.first_fault = conduct.first_fault
        standing.first_fault_stderr = conduct.output_at_first_fault


def _weigh(sprt: Sprt, scores: statistics.Samples) -> None:
    sprt.llr = statistics.log_likelihood_ratio(scores, sprt.elo0, sprt.elo1)
    if abs(sprt.llr) >= sprt.bound:
        sprt.accepted = "H1" if sprt.llr > 0 else "H0"
