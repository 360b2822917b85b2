"""A class's marks as JSON, as results.csv and as a page for each student."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from ketting.errors import InvalidInput
from ketting.text import printable
from ketting_client.atomic import make_private_folder, write_atomically
from ketting_client.coursework import feedback
from ketting_client.coursework.results_folder import ENTRIES, FEEDBACK, RESULTS, ResultsFolder
from ketting_client.coursework.students import Student
from ketting_client.marking.marks import Mark, PartMark
from ketting_client.terminal.wording import listing, sentence

_STAMP = "marking.json"


class PartRow(msgspec.Struct):
    passed: int
    total: int
    first_failure: str | None


class Row(msgspec.Struct):
    """A student's marks, as `--json` has them."""

    name: str
    student_id: str | None
    passed: int
    total: int
    late: bool | None
    same_as: str | None
    problem: str | None
    parts: dict[str, PartRow]


class Marked(NamedTuple):
    student: Student
    mark: Mark

    def row(self) -> Row:
        student, mark = self
        parts = {
            part.name: PartRow(part.passed, part.total, next(map(str, part.failures), None))
            for part in mark.parts
        }
        return Row(
            *(student.name, student.student_id, mark.passed, mark.total),
            *(student.late, student.same_as, mark.problem, parts),
        )


class Stamp(msgspec.Struct):
    """What a folder holds the marks of. Only a folder with one is ever written over."""

    exercise: str
    source: str

    @staticmethod
    def of(exercise: str, source: Path) -> "Stamp":
        return Stamp(exercise, source.resolve().as_uri())

    @staticmethod
    def on(folder: Path) -> "Stamp | None":
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((folder / _STAMP).read_bytes(), type=Stamp)
        return None


def place_for(exercise: str, source: Path, out: Path | None) -> Path:
    """Check the folder for the marks, or else choose one."""
    if out is None:
        real = source.resolve()
        name = f"{printable(real.name if real.is_dir() else real.stem)}-marks"
        places = (Path(f"{name}-{number}" if number > 1 else name) for number in count(1))
        stamp = Stamp.of(exercise, source)
        return next(it for it in places if not os.path.lexists(it) or Stamp.on(it) == stamp)
    if cause := _why_not(out, exercise, source):
        raise InvalidInput(f"{cause}: choose another --out")
    return out


def _why_not(out: Path, exercise: str, source: Path) -> str | None:
    if out.resolve() == source.resolve():
        return "the marks can't go between the hand-ins"
    if out.exists() and not out.is_dir():
        return f"{out} is no folder"
    if stamp := Stamp.on(out):
        return None if stamp.exercise == exercise else f"{out} has the marks of another exercise"
    theirs = [name for name in (RESULTS, ENTRIES, _STAMP) if os.path.lexists(out / name)]
    return f"{out} already has {listing(theirs)}, not from a marking" if theirs else None


def write(out: Path, stamp: Stamp, everybody: Sequence[Marked]) -> None:
    make_private_folder(out)
    write_atomically(out / _STAMP, msgspec.json.encode(stamp))
    folder = ResultsFolder(out, [each.student.name for each in everybody])
    folder.clear_others(FEEDBACK)
    for student, mark in everybody:
        page = feedback.page(student.name, f"The exercise {stamp.exercise}", _body(student, mark))
        folder.write_feedback(student.name, page)
    folder.write_results(_table([each.row() for each in everybody]))


def _table(rows: Sequence[Row]) -> Iterator[Sequence[object]]:
    """Give each part a column of its own. A cell such as 3/12 would turn into a date."""
    *fields, _ = Row.__struct_fields__
    yield (*fields, *rows[0].parts, "first_failure")
    for row in rows:
        failures = (part.first_failure for part in row.parts.values() if not row.problem)
        passed = (part.passed for part in row.parts.values())
        yield (
            *(getattr(row, name) for name in fields),
            *passed,
            next(filter(None, failures), None),
        )


def _body(student: Student, mark: Mark) -> Iterator[str]:
    tone = "good" if mark.passed == mark.total else ""
    yield feedback.paragraph(f"You passed {mark.passed} of {mark.total} cases.", tone)
    if mark.problem:
        yield feedback.paragraph(sentence(mark.problem), "bad")
    yield feedback.facts([("Student number", student.student_id)])
    yield from (feedback.paragraph(sentence(note)) for note in student.notes)
    rows = ((part.name, part.passed, part.total, part.file or "missing") for part in mark.parts)
    yield feedback.table(("part", "passed", "of", "file"), rows)
    failed = (part for part in mark.parts if part.file and part.failures)
    cards = (feedback.card(part.name, _first_failure(part)) for part in failed)
    yield feedback.section("The first failing call of each part", cards)
    yield feedback.section("Outside the calls", map(feedback.paragraph, mark.notes))


def _first_failure(part: PartMark) -> Iterator[str]:
    first, *others = part.failures
    yield feedback.paragraph(f"The case: {first.about}.")
    yield feedback.output("\n".join(first.lines))
    yield feedback.facts([("Expected", first.expected), ("Came", first.came)])
    if more := [*dict.fromkeys(each.about for each in others if each.about != first.about)]:
        yield feedback.paragraph(f"Other cases that failed: {'; '.join(more)}.")
