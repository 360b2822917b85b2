"""Adds up an arena's games. The structs are what `--json` prints."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from ketting_client.matches import statistics
from ketting_client.matches.conduct import Conduct
from ketting_client.matches.cross_table import CrossTable
from ketting_client.matches.referee import Record

_KEPT_STDERR = 4096
# After this many sets in a row without a new game, more of them will hardly bring one.
_MOST_REPEATED_SETS = 20


class Standing(Struct):
    """One player's results. Rates and Elo count complete, new sets; None is unknown or endless."""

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
    mean_wall_ms: float = 0
    mean_cpu_ms: float = 0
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


class _Outcome(NamedTuple):
    seating: tuple[int, ...]
    places: tuple[int, ...]
    fingerprint: int


class Tally:
    """Games count as they finish. Sets are weighed in the schedule's order, or short ones would
    lead, and only if they hold a game that has not been seen before."""

    def __init__(
        self, players: Sequence[str], sprt: Sprt | None = None, seats: int | None = None
    ) -> None:
        self.games = 0
        self.seats = seats or len(players)
        self.standings = [Standing(player, [0] * self.seats) for player in players]
        self.cross_table = CrossTable(len(players))
        self.sprt = sprt
        #: The sets that only repeated earlier games.
        self.repeated_sets = 0
        self._scores: list[statistics.Samples] = [Counter() for _ in players]
        self._wins: list[statistics.Samples] = [Counter() for _ in players]
        self._first_faults: dict[int, int] = {}  # by player, the game's number
        self._sets: dict[int, list[_Outcome]] = {}
        self._due_set = self._repeats_in_a_row = 0
        self._played: set[int] = set()
        self._weighed: set[int] = set()

    @property
    def distinct_games(self) -> int:
        return len(self._played)

    @property
    def is_repeating(self) -> bool:
        return self._repeats_in_a_row >= _MOST_REPEATED_SETS

    def add(self, record: Record) -> None:
        """Games may come in any order."""
        self.games += 1
        pairing, places = record.pairing, record.result.places
        self.cross_table.add(pairing.seating, places)
        for seat, player in enumerate(pairing.seating, 1):
            standing = self.standings[player]
            standing.places[places[seat - 1] - 1] += 1
            standing.wins += _won(places, seat)
            standing.draws = standing.places[0] - standing.wins
            _add_conduct(standing, record.conduct[seat - 1])
            self._note_first_fault(player, pairing.number, record.conduct[seat - 1])
        # By name, since it is the same game if two copies of a player change seats.
        names = tuple(self.standings[player].player for player in pairing.seating)
        outcome = _Outcome(pairing.seating, places, hash((pairing.rows, names, *record.steps)))
        self._played.add(outcome.fingerprint)
        self._sets.setdefault(pairing.set_index, []).append(outcome)
        while len(self._sets.get(self._due_set, ())) == self.seats:
            self._add_set(self._sets.pop(self._due_set))
            self._due_set += 1
            if self.sprt and not self.sprt.accepted:
                _weigh(self.sprt, self._scores[0])

    def close(self) -> None:
        """Also rate the complete sets that wait for a game which will never finish."""
        for _, games in sorted(self._sets.items()):
            if len(games) == self.seats:
                self._add_set(games)
        self._sets.clear()

    def _note_first_fault(self, player: int, game_number: int, conduct: Conduct) -> None:
        if conduct.first_fault and game_number < self._first_faults.get(player, math.inf):
            self._first_faults[player] = game_number
            self.standings[player].first_fault = conduct.first_fault
            self.standings[player].first_fault_stderr = conduct.output_at_first_fault

    def _add_set(self, games: list[_Outcome]) -> None:
        fingerprints = {game.fingerprint for game in games}
        if fingerprints <= self._weighed:
            self.repeated_sets += 1
            self._repeats_in_a_row += 1
            return
        self._weighed |= fingerprints
        self._repeats_in_a_row = 0
        for player in games[0].seating:
            self._rate(player, [(game.places, game.seating.index(player) + 1) for game in games])

    def _rate(self, player: int, games: list[tuple[tuple[int, ...], int]]) -> None:
        standing, scores, wins = self.standings[player], self._scores[player], self._wins[player]
        scores[round(sum(statistics.score(*game) for game in games) / len(games), 9)] += 1
        wins[sum(_won(*game) for game in games) / len(games)] += 1
        standing.win_rate = statistics.mean(wins)
        standing.win_rate_interval = statistics.interval(wins)
        # A clean sweep would be an endless lead, so it is rated as if half a point were lost.
        least = 0.5 / (scores.total() * self.seats * (self.seats - 1))
        standing.elo = _finite_elo(min(max(statistics.mean(scores), least), 1 - least))
        low, high = statistics.interval(scores)
        standing.elo_interval = _finite_elo(low), _finite_elo(high)


def _won(places: Sequence[int], seat: int) -> bool:
    return places[seat - 1] == 1 and places.count(1) == 1


def _finite_elo(score: float) -> float | None:
    return round(lead, 1) if math.isfinite(lead := statistics.elo(score)) else None


def _add_conduct(standing: Standing, conduct: Conduct) -> None:
    def mean(so_far: float, added_ms: float) -> float:
        return (so_far * standing.moves + added_ms) / max(standing.moves + conduct.turns, 1)

    standing.mean_move_ms = mean(standing.mean_move_ms, conduct.total_ms)
    standing.mean_wall_ms = mean(standing.mean_wall_ms, conduct.wall_ms)
    standing.mean_cpu_ms = mean(standing.mean_cpu_ms, conduct.cpu_ms)
    standing.moves += conduct.turns
    standing.max_move_ms = max(standing.max_move_ms, conduct.longest_ms)
    standing.crashes += conduct.crashes
    standing.timeouts += conduct.timeouts
    standing.illegal += conduct.illegal
    standing.stderr = (standing.stderr + conduct.log)[-_KEPT_STDERR:]


def _weigh(sprt: Sprt, scores: statistics.Samples) -> None:
    sprt.llr = statistics.log_likelihood_ratio(scores, sprt.elo0, sprt.elo1)
    if abs(sprt.llr) >= sprt.bound:
        sprt.accepted = "H1" if sprt.llr > 0 else "H0"
