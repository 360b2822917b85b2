"""A game that has been played."""

from dataclasses import dataclass

from ketting.replay import Replay
from ketting.scoring import NO_SHOW, places_by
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
        """The places that count: a seat that forfeited is a no-show, behind all the others."""
        places, forfeits = self.replay.result.places, self.replay.forfeits
        if not forfeits:
            return places
        ranked = places_by([(seat in forfeits, place) for seat, place in enumerate(places, 1)])
        return tuple(NO_SHOW if seat in forfeits else at for seat, at in enumerate(ranked, 1))
