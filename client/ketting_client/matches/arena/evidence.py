"""What an arena's games prove. The structs are what `--json` prints."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from ketting import scoring
from ketting_client.matches import statistics
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.tally import Tally, fingerprint

# After this many sets in a row without a new game, more of them will hardly bring one.
_MOST_REPEATED_SETS = 20


class ArenaRow(Struct):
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

    def weigh(self, scores: statistics.Samples) -> None:
        self.llr = statistics.log_likelihood_ratio(scores, self.elo0, self.elo1)
        if abs(self.llr) >= self.bound:
            self.accepted = "H1" if self.llr > 0 else "H0"


class _GameInSet(NamedTuple):
    seating: tuple[int, ...]
    places: tuple[int, ...]
    fingerprint: bytes


class Evidence:
    """Tallies games as they finish, and rates the players by whole sets.

    Sets are weighed in the schedule's order, or short ones would lead, and only if they hold a game
    that has not been seen before.
    """

    def __init__(self, names: Sequence[str], seats: int, sprt: Sprt | None = None) -> None:
        self.tally, self.seats, self.sprt = Tally(names), seats, sprt
        #: The sets that only repeated earlier games.
        self.repeated_sets = 0
        self._scores: list[statistics.Samples] = [Counter() for _ in names]
        self._wins: list[statistics.Samples] = [Counter() for _ in names]
        self._sets: defaultdict[int, list[_GameInSet]] = defaultdict(list)
        self._due_set = self._repeats_in_a_row = 0
        self._weighed: set[bytes] = set()

    @property
    def is_repeating(self) -> bool:
        return self._repeats_in_a_row >= _MOST_REPEATED_SETS

    def add(self, game: PlayedGame) -> None:
        self.tally.add(game, game.seating)
        own_set = self._sets[(game.number - 1) // self.seats]
        own_set.append(_GameInSet(game.seating, game.places, fingerprint(game)))
        while len(self._sets[self._due_set]) == self.seats:
            self._add_set(self._sets.pop(self._due_set))
            self._due_set += 1
            if self.sprt and not self.sprt.accepted:
                self.sprt.weigh(self._scores[0])

    def close(self) -> None:
        """Also rate the complete sets that wait for a game which will never finish."""
        for _, games in sorted(self._sets.items()):
            if len(games) == self.seats:
                self._add_set(games)
        self._sets.clear()

    def rows(self) -> list[ArenaRow]:
        return [self._row(player) for player in range(len(self.tally.players))]

    def _add_set(self, games: list[_GameInSet]) -> None:
        fingerprints = {game.fingerprint for game in games}
        if fingerprints <= self._weighed:
            self.repeated_sets += 1
            self._repeats_in_a_row += 1
            return
        self._weighed |= fingerprints
        self._repeats_in_a_row = 0
        for player in games[0].seating:
            sat = [(game.places, game.seating.index(player) + 1) for game in games]
            points = sum(scoring.points(places)[seat - 1] for places, seat in sat)
            wins = sum(scoring.winner(places) == seat for places, seat in sat)
            self._scores[player][points / (self.seats * (self.seats - 1))] += 1
            self._wins[player][wins / self.seats] += 1

    def _row(self, player: int) -> ArenaRow:
        own, scores, wins = self.tally.players[player], self._scores[player], self._wins[player]
        places = [own.places[place] for place in range(1, self.seats + 1)]
        places[-1] += own.places[scoring.NO_SHOW]
        row = ArenaRow(
            own.name,
            places,
            own.wins,
            draws=own.places[1] - own.wins,
            moves=own.conduct.turns,
            first_fault=own.conduct.first_fault,
            first_fault_stderr=own.conduct.output_at_first_fault,
            stderr=own.conduct.log,
            **own.conduct.figures(),
        )
        if scores:
            row.win_rate, row.win_rate_interval = statistics.mean(wins), statistics.interval(wins)
            # A clean sweep would be an endless lead, so it is rated as if half a point were lost.
            least = 0.5 / (scores.total() * self.seats * (self.seats - 1))
            row.elo = _finite_elo(min(max(statistics.mean(scores), least), 1 - least))
            low, high = statistics.interval(scores)
            row.elo_interval = _finite_elo(low), _finite_elo(high)
        return row


def _finite_elo(score: float) -> float | None:
    return round(lead, 1) if math.isfinite(lead := statistics.elo(score)) else None
