"""Adds up games: each player's points, places and conduct, and who finished ahead of whom."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations

import msgspec

from ketting import scoring
from ketting.chain import PASS
from ketting.replay import ChainReplay
from ketting_client.matches import statistics
from ketting_client.matches.conduct import PlayerConduct
from ketting_client.matches.played import PlayedGame

_KEPT_LOG = 4096


@dataclass
class PlayerTotals:
    """One player's games, added up. `conduct` has the end of its log, and its earliest fault."""

    name: str
    places: Counter[int] = field(default_factory=Counter)
    points: float = 0
    wins: int = 0
    rivals_met: int = 0
    conduct: PlayerConduct = field(default_factory=PlayerConduct)
    #: Its score in each game that was not a repeat.
    scores: statistics.Samples = field(default_factory=Counter)
    _first_fault_in: float = math.inf

    def add(self, game: PlayedGame, seat: int, points: float, is_new: bool) -> None:
        rivals, own = len(game.places) - 1, game.conduct[seat - 1]
        self.places[game.places[seat - 1]] += 1
        self.points += points
        self.wins += scoring.winner(game.places) == seat
        self.rivals_met += rivals
        if is_new and rivals:
            self.scores[points / rivals] += 1
        self.conduct.add_figures(own)
        self.conduct.log = (self.conduct.log + own.log)[-_KEPT_LOG:]
        if own.faults and game.number < self._first_fault_in:
            self._first_fault_in = game.number
            self.conduct.faults = own.faults[:1]


class Tally:
    """Adds up games that come in any order. Players are indexes into `names`."""

    def __init__(self, names: Sequence[str]) -> None:
        self.games = 0
        self.players = [PlayerTotals(name) for name in names]
        self.index = {name: index for index, name in enumerate(names)}
        self._ahead: defaultdict[tuple[int, int], float] = defaultdict(float)
        self._seen: set[bytes] = set()

    @property
    def distinct_games(self) -> int:
        return len(self._seen)

    def add(self, game: PlayedGame, seating: Sequence[int] = ()) -> None:
        """Count a game. Without `seating`, its players are found by their names."""
        self.games += 1
        seating = seating or [self.index[name] for name in game.names]
        is_new = (course := fingerprint(game)) not in self._seen
        self._seen.add(course)
        for seat, points in enumerate(scoring.points(game.places), 1):
            self.players[seating[seat - 1]].add(game, seat, points, is_new)
        for (one, own), (rival, theirs) in permutations(zip(seating, game.places, strict=True), 2):
            self._ahead[one, rival] += scoring.points_against(own, theirs)

    def ahead(self, player: int, rival: int) -> float | None:
        """Return how often one beat the other, with half for a tie; None if they have not met."""
        return self._ahead.get((player, rival))

    def cross_table(self) -> list[list[float | None]]:
        everyone = range(len(self.players))
        return [[self.ahead(player, rival) for rival in everyone] for player in everyone]


def fingerprint(game: PlayedGame) -> bytes:
    """Hash a game's names and moves, to tell a repeat: that is no new evidence.

    It goes by name, since it is the same game if two copies of a player change seats.
    """
    replay = game.replay
    course: object = game.number
    if isinstance(replay, ChainReplay) and not _hides_its_opening(replay):
        course = replay.board, replay.steps
    return hashlib.blake2b(msgspec.json.encode([game.names, course]), digest_size=8).digest()


def _hides_its_opening(replay: ChainReplay) -> bool:
    """Tell whether it was forfeited in round one of a drawn opening, as such games look alike."""
    if not replay.forfeits or len(replay.steps) > len(replay.players):
        return False
    steps = zip(replay.steps, replay.took_ms, strict=False)
    return any(step != PASS and isinstance(step, tuple) and ms is None for step, ms in steps)
