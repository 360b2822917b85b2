"""Each student's own games against each yardstick, for a verdict that no classmate sways.

They are games for two, with the same boards, openings or puzzles for everybody, and count for
no place.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

import msgspec

from ketting import scoring
from ketting_client.matches import statistics
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import Pairing, contest_pairings
from ketting_client.players.spec import Spec

USUAL_GAMES = 20
YES, NO, UNSURE = "yes", "no", "can't tell"


class Measure(NamedTuple):
    """A student's score against a level, with its 95% interval."""

    games: int
    score: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return YES if self.low > 1 / 2 else NO if self.high < 1 / 2 else UNSURE


class Duel(NamedTuple):
    """What a game's number stands for. `nth` counts the games of those two, from 1."""

    student: str
    level: str
    nth: int


class Duels:
    """Deals and scores the games. More games only add to the numbers."""

    def __init__(self, rules: Rules, students: Sequence[str], levels: Sequence[str]) -> None:
        self.rules, self.levels = msgspec.structs.replace(rules, seats=2), levels
        self._pairs = list(product(students, levels))
        self._set_size = 1 if rules.is_race else 2
        self._scores: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)

    def total(self, games_each: int) -> int:
        """Count the games, such that all have each seat equally often on each board."""
        step = 1 if self.rules.is_race else 2 * len(self.rules.boards)
        return -(-games_each // step) * step * len(self._pairs)

    def evened(self, games: int) -> int:
        """Round a number of games in all up to what `total` could give."""
        return self.total(-(-games // len(self._pairs)))

    @property
    def played(self) -> int:
        return sum(map(len, self._scores.values()))

    def duel(self, number: int) -> Duel:
        earlier, pair = divmod(number - 1, len(self._pairs))
        return Duel(*self._pairs[pair], earlier + 1)

    def pairings(self, seed: int) -> Iterator[Pairing]:
        """Yield the games without end, in which player 0 is the student."""
        numbers, dealt = count(1), contest_pairings(self.rules, 2, seed)
        return (replace(game, number=next(numbers)) for game in dealt for _ in self._pairs)

    def add(self, game: PlayedGame) -> None:
        student, level, nth = self.duel(game.number)
        self._scores[student, level][nth] = scoring.points(game.places)[game.names.index(student)]

    def measure(self, student: str, level: str) -> Measure | None:
        """Sum up the whole sets: games with one opening are one sample."""
        sets = defaultdict(list)
        for nth, points in sorted(self._scores.get((student, level), {}).items()):
            sets[(nth - 1) // self._set_size].append(points)
        samples = Counter(sum(it) / len(it) for it in sets.values() if len(it) == self._set_size)
        if not samples:
            return None
        games = samples.total() * self._set_size
        return Measure(games, statistics.mean(samples), *statistics.interval(samples))

    def columns(self, student: str) -> Iterator[tuple[str, object]]:
        """Yield what a row of the results says of each level."""
        for level in self.levels:
            found = self.measure(student, level)
            yield f"beats_{level}", found and found.verdict
            for figure in Measure._fields:
                yield f"{figure}_vs_{level}", found and round(getattr(found, figure), 4)


class DuelReferee(NamedTuple):
    """Plays them. `rivals` has the name under which each level plays."""

    duels: Duels
    specs: Mapping[str, Spec]
    rivals: Mapping[str, str]

    async def play(self, pairing: Pairing) -> PlayedGame:
        student, level, _ = self.duels.duel(pairing.number)
        names = [student, self.rivals[level]]
        specs = [self.specs[name] for name in names]
        return await Referee(self.duels.rules, names, specs, admitted=True).play(pairing)
