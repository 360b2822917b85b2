"""`ketting contest` from start to end."""

import asyncio
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from ketting.errors import InvalidInput
from ketting.text import printable
from ketting_client.coursework import students
from ketting_client.coursework.roster_match import Listed
from ketting_client.coursework.students import Course
from ketting_client.entries.files import Files
from ketting_client.matches.contest import renaming, resuming
from ketting_client.matches.contest.grading import YARDSTICKS, GradingFolder
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.contest.resuming import ContestJournal, ContestPlan, Occupied
from ketting_client.matches.contest.stage import Stage
from ketting_client.matches.contest.yardsticks import USUAL_GAMES, DuelReferee, Duels
from ketting_client.matches.entry_admission import EntryAdmission, admit, refused, yardstick
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import contest_length, contest_pairings
from ketting_client.matches.workers import do_all
from ketting_client.players.built_in import prepare
from ketting_client.players.spec import Spec
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.self_check import sandbox_unless
from ketting_client.sandbox.trouble import MachineTrouble, machine_errors
from ketting_client.terminal.console import remark
from ketting_client.terminal.progress_bar import ProgressBar
from ketting_client.terminal.wording import counted, listing

#: An entry's name, its files or why they can't be read, and the folder for its build.
_Task = tuple[str, Files | str, Path]
#: By name, what `renaming.digests` gives.
_Digests = dict[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class FolderContest:
    folder: Path
    rules: Rules
    out: Path | None = None
    rounds: int | None = None
    games: int | None = None
    yardsticks: Sequence[str] = ()
    yardstick_games: int = USUAL_GAMES
    roster: Sequence[Listed] = ()
    seed: int | None = None
    jobs: int = 1
    trust: bool = False

    def run(self) -> "ContestRun":
        """Build, play and report. After Ctrl-C during the games, report what there is."""
        if self.out:
            self._checked(self.out)
        with machine_errors(), tempfile.TemporaryDirectory(prefix="ketting-") as builds:
            course, admissions, digests = self._admit_all(Path(builds))
            specs = {each.entrant.name: each.spec for each in admissions if each.spec}
            out, plan = self._place({name: digests.get(name, [""]) for name in specs})
            with ContestJournal(out, plan) as journal:
                entrants = [(each.entrant, each.log) for each in admissions]
                playing = [name for name in plan.players if name in digests]
                duels = Duels(plan.rules, playing, list(self._levels.values()))
                folder = GradingFolder(out, entrants, course.students, duels)
                total = contest_length(plan.rules, len(specs), self.rounds, self.games)
                total_duels = duels.total(self.yardstick_games)
                outcome = ContestRun(out, plan, folder, course, total, duels, total_duels)
                try:
                    self._play(outcome, specs, journal)
                except KeyboardInterrupt:
                    outcome.was_stopped = True
                folder.finish(outcome.heading(self._title))
        return outcome

    @property
    def _levels(self) -> dict[str, str]:
        """The yardsticks' levels, by the names that they play under."""
        return {yardstick(level).entrant.name: level for level in sorted(self.yardsticks)}

    @property
    def _title(self) -> str:
        path = self.folder.resolve()
        return printable(path.name if path.is_dir() else path.stem)

    def _admit_all(self, builds: Path) -> tuple[Course, list[EntryAdmission], _Digests]:
        """Say who was found, and build their entries, which are returned by name."""
        admissions = list(map(yardstick, self._levels.values()))
        digests: _Digests = {}

        def tasks(course: Course) -> Iterator[_Task]:
            for number, student in enumerate(course.students):
                content: Files | str
                try:
                    digests[student.name] = renaming.digests(student, content := student.read())
                except InvalidInput as error:
                    content = str(error)
                yield student.name, content, builds / str(number)

        with students.opened(self.folder, self.roster, self._is_results) as course:
            remark(*course.lines())
            if clash := self._levels.keys() & {each.name for each in course.students}:
                raise InvalidInput(f"the entry {min(clash)} has the name of a yardstick")
            work = partial(_admit, self.rules, self._sandbox(builds))
            built = do_all(work, tasks(course), self.jobs, own_cores=True)
            with closing(built), ProgressBar("entries built", len(course.students)) as bar:
                for admission in built:
                    admissions.append(admission)
                    bar.advance()
        admissions.sort(key=lambda each: each.entrant.name)
        if lacking := [each.entrant for each in admissions if each.lacks_tool]:
            raise MachineTrouble(
                f"this machine can't build {listing(each.name for each in lacking)}, so nothing "
                f"was marked: install what it lacks, or take those entries out. "
                f"{lacking[0].name}: {lacking[0].problem}"
            )
        return course, admissions, digests

    def _is_results(self, path: Path) -> bool:
        is_out = self.out is not None and self.out.resolve() == path.parent.resolve() / path.name
        return is_out or resuming.holds_a_contest(path)

    def _sandbox(self, builds: Path) -> Sandbox | None:
        private = (self.folder, self.out or Path.cwd(), builds)
        return asyncio.run(sandbox_unless(self.trust, self.rules.memory_mb, private))

    def _rules_for(self, players: int) -> Rules:
        if players < 2:
            remark(
                "Fewer than two can play, so there are no games. A --yardstick would be a rival."
            )
        elif players < self.rules.seats and not self.rules.is_race:
            remark(f"Only {players} can play, so the games have {players} seats.")
        return replace(self.rules, seats=max(min(self.rules.seats, players), 2))

    def _place(self, digests: _Digests) -> tuple[Path, ContestPlan]:
        """Choose the folder for the results, with the plan of any games that it has already."""
        rules = self._rules_for(len(digests))
        # An entry that guesses a race's seed can make the puzzles' solutions.
        drawn = secrets.randbelow(10**15 if rules.is_race else 10**6)
        seed = drawn if self.seed is None else self.seed
        players = {name: own[0] for name, own in digests.items()}
        plan = ContestPlan(rules, players, not self.trust, seed, has_forfeits=True)
        if self.out:
            return self.out, self._continued(self.out, plan, digests)
        out, number = Path(f"{self._title}-results"), 1
        while True:
            with suppress(Occupied):
                return out, self._continued(out, plan, digests)
            number += 1
            out = Path(f"{self._title}-results-{number}")

    def _checked(self, out: Path) -> ContestPlan | None:
        if out.resolve() == self.folder.resolve():
            raise Occupied("the results can't go between the entries: choose another --out")
        try:
            return resuming.stored_plan(out)
        except Occupied as error:
            raise Occupied(f"{error}: choose another --out") from None

    def _continued(self, out: Path, plan: ContestPlan, digests: _Digests) -> ContestPlan:
        if not (stored := self._checked(out)):
            return plan
        stored = replace(stored, players=renaming.as_named_now(stored.players, digests))
        wanted = resuming.as_continued(stored, plan, is_seeded=self.seed is not None)
        if cause := resuming.difference(stored, wanted):
            advice = "choose another --out, or delete that folder"
            raise Occupied(f"{out} holds another contest, as {cause}: {advice}")
        return stored

    def _play(self, run: "ContestRun", specs: Mapping[str, Spec], journal: ContestJournal) -> None:
        """Count the games of earlier runs, and play the others: the yardsticks' own come last."""
        plan, folder, names = run.plan, run.folder, list(run.plan.players)
        referee = Referee(plan.rules, names, [specs[name] for name in names], admitted=True)
        games = contest_pairings(plan.rules, len(names), plan.seed)
        length = run.total, partial(contest_length, plan.rules, len(names), None)
        stages = [Stage("games", journal, referee.play, games, *length, folder.count, folder.save)]
        with ExitStack() as stack:
            if total := run.total_duels:
                own = stack.enter_context(ContestJournal(run.out / YARDSTICKS, plan))
                rivals = {level: name for name, level in self._levels.items()}
                play, duels = (
                    DuelReferee(run.duels, specs, rivals).play,
                    run.duels.pairings(plan.seed),
                )
                title, keeping = "games against a yardstick", (folder.count_duel, folder.save_duel)
                stages.append(Stage(title, own, play, duels, total, run.duels.evened, *keeping))
            if done := sum(stage.catch_up() for stage in stages):
                remark(f"Going on after {counted(done, 'game')} of an earlier run.")
            run.total, run.total_duels = stages[0].total, sum(it.total for it in stages[1:])
            for level in self.yardsticks:  # compiled here once, and not by every worker
                asyncio.run(prepare(level, plan.rules.game))
            for stage in stages:
                stage.play_the_rest(self.jobs)


@dataclass
class ContestRun:
    out: Path
    plan: ContestPlan
    folder: GradingFolder
    course: Course
    total: int
    duels: Duels
    total_duels: int
    was_stopped: bool = False

    def heading(self, title: str) -> Heading:
        rules, games = self.plan.rules, self.folder.tally.games + self.duels.played
        total = self.total + self.total_duels
        memory = f", {rules.memory_mb} MB" * self.plan.sandboxed
        warnings, caveat = self.course.warnings(), ""
        if self.folder.tally.games < self.total or self.duels.played < self.total_duels:
            only = f"Only {games} of {total} games were played."
            warnings.append(f"{only} The same command plays the rest.")
            caveat = f"{only} These results may still change."
        if not self.plan.has_forfeits:
            warnings.append(
                "An earlier release began this contest, and judged faults differently. "
                "A new --out plays all games by today's rules."
            )
        if not self.plan.sandboxed:
            warnings.append(
                "The entries ran without a sandbox, and could have changed these results."
            )
        terms = f"{rules.in_words()}{memory}, seed {self.plan.seed}"
        return Heading(title, terms, warnings, caveat=caveat)


async def _admit(rules: Rules, sandbox: Sandbox | None, task: _Task) -> EntryAdmission:
    name, content, folder = task
    if isinstance(content, str):
        return refused(name, content)
    return await admit(name, content, folder, rules, sandbox)
