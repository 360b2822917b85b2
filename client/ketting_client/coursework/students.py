"""The students of a course: who handed in what, and who handed in nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.text import quoted, shortened
from ketting_client.coursework import roster_match, same_code
from ketting_client.coursework.roster_match import Listed
from ketting_client.entries import collection
from ketting_client.entries.collection import Collection, HandIn
from ketting_client.entries.files import Files
from ketting_client.terminal.console import columns
from ketting_client.terminal.wording import counted, listing

NOTHING = "nothing was handed in"

_FILES_SHOWN = 3


@dataclass
class Student:
    """A row of the results. `read` raises `InvalidInput` with the cause if there are no files."""

    #: Differs from the others' in more than case.
    name: str
    read: Callable[[], Files]
    hand_in: HandIn | None = None
    student_id: str | None = None
    same_as: str | None = None
    is_starter: bool = False
    #: For the teacher alone, as it may name classmates: what is unsure about who this is.
    doubt: str | None = None
    #: The paths of what counts.
    paths: list[str] = field(default_factory=list)
    #: Why there are none.
    problem: str = ""

    @property
    def late(self) -> bool | None:
        """None unless the site says."""
        return self.hand_in.label.late if self.hand_in and self.hand_in.label else None

    @property
    def notes(self) -> list[str]:
        """What the student may read too about what was taken, each without a full stop."""
        chosen = self.hand_in.notes if self.hand_in else ()
        late = ["it was handed in late"] * bool(self.late)
        return [*chosen, *late, *[same_code.STARTER] * self.is_starter]


class Course(NamedTuple):
    """The students by name, and the names of the documents that are nobody's."""

    students: list[Student]
    skipped: list[str]

    def lines(self) -> list[str]:
        """Say who was found, for a terminal."""
        hand_ins = [each.hand_in for each in self.students if each.hand_in]
        sites = sorted({each.label.site for each in hand_ins if each.label})
        origin = f" from {listing(sites)}" if sites else ""
        rows = (("", each.name, each.student_id or "", _summary(each)) for each in self.students)
        return [
            f"Found {counted(len(hand_ins), 'hand-in')}{origin}:",
            *columns(rows),
            *[f"Left out, as no programs: {listing(self.skipped)}"] * bool(self.skipped),
            *self.warnings(),
        ]

    def warnings(self) -> list[str]:
        """List what the teacher has to look into before giving marks."""
        return [f"{each.name} {each.doubt}." for each in self.students if each.doubt]


@contextmanager
def opened(
    path: Path, roster: Sequence[Listed] = (), is_ours: Callable[[Path], bool] = lambda _: False
) -> Iterator[Course]:
    """Open a folder, a zip or one source file. `is_ours` tells results from hand-ins."""
    with collection.opened(path, is_ours) as found:
        if not found.entries:
            raise InvalidInput(f"{path} holds no entries")
        course = _enrolled(found, roster)
        prints = {}
        for student in course.students:
            try:
                files = student.read()
            except InvalidInput as error:
                student.problem = str(error)
            else:
                student.paths, prints[student.name] = sorted(files), same_code.fingerprint(files)
        twins = same_code.twins(prints)
        for student in course.students:
            student.same_as = twins.get(student.name)
            student.is_starter = prints.get(student.name) in same_code.starters()
        yield course


def _enrolled(found: Collection, roster: Sequence[Listed]) -> Course:
    matching = roster_match.match(found.entries, roster)
    students, skipped = [], list(found.skipped)
    in_doubt = {number for numbers in matching.doubts.values() for number in numbers}
    for at, hand_in in enumerate(found.entries):
        student = Student(hand_in.name or hand_in.source, hand_in.read, hand_in)
        if at in matching.lines:
            student.name, student.student_id, _ = roster[matching.lines[at]]
            if at in matching.guessed:
                source = quoted(hand_in.source, 200)
                student.doubt = f"was given {source}, though only a part of the name fits"
        elif at in matching.doubts:
            lines = " or ".join(_described(roster[number]) for number in matching.doubts[at][:5])
            student.doubt = f"may be {lines}: to settle it, {_cure(at, found.entries, matching)}"
        elif roster and hand_in.is_paper:
            skipped.append(hand_in.source)
            continue
        elif roster:
            student.doubt = "is not on the roster"
            if inside := _lines_inside(hand_in, roster):
                names = listing([roster[number].name for number in inside[:5]])
                student.doubt += (
                    f", and may hold work of {names}: put each beside the other entries"
                )
                in_doubt.update(inside)
        students.append(student)
    for number in sorted(set(range(len(roster))) - set(matching.lines.values())):
        cause = "a hand-in may be theirs, but that is not sure" if number in in_doubt else NOTHING
        line = roster[number]
        students.append(Student(line.name, partial(_refuse, cause), student_id=line.student_id))
    _part_namesakes(students)
    return Course(sorted(students, key=lambda each: each.name.casefold()), skipped)


def _lines_inside(hand_in: HandIn, roster: Sequence[Listed]) -> list[int]:
    """List whose work it may hold, as a folder for a section or for late work does."""
    with suppress(InvalidInput):  # which is its problem
        return roster_match.named_by(hand_in.read(), roster)
    return []


def _cure(at: int, hand_ins: Sequence[HandIn], matching: roster_match.Matching) -> str:
    """Say what settles a doubt. A number doesn't, where one student has several hand-ins."""
    own = matching.doubts[at]
    rivals = [other for other, lines in matching.doubts.items() if lines == own]
    if len(own) == 1 and len(rivals) > 1:
        sources = listing([quoted(hand_ins[other].source, 200) for other in rivals[:5]])
        others = "put another student's number and a space before theirs"
        return f"keep only the one that counts of {sources}, or {others}"
    return f"put the student number and a space before {quoted(hand_ins[at].source, 200)}"


def _part_namesakes(students: Sequence[Student]) -> None:
    """Add to a name that is shared the student number, or else the site's, or else a count."""
    counts = Counter(each.name.casefold() for each in students)
    taken = {name for name, count in counts.items() if count == 1}
    for each in (each for each in students if counts[each.name.casefold()] > 1):
        label = each.hand_in.label if each.hand_in else None
        mark = each.student_id or (label and (label.user_name or label.key))
        name, number = f"{each.name} ({shortened(mark)})" if mark else each.name, 1
        while name.casefold() in taken:
            number += 1
            name = f"{each.name} ({number})"
        each.name = name
        taken.add(name.casefold())


def _refuse(cause: str) -> Files:
    raise InvalidInput(cause)


def _described(line: Listed) -> str:
    return f"{line.name} ({line.student_id})" if line.student_id else line.name


def _summary(student: Student) -> str:
    shown = [shortened(path) for path in student.paths[:_FILES_SHOWN]]
    if more := len(student.paths) - len(shown):
        shown.append(f"{more} more")
    same = [f"the same code as {student.same_as}"] * bool(student.same_as)
    return "; ".join([student.problem or listing(shown), *student.notes, *same])
