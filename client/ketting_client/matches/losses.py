"""For each game that a player lost, the turn where that happened."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ketting.levels import playable_levels
from ketting.replay import ChainReplay, Replay
from ketting.text import printable
from ketting_client.terminal.analysis import move_text, percent

if TYPE_CHECKING:
    from ketting_client.ai.analysis.losing_turn import LosingTurns


class LossFinder:
    def lines(self, replay: Replay, title: str) -> Iterator[tuple[str, str]]:
        """Yield each loser's name, and a line about the game with that title."""
        if not isinstance(replay, ChainReplay) or "max" not in playable_levels():
            return
        turns = list(replay.turns())
        for seat, place in enumerate(replay.result.places, 1):
            if place > 1 and (turn := self._turns.find(turns, seat)):
                name, chance = replay.players[seat - 1].name, percent(turn.chances[seat - 1])
                deed = f"played {move_text(turn.played)} with a chance of {chance}"
                better = f"; {move_text(turn.best)} was better" * bool(turn.mark)
                yield name, f"{title}, turn {turn.turn}: {printable(name)} {deed}{better}"

    @cached_property
    def _turns(self) -> "LosingTurns":
        from ketting_client.ai.analysis.losing_turn import LosingTurns

        return LosingTurns()
