"""`ketting check`"""

import asyncio
from dataclasses import dataclass
from typing import Annotated

import msgspec
import typer

from ketting.errors import KettingError
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, millis
from ketting_client.cli.player_options import PLAYER_HELP, StartMs, Trust, explained
from ketting_client.cli.room_options import ClockOptions
from ketting_client.matches.player_check import Examination, Finding
from ketting_client.players.budget import TimeControl
from ketting_client.players.building import NotBuilt
from ketting_client.players.loading import load
from ketting_client.players.spec import Spec
from ketting_client.terminal.console import indented, show, show_json

_THINK_MS = 50


@dataclass(frozen=True)
class CheckClock(ClockOptions):
    move_ms: Annotated[int, millis("The limit for each move.")] = 2000

    def control(self) -> TimeControl:
        return TimeControl(self.move_ms, _THINK_MS, self.bank_ms or 0, self.increment_ms or 0)


class CheckReport(msgspec.Struct):
    """What `--json` prints of a player."""

    player: str
    passed: bool
    checks: list[Finding]
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    mean_move_ms: float = 0
    max_move_ms: float = 0
    mean_wall_ms: float = 0
    mean_cpu_ms: float = 0


@with_option_sets
def command(
    *,
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"One or more of: {PLAYER_HELP}")
    ],
    clock: CheckClock,
    start_ms: StartMs = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Try bots on awkward positions, and say what they do wrong."""
    loaded = [_load(text, trust) for text in players]
    verdicts: list[CheckReport] = []
    for text, spec in zip(players, loaded, strict=True):
        if len(players) > 1 and not as_json:
            show(*[""] * bool(verdicts), text)
        if isinstance(spec, Spec):
            examination = Examination(spec, clock.control(), start_ms)
            verdicts.append(asyncio.run(_check(spec, examination, aloud=not as_json)))
        else:
            verdicts.append(CheckReport(text, False, [spec]))
            if not as_json:
                _show(spec, in_full=True)
    if as_json:
        show_json({"players": verdicts})
    if failed := [verdict for verdict in verdicts if not verdict.passed]:
        raise KettingError("; ".join(map(_conclusion, failed)))


def _load(text: str, trust: bool) -> Spec | Finding:
    """Load a player, or return why it doesn't build, so that the others are still tried."""
    with explained(text):
        try:
            return asyncio.run(load(text, trust))
        except NotBuilt as fault:
            return Finding("building", str(fault), output=fault.log)


async def _check(spec: Spec, examination: Examination, aloud: bool) -> CheckReport:
    findings: list[Finding] = []
    async for finding in examination.findings():
        if aloud:
            # The first fault is the one to fix, and often the cause of the others.
            _show(finding, in_full=not any(earlier.fault for earlier in findings))
        findings.append(finding)
    passed = not any(finding.fault for finding in findings)
    verdict = CheckReport(spec.text, passed, findings, **examination.conduct.figures())
    if aloud and examination.conduct.turns:
        show(_figures(verdict))
    if aloud and verdict.passed:
        show(_conclusion(verdict))
    return verdict


def _show(finding: Finding, in_full: bool) -> None:
    if finding.fault is None:
        show(f"ok    {finding.trial}")
        return
    show(f"FAIL  {finding.trial}: it {finding.fault}")
    if in_full and finding.output.strip():
        show("", "It printed:", *indented(finding.output))
    if in_full and finding.given:
        show("", "It was given:", *finding.given.split("\n"))


def _figures(verdict: CheckReport) -> str:
    return (
        f"{verdict.mean_move_ms:.1f} ms a move (wall {verdict.mean_wall_ms:.1f}, "
        f"CPU {verdict.mean_cpu_ms:.1f}), {verdict.max_move_ms:.0f} at most; "
        f"crashes {verdict.crashes}, timeouts {verdict.timeouts}, illegal {verdict.illegal}"
    )


def _conclusion(verdict: CheckReport) -> str:
    failures = sum(finding.fault is not None for finding in verdict.checks)
    outcome = f"failed {failures} of" if failures else "passed all"
    return f"{verdict.player} {outcome} {len(verdict.checks)} checks"
