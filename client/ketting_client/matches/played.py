"""A game that has been played."""

from dataclasses import dataclass

from ketting.replay import Replay
from ketting_client.matches.conduct import PlayerConduct


@dataclass
class PlayedGame:
    """A game's replay, with each seat's conduct."""

    number: int
    replay: Replay
    conduct: list[PlayerConduct]
    #: Its pairing's. A game that was read back from a file has none.
    seating: tuple[int, ...] = ()

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.replay.players]

    @property
    def places(self) -> tuple[int, ...]:
        return self.replay.result.places
