"""An arena's games as files, with what each player printed during them."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ketting import replay
from ketting.errors import KettingError
from ketting.protocol import Player
from ketting_client.arena.referee import Record


class Archive:
    def __init__(self, folder: Path, as_text: bool, players: Sequence[str], move_ms: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.glob("game-*")):
            raise KettingError(f"{folder} already holds games: empty it, or choose another folder")
        self._folder, self._as_text = folder, as_text
        self._players, self._move_ms = players, move_ms

    def save(self, record: Record) -> None:
        pairing = record.pairing
        game = replay.ChainReplay(
            players=tuple(Player(self._players[index], bot=True) for index in pairing.seating),
            settings={"seats": len(pairing.seating), "move_ms": self._move_ms},
            result=record.result,
            board=pairing.rows,
            steps=record.steps,
        )
        stem = f"game-{pairing.number:04}"
        if self._as_text:
            (self._folder / f"{stem}.txt").write_bytes(_contest_text(game).encode())
        else:
            (self._folder / f"{stem}.json").write_bytes(replay.write(game))
        for index, conduct in zip(pairing.seating, record.conduct, strict=True):
            if conduct.log:
                (self._folder / f"{stem}-player-{index + 1}.log").write_bytes(conduct.log.encode())


def _contest_text(game: replay.ChainReplay) -> str:
    """For each turn, what a contest program reads and what it prints; then the last position."""
    positions = list(game.positions())
    turns = [
        f"{before.to_text()}{step.x}\n{step.y}\n"
        for (_, before), (step, _) in pairwise(positions)
        if step and step.outcome != "resigned"
    ]
    return "\n".join([*turns, positions[-1][1].to_text()])
