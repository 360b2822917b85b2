"""An arena's games as files, with what each player printed during them."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ketting import replay
from ketting.errors import KettingError
from ketting.protocol import Player
from ketting.text import printable
from ketting_client.atomic import make_private_folder
from ketting_client.matches.referee import Record
from ketting_client.players.budget import TimeControl


class Archive:
    """`players` and `times` are by player, as the referee has them."""

    def __init__(
        self, folder: Path, as_text: bool, players: Sequence[str], times: Sequence[TimeControl]
    ) -> None:
        make_private_folder(folder)
        if any(folder.glob("game-*")):
            raise KettingError(f"{folder} already holds games: empty it, or choose another folder")
        self._folder, self._as_text = folder, as_text
        self._players, self._times = players, times

    def save(self, record: Record) -> None:
        pairing, game = record.pairing, replay_of(record, self._players, self._times)
        stem = f"game-{pairing.number:04}"
        if self._as_text:
            (self._folder / f"{stem}.txt").write_bytes(_contest_text(game).encode())
        else:
            (self._folder / f"{stem}.json").write_bytes(replay.write(game))
        for index, conduct in zip(pairing.seating, record.conduct, strict=True):
            if conduct.log:
                (self._folder / f"{stem}-player-{index + 1}.log").write_bytes(conduct.log.encode())


def replay_of(
    record: Record, players: Sequence[str], times: Sequence[TimeControl]
) -> replay.ChainReplay:
    seating, faults = record.pairing.seating, [turn.fault for turn in record.turns]
    clocks = [_clock_settings(times[index]) for index in seating]
    settings: dict[str, object] = {"seats": len(seating), **clocks[0]}
    if any(clock != clocks[0] for clock in clocks):
        settings |= {name: max(clock[name] for clock in clocks) for name in clocks[0]}
        settings["clocks"] = clocks
    return replay.ChainReplay(
        players=tuple(Player(printable(players[index]), bot=True) for index in seating),
        settings=settings,
        result=record.result,
        board=record.pairing.rows,
        steps=record.steps,
        took_ms=[turn.took_ms for turn in record.turns],
        faults=faults if any(faults) else [],
    )


def _clock_settings(time: TimeControl) -> dict[str, int]:
    bank = {"bank_ms": time.bank_ms, "increment_ms": time.increment_ms}
    return {"move_ms": time.move_ms} | (bank if any(bank.values()) else {})


def _contest_text(game: replay.ChainReplay) -> str:
    """For each turn, what a contest program reads and what it prints; then the last position."""
    positions = list(game.positions())
    turns = [
        f"{before.to_text()}{step.x}\n{step.y}\n"
        for (_, before), (step, _) in pairwise(positions)
        if step and step.outcome != "resigned"
    ]
    return "\n".join([*turns, positions[-1][1].to_text()])
