"""Who finished ahead of whom, and how often."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations


class CrossTable:
    def __init__(self, players: int) -> None:
        self._players = players
        self._ahead: defaultdict[tuple[int, int], float] = defaultdict(float)

    def add(self, seating: Sequence[int], places: Sequence[int]) -> None:
        for (player, own), (rival, theirs) in permutations(zip(seating, places, strict=True), 2):
            self._ahead[player, rival] += (own < theirs) + (own == theirs) / 2

    def ahead(self, player: int, rival: int) -> float | None:
        """A shared place counts as half. None if the two have not met."""
        return self._ahead.get((player, rival))

    def rows(self) -> list[list[float | None]]:
        everyone = range(self._players)
        return [[self.ahead(player, rival) for rival in everyone] for player in everyone]
