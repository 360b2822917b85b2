"""How one player behaved in one game: its time, its faults and what it printed."""

import re
from dataclasses import dataclass, field
from typing import Any

from ketting.text import printable, printable_lines
from ketting_client.players.player import Fault, Overtime
from ketting_client.players.stopwatch import Stopwatch

_KEPT_OUTPUT = 64 * 1024
_FAULT_LINE = re.compile(r"game (\d{1,18}), (turn|puzzle) (\d{1,18}): (.*)")


@dataclass(frozen=True)
class Moment:
    """A turn of a game, as `Game.turn` counts them, or a puzzle of a race, from 1."""

    game: int
    number: int
    unit: str = "turn"

    def __str__(self) -> str:
        return f"game {self.game}, {self.unit} {self.number}"


@dataclass(frozen=True)
class NotedFault:
    """A fault. `cause` follows the player's name, and `output` is what it printed in that turn."""

    when: Moment
    cause: str
    output: str = ""

    def __str__(self) -> str:
        return f"{self.when}: {self.cause}"

    @staticmethod
    def parse(line: str) -> "NotedFault":
        """Read what `str` wrote. Any other line is a cause, in turn 0 of game 0."""
        if not (found := _FAULT_LINE.fullmatch(line)):
            return NotedFault(Moment(0, 0), line)
        game, unit, number, cause = found.groups()
        return NotedFault(Moment(int(game), int(number), unit), cause)


@dataclass
class PlayerConduct:
    """A player's turns and faults. The clock goes by its own time, as in `total_ms`."""

    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    turns: int = 0
    total_ms: float = 0
    longest_ms: float = 0
    wall_ms: float = 0
    cpu_ms: float = 0
    #: The end of what it printed, with a line for each fault. Each line names its game and turn.
    log: str = ""
    faults: list[NotedFault] = field(default_factory=list)

    @property
    def first_fault(self) -> str | None:
        return str(self.faults[0]) if self.faults else None

    @property
    def output_at_first_fault(self) -> str:
        return self.faults[0].output if self.faults else ""

    def per_turn(self, ms: float) -> float:
        return ms / max(self.turns, 1)

    def add_figures(self, other: "PlayerConduct") -> None:
        """Add another game's counts and times."""
        self.crashes += other.crashes
        self.timeouts += other.timeouts
        self.illegal += other.illegal
        self.turns += other.turns
        self.total_ms += other.total_ms
        self.longest_ms = max(self.longest_ms, other.longest_ms)
        self.wall_ms += other.wall_ms
        self.cpu_ms += other.cpu_ms

    def figures(self) -> dict[str, Any]:
        """Return the counts and times as `--json` has them."""
        return {
            "crashes": self.crashes,
            "timeouts": self.timeouts,
            "illegal": self.illegal,
            "mean_move_ms": self.per_turn(self.total_ms),
            "max_move_ms": self.longest_ms,
            "mean_wall_ms": self.per_turn(self.wall_ms),
            "mean_cpu_ms": self.per_turn(self.cpu_ms),
        }

    def add_turn(self, watch: Stopwatch) -> None:
        self.turns += 1
        self.total_ms += watch.own_ms
        self.longest_ms = max(self.longest_ms, watch.own_ms)
        self.wall_ms += watch.wall_ms
        self.cpu_ms += watch.cpu_ms

    def add_output(self, when: Moment, output: str) -> None:
        self._log("".join(f"{when} | {line}\n" for line in output.splitlines()))

    def add_fault(self, when: Moment, cause: str, output: str) -> None:
        self.faults.append(NotedFault(when, printable(cause), printable_lines(output)))
        self.add_output(when, output)
        self._log(f"[{self.faults[-1]}]\n")

    def add_failure(self, when: Moment, fault: Fault, output: str) -> None:
        """Count a timeout or a crash."""
        if isinstance(fault, Overtime):
            self.timeouts += 1
        else:
            self.crashes += 1
        self.add_fault(when, str(fault), output)

    def _log(self, lines: str) -> None:
        self.log += printable_lines(lines)
        if len(self.log) > _KEPT_OUTPUT:
            self.log = self.log[-_KEPT_OUTPUT:].partition("\n")[2]
