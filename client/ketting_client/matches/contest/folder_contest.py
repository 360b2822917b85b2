"""`ketting contest` from start to end."""

import asyncio
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from ketting.errors import InvalidInput
from ketting.text import printable
from ketting_client.entries import collection, files
from ketting_client.entries.collection import HandIn
from ketting_client.entries.files import Files
from ketting_client.matches.contest import resuming
from ketting_client.matches.contest.grading import GradingFolder
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.contest.resuming import ContestJournal, ContestPlan, Occupied
from ketting_client.matches.entry_admission import EntryAdmission, admit, refused, yardstick
from ketting_client.matches.referee import Referee
from ketting_client.matches.rules import Rules
from ketting_client.matches.schedule import contest_length, contest_pairings
from ketting_client.matches.workers import do_all
from ketting_client.players.built_in import prepare
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.self_check import sandbox_unless
from ketting_client.terminal.console import remark
from ketting_client.terminal.progress_bar import ProgressBar
from ketting_client.terminal.wording import counted, listing

#: An entry's name, its files or why they can't be read, and the folder for its build.
_Task = tuple[str, Files | str, Path]


@dataclass(frozen=True, kw_only=True)
class FolderContest:
    folder: Path
    rules: Rules
    out: Path | None = None
    rounds: int | None = None
    games: int | None = None
    yardsticks: Sequence[str] = ()
    seed: int | None = None
    jobs: int = 1
    trust: bool = False

    def run(self) -> "ContestRun":
        """Build, play and report. After Ctrl-C during the games, report what there is."""
        if self.out:
            self._checked(self.out, None)
        with tempfile.TemporaryDirectory(prefix="ketting-") as builds:
            admissions, digests = self._admit_all(Path(builds))
            playing = [each for each in admissions if each.spec]
            rules = self._rules_for(len(playing))
            players = {each.entrant.name: digests.get(each.entrant.name, "") for each in playing}
            seed = secrets.randbelow(10**6) if self.seed is None else self.seed
            out, plan = self._place(ContestPlan(rules, players, not self.trust, seed))
            with ContestJournal(out, plan) as journal:
                folder = GradingFolder(out, [(each.entrant, each.log) for each in admissions])
                total = contest_length(rules, len(playing), self.rounds, self.games)
                outcome = ContestRun(out, plan, folder, total)
                try:
                    self._play(plan, playing, total, folder, journal)
                except KeyboardInterrupt:
                    outcome.was_stopped = True
                finally:
                    folder.finish(outcome.heading(self._title))
        return outcome

    @property
    def _title(self) -> str:
        path = self.folder.resolve()
        return printable(path.name if path.is_dir() else path.stem)

    def _admit_all(self, builds: Path) -> tuple[list[EntryAdmission], dict[str, str]]:
        """Build all entries, and return them by name, with the digests of their files."""
        admissions = [yardstick(level) for level in dict.fromkeys(self.yardsticks)]
        taken = {each.entrant.name for each in admissions}
        digests: dict[str, str] = {}

        def tasks(entries: Sequence[HandIn]) -> Iterator[_Task]:
            for number, (name, read) in enumerate(entries):
                content: Files | str
                try:
                    digests[name] = files.digest(content := read())
                except InvalidInput as error:
                    content = str(error)
                yield name, content, builds / str(number)

        with collection.opened(self.folder, self._is_results) as (entries, skipped):
            if skipped:
                remark(f"Left out, as no programs: {listing(skipped)}")
            if not entries:
                raise InvalidInput(f"{self.folder} holds no entries")
            if clash := taken & {entry.name for entry in entries}:
                raise InvalidInput(f"the entry {min(clash)} has the name of a yardstick")
            work = partial(_admit, self.rules, self._sandbox(builds))
            built = do_all(work, tasks(entries), self.jobs, own_cores=True)
            with closing(built), ProgressBar("entries built", len(entries)) as bar:
                for admission in built:
                    admissions.append(admission)
                    bar.advance()
        return sorted(admissions, key=lambda each: each.entrant.name), digests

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

    def _place(self, plan: ContestPlan) -> tuple[Path, ContestPlan]:
        """Choose the folder for the results, with the plan of any games that it has already."""
        if self.out:
            return self.out, self._checked(self.out, plan) or plan
        out, number = Path(f"{self._title}-results"), 1
        while True:
            with suppress(Occupied):
                return out, self._checked(out, plan) or plan
            number += 1
            out = Path(f"{self._title}-results-{number}")

    def _checked(self, out: Path, plan: ContestPlan | None) -> ContestPlan | None:
        advice = "choose another --out, or delete that folder"
        if out.resolve() == self.folder.resolve():
            raise Occupied("the results can't go between the entries: choose another --out")
        try:
            stored = resuming.stored_plan(out)
        except Occupied as error:
            raise Occupied(f"{error}: choose another --out") from None
        if stored and plan:
            wanted = replace(plan, seed=stored.seed) if self.seed is None else plan
            if cause := resuming.difference(stored, wanted):
                raise Occupied(f"{out} holds another contest, as {cause}: {advice}")
        return stored

    def _play(
        self,
        plan: ContestPlan,
        playing: Sequence[EntryAdmission],
        total: int,
        folder: GradingFolder,
        journal: ContestJournal,
    ) -> None:
        done = set()
        for game in journal.earlier_games():
            folder.count(game)
            done.add(game.number)
        if done:
            remark(f"Going on after {counted(len(done), 'game')} of an earlier run.")
        for level in self.yardsticks:  # compiled here once, and not by every worker
            asyncio.run(prepare(level, plan.rules.game))
        specs = [each.spec for each in playing if each.spec]
        referee = Referee(plan.rules, [each.entrant.name for each in playing], specs, admitted=True)
        games = islice(contest_pairings(plan.rules, len(playing), plan.seed), total)
        due = (game for game in games if game.number not in done)
        results = do_all(referee.play, due, self.jobs, own_cores=True)
        with closing(results), ProgressBar("games", total, sum(n <= total for n in done)) as bar:
            for game in results:
                folder.save(game)
                journal.add(game)
                bar.advance()


@dataclass
class ContestRun:
    out: Path
    plan: ContestPlan
    folder: GradingFolder
    total: int
    was_stopped: bool = False

    def heading(self, title: str) -> Heading:
        rules, games = self.plan.rules, self.folder.tally.games
        memory = f", {rules.memory_mb} MB" * self.plan.sandboxed
        warnings = []
        if games < self.total:
            warnings.append(
                f"Only {games} of {self.total} games were played. The same command plays the rest."
            )
        if not self.plan.sandboxed:
            warnings.append(
                "The entries ran without a sandbox, and could have changed these results."
            )
        return Heading(title, f"{rules.in_words()}{memory}, seed {self.plan.seed}", warnings)


async def _admit(rules: Rules, sandbox: Sandbox | None, task: _Task) -> EntryAdmission:
    name, content, folder = task
    if isinstance(content, str):
        return refused(name, content)
    return await admit(name, content, folder, rules, sandbox)
