"""Marks one student's files, so that a slip costs its own part and no other."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ketting_client.entries import files
from ketting_client.entries.files import Files
from ketting_client.marking import stand_ins
from ketting_client.marking.exercise import Case, Exercise, Part
from ketting_client.marking.marks import Failure, Mark, PartMark
from ketting_client.marking.runner import LIMIT_MS, Raised, Runner
from ketting_client.marking.source import Program
from ketting_client.players.player import Fault, Overtime
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.trouble import machine_errors
from ketting_client.terminal.wording import listing

# Once a part has hung, its other calls get this, or four times what its slowest one took.
_SHORT_MS, _SLOWER = 150, 4
_MAX_NOTES = 10


async def mark(exercise: Exercise, handed_in: Files, sandbox: Sandbox | None) -> Mark:
    names = [part.name for part in exercise]
    program = Program(handed_in, names)
    if not any(map(program.homes_of, names)):
        return Mark.unmarked(exercise, f"no Python file in it has any of {listing(names)}")
    with machine_errors(), tempfile.TemporaryDirectory(prefix="ketting-") as scratch:
        files.write(handed_in, folder := Path(scratch, "entry"))
        runner = Runner(program, folder, sandbox)
        try:
            parts = await _mark_parts(exercise, program, runner)
        finally:
            await runner.close()
    mishaps = (f"{place} was skipped: it {cause}" for place, cause in runner.mishaps.items())
    notes = [*program.errors, *mishaps][:_MAX_NOTES]
    has_nothing = not any(part.passed for part in parts)
    return Mark(parts, f"no case passes; {notes[0]}" if notes and has_nothing else None, notes)


async def _mark_parts(exercise: Exercise, program: Program, runner: Runner) -> list[PartMark]:
    async def best_version(part: Part, others: Sequence[PartMark]) -> PartMark:
        replaced = sorted({name for other in others for name in other.blamed})
        homes = program.homes_of(part.name)
        versions = [await _PartMarker(part, file, replaced, runner).mark() for file in homes]
        return max(versions, key=lambda each: each.passed, default=PartMark.missing(part))

    marks: list[PartMark] = []
    for part in exercise:
        marks.append(await best_version(part, marks))
    # A part may lean on a later one too. That one failed even with stand-ins, so this is no circle.
    for at, part in enumerate(exercise):
        later = [each for each in marks[at + 1 :] if each.file and each.blamed]
        if later and marks[at].failures:
            await runner.close()  # its own stand-in has been in that sandbox
            marks[at] = await best_version(part, [*marks[:at], *later])
    return marks


class _Try(NamedTuple):
    failure: Failure | None
    #: Neither earlier calls nor a process that was ended from outside can be the cause.
    is_sure: bool = True


class _PartMarker:
    """A case passes with the student's own code, or with stand-ins for their other slips."""

    def __init__(self, part: Part, file: str, replaced: Sequence[str], runner: Runner) -> None:
        self._part, self._file, self._runner = part, file, runner
        self._replaced = [*replaced]
        self._stand_ins = stand_ins.source_for(replaced) if replaced else ""
        self._has_hung, self._slowest_ms = False, 0.0

    async def mark(self) -> PartMark:
        self._runner.forget()
        cases, failures, given = self._part.cases, [], len(self._replaced)
        for at, case in enumerate(cases):
            failures.append(await self._failure_of(case))
            # A wrong `__str__` must not hide whether the moves are right.
            later = {each.blames for each in cases[at + 1 :]}
            if failures[-1] and case.blames and later and case.blames not in later:
                self._replaced.append(case.blames)
                self._stand_ins = stand_ins.source_for(self._replaced)
        if len(self._replaced) > given:
            await self._runner.close()  # another version of this part may be next
        return PartMark.of(self._part, self._file, failures)

    async def _failure_of(self, case: Case) -> Failure | None:
        if self._stand_ins and not await self._sure_try(case, self._stand_ins):
            return None
        return await self._sure_try(case, "")

    async def _sure_try(self, case: Case, stand_ins: str) -> Failure | None:
        failure, is_sure = await self._try(case, stand_ins)
        return failure if is_sure else (await self._try(case, stand_ins)).failure

    async def _try(self, case: Case, stand_ins: str) -> _Try:
        at, is_sure = 0, True
        try:
            is_sure = await self._runner.begin(self._part.name, self._file, stand_ins)
            for at, step in enumerate(case.steps):  # noqa: B007 (the failure needs it)
                came = await self._runner.run(step.code, self._limit_ms)
                self._slowest_ms = max(self._slowest_ms, self._runner.took_ms)
                if not self._part.accepts(step, came):
                    break
            else:
                return _Try(None)
        except Raised as error:
            came = f"it raised {error}"
        except Overtime as fault:
            came, self._has_hung = f"it {fault}", True
        except Fault as fault:
            came, is_sure = f"it {fault}", False
        self._runner.forget()
        return _Try(Failure.at(case, at, came), is_sure)

    @property
    def _limit_ms(self) -> float:
        short_ms = max(_SHORT_MS, _SLOWER * self._slowest_ms)
        return min(short_ms, LIMIT_MS) if self._has_hung else LIMIT_MS
