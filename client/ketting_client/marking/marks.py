"""What marking finds."""

from collections.abc import Sequence
from typing import NamedTuple

from ketting_client.marking.exercise import Case, Exercise, Part


class Failure(NamedTuple):
    """A case's lines up to the one that went wrong."""

    about: str
    lines: list[str]
    expected: str
    came: str

    @staticmethod
    def at(case: Case, number: int, came: str) -> "Failure":
        steps = case.steps[: number + 1]
        expected = "no error" if steps[-1].expected is None else repr(steps[-1].expected)
        return Failure(case.about, [step.code for step in steps], expected, came)

    def __str__(self) -> str:
        return f"{'; '.join(self.lines)}: expected {self.expected}, came: {self.came}"


class PartMark(NamedTuple):
    name: str
    passed: int
    total: int
    #: The file that counted, unless the part is missing.
    file: str | None
    failures: list[Failure]
    #: The functions and methods that are wrong.
    blamed: set[str]

    @staticmethod
    def of(part: Part, file: str | None, outcomes: Sequence[Failure | None]) -> "PartMark":
        failed = [case for case, failure in zip(part.cases, outcomes, strict=True) if failure]
        total, blamed = len(part.cases), {case.blames for case in failed if case.blames}
        return PartMark(
            part.name, total - len(failed), total, file, [*filter(None, outcomes)], blamed
        )

    @staticmethod
    def missing(part: Part) -> "PartMark":
        came = f"{part.name} is missing"
        firsts = (
            [step.expected is None for step in case.steps].index(False) for case in part.cases
        )
        failures = [Failure.at(*each, came) for each in zip(part.cases, firsts, strict=True)]
        return PartMark.of(part, None, failures)


class Mark(NamedTuple):
    parts: list[PartMark]
    #: Why nothing could be marked.
    problem: str | None = None
    #: What went wrong outside the calls.
    notes: Sequence[str] = ()

    @staticmethod
    def unmarked(exercise: Exercise, problem: str) -> "Mark":
        return Mark([PartMark.missing(part) for part in exercise], problem)

    @property
    def passed(self) -> int:
        return sum(part.passed for part in self.parts)

    @property
    def total(self) -> int:
        return sum(part.total for part in self.parts)
