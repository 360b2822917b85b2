"""What one student's page tells of their games. It keeps nothing of a rival but the position."""

import bisect
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ketting.chain import Cell, Game
from ketting.puzzles import Puzzle
from ketting.replay import ChainReplay, RaceReplay, Step
from ketting_client.matches.conduct import NotedFault
from ketting_client.matches.losses import Loss
from ketting_client.matches.played import PlayedGame
from ketting_client.terminal.wording import counted

MOST_FAULTS, MOST_LOSSES = 30, 200

_KIND = re.compile(r"[A-Za-z ]{0,30}")


class Finding(NamedTuple):
    """A fault, or the deciding moment of a lost game. `deed` follows the words "your program"."""

    game: int
    #: The turn or the puzzle.
    number: int
    title: str
    deed: str
    seat: int
    scene: Game | Puzzle | None = None
    played: Cell | None = None
    better: Cell | None = None
    solution: object = None
    output: str = ""


class Findings:
    """Keeps the earliest faults and losses, in whatever order the games come."""

    def __init__(self) -> None:
        self.fault_count = self.loss_count = 0
        self.losses: list[Finding] = []
        self._faults: dict[str, list[Finding]] = defaultdict(list)

    def add(self, game: PlayedGame, seat: int, title: str, loss: Loss | None) -> None:
        """Note a seat's game, with its `loss` if it lost at chain reaction."""
        faults, replay = game.conduct[seat - 1].faults, game.replay
        is_lost = bool(game.places) and game.places[seat - 1] != 1
        if not (faults or is_lost):
            return
        blank = Finding(game.number, 0, title, "", seat)
        scenes = _chain_scenes(replay) if isinstance(replay, ChainReplay) else _puzzles(replay)
        self.fault_count += len(faults)
        for fault in faults:
            kind = _KIND.findall(fault.cause)[0]
            _keep(self._faults[kind], _fault(blank, fault, scenes), MOST_FAULTS)
        if is_lost:
            self.loss_count += 1
            if isinstance(replay, ChainReplay):
                assert loss
                found = _lost_game(blank, scenes, loss)
            elif seat in replay.forfeits:
                found = _forfeit(blank, faults, scenes)
            else:
                found = _lost_race(blank, replay)
            _keep(self.losses, found, MOST_LOSSES)

    @property
    def faults(self) -> list[Finding]:
        """The earliest of each kind, so that a frequent one hides no other."""
        ranked = [(rank, each) for kind in self._faults.values() for rank, each in enumerate(kind)]
        ranked.sort(key=lambda pair: (pair[0], _order(pair[1])))
        return sorted((each for _, each in ranked[:MOST_FAULTS]), key=_order)


class _Scene(NamedTuple):
    """What a player was asked about, and in chain reaction the steps that followed in that turn."""

    asked: Game | Puzzle
    steps: tuple[Step, ...] = ()


def _order(finding: Finding) -> tuple[int, int, str]:
    return finding.game, finding.number, finding.deed


def _keep(kept: list[Finding], finding: Finding, most: int) -> None:
    bisect.insort(kept, finding, key=_order)
    del kept[most:]


def _chain_scenes(replay: ChainReplay) -> dict[int, _Scene]:
    scenes: dict[int, _Scene] = {}
    for (_, before), (step, _) in pairwise(replay.positions()):
        earlier = scenes.get(before.turn, _Scene(before))
        scenes[before.turn] = _Scene(before, (*earlier.steps, step) if step else ())
    return scenes


def _puzzles(replay: RaceReplay) -> dict[int, _Scene]:
    return {number: _Scene(each.puzzle) for number, each in enumerate(replay.rounds, 1)}


def _fault(blank: Finding, fault: NotedFault, scenes: Mapping[int, _Scene]) -> Finding:
    number, scene = fault.when.number, scenes.get(fault.when.number)
    steps = (step for step in (scene.steps if scene else ()) if step.seat == blank.seat)
    return blank._replace(
        number=number,
        title=f"{blank.title}, {fault.when.unit} {number}" if number else blank.title,
        deed=fault.cause,
        scene=scene.asked if scene else None,
        played=next(((step.x, step.y) for step in steps if step.outcome == "illegal"), None),
        output=fault.output,
    )


def _forfeit(blank: Finding, faults: list[NotedFault], scenes: Mapping[int, _Scene]) -> Finding:
    if not faults:
        return blank._replace(deed="forfeited")
    last = _fault(blank, faults[-1], scenes)
    return last._replace(deed=f"forfeited after it {last.deed}", output="")


def _lost_game(blank: Finding, scenes: Mapping[int, _Scene], loss: Loss) -> Finding:
    scene = scenes.get(loss.turn)
    return blank._replace(
        number=loss.turn,
        title=f"{blank.title}, turn {loss.turn}" if loss.turn else blank.title,
        deed=loss.deed,
        scene=scene.asked if scene else None,
        played=loss.played,
        better=loss.better,
    )


def _lost_race(blank: Finding, replay: RaceReplay) -> Finding:
    """Take the puzzle that gave the fewest points."""
    at = blank.seat - 1
    scored = [(it.points[at], n, it) for n, it in enumerate(replay.rounds, 1) if it.points[at:]]
    if not scored:
        return blank._replace(deed="had no puzzle scored")
    points, number, worst = min(scored, key=lambda each: each[:2])
    if (miss := worst.misses[at]) is None:
        deed = "gave no answer that counts"
    else:
        deed = f"missed the solution by {miss:g}" if miss else "solved it, but a rival was faster"
    return blank._replace(
        number=number,
        title=f"{blank.title}, puzzle {number}",
        deed=f"{deed}, and got {counted(points, 'point')} for this puzzle",
        scene=worst.puzzle,
        solution=worst.solution if miss != 0 else None,
    )
