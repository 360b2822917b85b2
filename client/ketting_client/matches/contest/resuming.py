"""What a contest has done so far, kept in its results folder so that a second run can go on."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct, structs

from ketting import replay
from ketting.errors import InvalidInput, KettingError
from ketting.text import quoted
from ketting_client.atomic import locked, make_private_folder, write_atomically
from ketting_client.coursework.results_folder import ENTRIES, RESULTS
from ketting_client.matches.conduct import NotedFault, PlayerConduct
from ketting_client.matches.contest import grading, renaming
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.rules import Rules
from ketting_client.terminal.wording import listing

_PLAN, _JOURNAL = ".ketting-contest.json", ".ketting-games.jsonl"
_OURS = (RESULTS, grading.REPORT, grading.GAMES, ENTRIES, grading.YARDSTICKS)


class ContestPlan(Struct):
    """What has to be the same for games to count together. `players` has their files' digests."""

    rules: Rules
    players: dict[str, str]
    sandboxed: bool
    seed: int
    #: False in a plan from before forfeits, when entries were told 50 ms unless asked otherwise.
    has_forfeits: bool = False


def as_continued(stored: ContestPlan, plan: ContestPlan, is_seeded: bool) -> ContestPlan:
    """Fill in what the command left open with what the stored games were played with."""
    rules = plan.rules
    if not stored.has_forfeits and rules.time.think_ms is None:
        time = replace(rules.time, think_ms=stored.rules.time.think_ms)
        rules = structs.replace(rules, time=time)
    return structs.replace(plan, rules=rules, seed=plan.seed if is_seeded else stored.seed)


class Occupied(KettingError):
    """The folder holds something else than this contest."""


class _JournalLine(Struct):
    number: int
    conduct: list[PlayerConduct]


@dataclass
class _StoredConduct(PlayerConduct):
    """Older journals have each fault as a line of text."""

    faults: list[NotedFault | str] = field(default_factory=list)  # type: ignore[assignment]

    def read(self) -> PlayerConduct:
        faults = [NotedFault.parse(each) if isinstance(each, str) else each for each in self.faults]
        return replace(PlayerConduct(**vars(self)), faults=faults)


class _StoredLine(Struct):
    number: int
    conduct: list[_StoredConduct]


def holds_a_contest(folder: Path) -> bool:
    return os.path.isfile(folder / _PLAN)  # noqa: PTH113 (also false where we may not look)


def stored_plan(folder: Path) -> ContestPlan | None:
    """Read the plan of a folder's games, if it has any. Raises `Occupied` for others' files."""
    if not holds_a_contest(folder):
        if theirs := [name for name in _OURS if (folder / name).exists()]:
            raise Occupied(f"{folder} already has {listing(theirs)}, not from a contest")
        return None
    if not any((folder / grading.GAMES).glob("*.json")):
        return None
    try:
        return msgspec.json.decode((folder / _PLAN).read_bytes(), type=ContestPlan)
    except msgspec.DecodeError:
        raise Occupied(f"{folder / _PLAN} is damaged") from None


def difference(old: ContestPlan, new: ContestPlan) -> str | None:
    for names, change in (
        (new.players.keys() - old.players.keys(), "did not play in it"),
        (old.players.keys() - new.players.keys(), "can no longer play"),
        ({n for n in new.players if old.players.get(n) != new.players[n]}, "has changed since"),
    ):
        if names:
            return f"{quoted(min(names), 200)} {change}"
    for setting in Rules.__struct_fields__:
        if getattr(old.rules, setting) != getattr(new.rules, setting):
            return f"it differs in {setting.replace('_', '-')}"
    if old.sandboxed != new.sandboxed:
        return f"it was played {'without' if old.sandboxed else 'with'} --trust"
    return None if old.seed == new.seed else f"its seed is {old.seed}"


class ContestJournal:
    """Notes each game once its replay is safe. One run has it at a time.

    The plan has its players in the order of the stored one, under that or another name.
    """

    def __init__(self, folder: Path, plan: ContestPlan) -> None:
        make_private_folder(folder)
        if not (file := locked(folder / _JOURNAL)):
            raise KettingError(f"another contest is writing to {folder}")
        self._folder, self._file = folder, file
        if (stored := stored_plan(folder)) is None:
            file.truncate(0)
            if holds_a_contest(folder / grading.YARDSTICKS):  # of games that have been deleted
                shutil.rmtree(folder / grading.YARDSTICKS)
        elif names := {a: b for a, b in zip(stored.players, plan.players, strict=True) if a != b}:
            renaming.rename(folder, names)
        if stored != plan:
            write_atomically(folder / _PLAN, msgspec.json.encode(plan))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def earlier_games(self) -> Iterator[PlayedGame]:
        """Yield the games of earlier runs, but none whose line or replay is lost or damaged."""
        for start in self._latest_lines():
            self._file.seek(start)
            line = msgspec.json.decode(self._file.readline(), type=_StoredLine)
            try:
                game = replay.read(grading.replay_path(self._folder, line.number).read_bytes())
            except (InvalidInput, FileNotFoundError):
                continue
            yield PlayedGame(line.number, game, [each.read() for each in line.conduct])

    def _latest_lines(self) -> list[int]:
        """Find where each game's line starts. One that had to be played again has two."""
        starts, end, text = {}, self._file.seek(0), b"\n"
        for text in self._file:
            with suppress(ValueError):
                starts[msgspec.json.decode(text, type=_StoredLine).number] = end
            end += len(text)
        if not text.endswith(b"\n"):
            self._file.write(b"\n")
            self._file.flush()
        return [starts[number] for number in sorted(starts)]

    def add(self, game: PlayedGame) -> None:
        brief = [replace(each, log="") for each in game.conduct]
        self._file.write(msgspec.json.encode(_JournalLine(game.number, brief)) + b"\n")
        self._file.flush()
