"""An arena's games as files, with what each player printed during them."""

from itertools import pairwise
from pathlib import Path

from ketting import replay
from ketting.errors import KettingError
from ketting_client.atomic import make_private_folder
from ketting_client.matches.played import PlayedGame


class SavedGames:
    def __init__(self, folder: Path, as_text: bool) -> None:
        make_private_folder(folder)
        if any(folder.glob("game-*")):
            raise KettingError(f"{folder} already holds games: empty it, or choose another folder")
        self._folder, self._as_text = folder, as_text

    def save(self, game: PlayedGame) -> None:
        stem = f"game-{game.number:04}"
        if self._as_text and isinstance(game.replay, replay.ChainReplay):
            (self._folder / f"{stem}.txt").write_bytes(_contest_text(game.replay).encode())
        else:
            (self._folder / f"{stem}.json").write_bytes(replay.write(game.replay))
        for index, conduct in zip(game.seating, game.conduct, strict=True):
            if conduct.log:
                (self._folder / f"{stem}-player-{index + 1}.log").write_bytes(conduct.log.encode())


def _contest_text(game: replay.ChainReplay) -> str:
    """Write what a contest program reads and prints in each turn, and then the last position."""
    positions = list(game.positions())
    turns = [
        f"{before.to_text()}{step.x}\n{step.y}\n"
        for (_, before), (step, _) in pairwise(positions)
        if step and step.outcome != "resigned"
    ]
    return "\n".join([*turns, positions[-1][1].to_text()])
