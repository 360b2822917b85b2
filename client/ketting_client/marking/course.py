"""`ketting mark` from start to end."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ketting.errors import InvalidInput
from ketting_client.coursework import students
from ketting_client.coursework.roster_match import Listed
from ketting_client.coursework.students import Student
from ketting_client.entries.files import Files
from ketting_client.marking import results, sum_cases, word_cases
from ketting_client.marking.exercise import Exercise
from ketting_client.marking.marker import mark
from ketting_client.marking.marks import Mark
from ketting_client.marking.results import Marked, Stamp
from ketting_client.matches.contest.resuming import holds_a_contest
from ketting_client.matches.workers import do_all
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.limits import Limits
from ketting_client.sandbox.self_check import checked_sandbox
from ketting_client.sandbox.trouble import machine_errors
from ketting_client.terminal.console import remark
from ketting_client.terminal.progress_bar import ProgressBar

EXERCISES = {"sompuzzel": sum_cases.exercise, "woordwaarde": word_cases.exercise}

#: A student's name, and their files or why there are none.
_Task = tuple[str, Files | str]


@dataclass(frozen=True, kw_only=True)
class CourseMarking:
    exercise: str
    folder: Path
    out: Path
    roster: Sequence[Listed] = ()
    jobs: int = 1
    trust: bool = False

    def run(self) -> list[Marked]:
        """Mark everybody. Nothing is written unless all are done."""
        with machine_errors(), students.opened(self.folder, self.roster, self._is_ours) as course:
            remark(*course.lines())
            work = partial(_mark, EXERCISES[self.exercise](), self._sandbox())
            count, marks = len(course.students), {}
            done = do_all(work, _tasks(course.students), min(self.jobs, count), own_cores=True)
            with closing(done), ProgressBar("students marked", count) as bar:
                for name, found in done:
                    marks[name] = found
                    bar.advance()
            everybody = [Marked(each, marks[each.name]) for each in course.students]
            results.write(self.out, Stamp.of(self.exercise, self.folder), everybody)
        return everybody

    def _is_ours(self, path: Path) -> bool:
        is_out = self.out.resolve() == path.parent.resolve() / path.name
        return is_out or Stamp.on(path) is not None or holds_a_contest(path)

    def _sandbox(self) -> Sandbox | None:
        if self.trust:
            return None
        return asyncio.run(checked_sandbox(Limits(), (self.folder, self.out)))


def _tasks(everybody: Sequence[Student]) -> Iterator[_Task]:
    for student in everybody:
        try:
            yield student.name, student.read()
        except InvalidInput as error:
            yield student.name, str(error)


async def _mark(exercise: Exercise, sandbox: Sandbox | None, task: _Task) -> tuple[str, Mark]:
    name, content = task
    if isinstance(content, str):
        return name, Mark.unmarked(exercise, content)
    return name, await mark(exercise, content, sandbox)
