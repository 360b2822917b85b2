"""`ketting check`"""

import asyncio
import tempfile
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ketting.errors import InvalidInput, KettingError
from ketting.protocol import leagues as wire
from ketting_client.cli.arena_options import Jobs
from ketting_client.cli.contest_options import RulesOptions, checked_levels
from ketting_client.cli.logins import LoginOptions, login_for, run_looking
from ketting_client.cli.option_sets import with_option_sets
from ketting_client.cli.options import AsJson, bad_input_as_usage_error, flag_name, number, valued
from ketting_client.cli.player_options import PLAYER_HELP, Trust
from ketting_client.entries import files
from ketting_client.fast_rules import machine_code
from ketting_client.league.transfer import rules_of
from ketting_client.matches.conduct import PlayerConduct
from ketting_client.matches.entry_admission import EntryAdmission, admit, refused, try_out
from ketting_client.matches.player_check import Examination, Finding, Trial, refusal
from ketting_client.matches.rules import Rules
from ketting_client.matches.workers import do_all, usable_cores
from ketting_client.players.building import account_in
from ketting_client.players.built_in import prepare
from ketting_client.players.loading import is_on_disk
from ketting_client.players.spec import Spec
from ketting_client.sandbox import view
from ketting_client.sandbox.box import SandboxError
from ketting_client.sandbox.self_check import sandbox_unless
from ketting_client.sandbox.trouble import MachineTrouble, machine_errors
from ketting_client.terminal.console import indented, remark, show, show_json

# Games against the one are long, and the other puts an entry under pressure.
_RIVALS = ("random", "easy")


class CheckReport(msgspec.Struct):
    """What `--json` prints of a player."""

    player: str
    passed: bool
    checks: list[Finding]
    #: What the build took, where it had to guess.
    taken: list[str]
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
    league: Annotated[str | None, valued("CODE", "Take this league's rules.")] = None,
    rounds: Annotated[int, number("Cycles through each seat, board and rival.")] = 1,
    games: Annotated[int | None, number("About this many games, instead of rounds.")] = None,
    yardstick: Annotated[
        list[str] | None, valued("LEVEL", "A rival, instead of random and easy.")
    ] = None,
    options: RulesOptions,
    seed: Annotated[int, number("For other openings and puzzles.", min=None)] = 1,
    jobs: Jobs = None,
    trust: Trust = False,
    as_json: AsJson = False,
    login: LoginOptions,
) -> None:
    """Play entries as a contest with these options would, and say what they do wrong."""
    with bad_input_as_usage_error("PLAYER"):
        parsed = [Path(text) if is_on_disk(text) else Spec.parse(text) for text in players]
    rules = _rules_of(league, options, login) if league else options.rules()
    examination = Examination(rules, checked_levels(yardstick) or _RIVALS, seed, rounds, games)
    check = _Check(examination, trust, bool(league), jobs or usable_cores(), not as_json)
    check.tell(f"{rules.in_words()}, {rules.memory_mb} MB")
    verdicts = []
    for text, player in zip(players, parsed, strict=True):
        if len(players) > 1:
            check.tell("", text)
        verdicts.append(check.run(text, player))
    if as_json:
        show_json({"players": verdicts})
    if failed := [verdict for verdict in verdicts if not verdict.passed]:
        raise KettingError("; ".join(map(_conclusion, failed)))


def _rules_of(league: str, options: RulesOptions, login: LoginOptions) -> Rules:
    if given := options.given():
        raise typer.BadParameter("a league has its own rules", param_hint=flag_name(given[0]))
    login, code = login_for(league, login, "league")
    return rules_of(run_looking(login, lambda it: it.request(wire.GetLeague(code), wire.League)))


@dataclass(frozen=True)
class _Check:
    examination: Examination
    trust: bool
    is_for_a_league: bool
    jobs: int
    aloud: bool

    def run(self, text: str, player: Path | Spec) -> CheckReport:
        findings: list[Finding] = []
        conduct = PlayerConduct()
        with tempfile.TemporaryDirectory(prefix="ketting-") as builds:
            admission = self._admit(text, player, Path(builds))
            taken = account_in(admission.log)
            self.tell(*(f"note  {line}" for line in taken))
            if admission.spec is None:
                self._add(refusal(admission), findings)
            else:
                if free_ms := admission.spec.free_ms:
                    self.tell(f"note  each start has {free_ms:.0f} ms free")
                self._play(admission.spec, findings, conduct)
        passed = not any(finding.fault for finding in findings)
        verdict = CheckReport(text, passed, findings, taken, **conduct.figures())
        if conduct.turns:
            self.tell(_figures(verdict))
        if passed:
            self.tell(_conclusion(verdict))
        return verdict

    def tell(self, *lines: str) -> None:
        if self.aloud and lines:
            show(*lines)

    def _admit(self, text: str, player: Path | Spec, builds: Path) -> EntryAdmission:
        rules, strict = self.examination.rules, self.is_for_a_league
        if isinstance(player, Spec):
            machine_code.prepare()
            return asyncio.run(try_out(player, rules, strict))
        imports: tuple[str, ...] = ()
        try:
            private = (Path.cwd(), player, builds)
            sandbox = asyncio.run(sandbox_unless(self.trust, rules.memory_mb, private))
        except SandboxError:
            if not (player.suffix.lower() == ".py" and player.is_file()):
                raise
            remark(f"There is no sandbox here, so {text} runs with your rights, and any memory.")
            machine_code.prepare()
            sandbox, imports = None, view.importable(with_puzzles=not rules.is_race)
        try:
            with machine_errors():
                content = files.read(player)
        except InvalidInput as error:
            return refused(text, str(error))
        work = partial(
            admit, text, content, rules=rules, sandbox=sandbox, strict=strict, imports=imports
        )
        [admission] = do_all(work, iter([builds / "entry"]), jobs=1)
        if admission.lacks_tool:
            raise MachineTrouble(f"{text} can't be checked here: {admission.entrant.problem}")
        return admission

    def _play(self, spec: Spec, findings: list[Finding], conduct: PlayerConduct) -> None:
        examination = self.examination
        for level in () if examination.rules.is_race else examination.rivals:
            asyncio.run(prepare(level, examination.rules.game))  # once, and not by every worker
        trials, waiting = examination.trials(spec), {}
        results = do_all(Trial.run, iter(trials), min(self.jobs, len(trials)), own_cores=True)
        with closing(results):
            for game, finding, own in results:
                conduct.add_figures(own)
                waiting[game] = finding
                while len(findings) + 1 in waiting:
                    self._add(waiting.pop(len(findings) + 1), findings)

    def _add(self, finding: Finding, findings: list[Finding]) -> None:
        # The first fault is the one to fix, and often the cause of the others.
        in_full = not any(earlier.fault for earlier in findings)
        findings.append(finding)
        if finding.fault is None:
            self.tell(f"ok    {finding.trial}")
            return
        self.tell(f"FAIL  {finding.trial}: it {finding.fault}")
        if in_full and finding.output.strip():
            self.tell("", "It printed:", *indented(finding.output))
        if in_full and finding.given:
            self.tell("", "It was given:", *finding.given.split("\n"))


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
