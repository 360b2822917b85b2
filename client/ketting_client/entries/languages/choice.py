"""Which of the programs in an entry is the one that plays, and why the others are not."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting_client.entries import manifest
from ketting_client.entries.languages.language import Language
from ketting_client.entries.sources import signs_of_aside, signs_of_old

_NAMED = 5
_UNUSED = "not used by the program"


class Program(NamedTuple):
    language: Language
    main: str
    #: The main file first, and then what it reaches.
    sources: list[str]

    @property
    def may_play(self) -> bool:
        return self.language.may_play(self.main, self.sources)


class Choice(NamedTuple):
    program: Program
    #: By main file, why another was left out.
    reasons: dict[str, str]

    def account(self, all_sources: Iterable[str]) -> Iterator[str]:
        """Say what was taken and what was not, unless all was."""
        main, *parts = self.program.sources
        left: dict[str, list[str]] = {}
        for path in sorted(set(all_sources) - {main, *parts}):
            left.setdefault(self.reasons.get(path, _UNUSED), []).append(path)
        if left or self.reasons.keys() & self.program.language.readers:
            yield f"took {listed([main])} as the program" + f", with {listed(parts)}" * bool(parts)
        for reason, paths in left.items():
            yield f"left out {listed(paths)}: {reason}"


def choose(programs: list[Program]) -> Choice:
    """Narrow them down by evidence, the strongest first. Raises `InvalidInput` if two remain."""
    left, reasons = programs, dict[str, str]()
    for reason, judge in _EVIDENCE:
        if len(left) > 1:
            doubts = judge(left)
            least = min(doubts)
            reasons |= {p.main: reason for p, d in zip(left, doubts, strict=True) if d > least}
            left = [program for program in left if program.main not in reasons]
    first = left[0]
    if len(left) == 1 and signs_of_old(first.main):
        # If the newer one is broken, the old one must not play in its place.
        left += [
            other
            for other in programs
            if other.language is first.language
            and not signs_of_aside(other.main)
            and other.main not in first.sources
        ]
    if len(left) > 1:
        raise _several([program.main for program in left])
    return Choice(first, reasons)


def _several(mains: list[str]) -> InvalidInput:
    return InvalidInput(
        f"it holds {len(mains)} programs, {listed(sorted(mains))}: hand in one, or add a "
        f'{manifest.NAME} with a line such as main = "{quoted(min(mains), 200)[1:-1]}"'
    )


def listed(paths: list[str]) -> str:
    names = [quoted(path, 200) for path in paths[:_NAMED]]
    names += [f"{len(paths) - _NAMED} more"] * (len(paths) > _NAMED)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _are_tests(programs: list[Program]) -> list[int]:
    """Find those that use a test framework, other than a bot that has its own tests in it."""
    mains = {program.main for program in programs}
    return [
        main in language.tests
        and (not language.plays_by_itself(main) or not mains.isdisjoint(sources[1:]))
        for language, main, sources in programs
    ]


def _are_tools(programs: list[Program]) -> list[int]:
    """Find those that share the code that reads the position with a program that does call it."""
    calling = [each.language.calls_a_reader(each.main, each.sources) for each in programs]
    used = {path for each, c in zip(programs, calling, strict=True) if c for path in each.sources}
    return [
        not calls and each.language.readers.intersection(each.sources) <= used
        for each, calls in zip(programs, calling, strict=True)
    ]


def _are_parts(programs: list[Program]) -> list[int]:
    parts = {path for program in programs for path in program.sources[1:]}
    return [program.main in parts for program in programs]


def _are_unendorsed(programs: list[Program]) -> list[int]:
    is_alike = len({program.language for program in programs}) == 1
    return [-is_alike * program.language.endorsement(program.main) for program in programs]


_EVIDENCE: list[tuple[str, Callable[[list[Program]], list[int]]]] = [
    ("reads no position", lambda programs: [not each.may_play for each in programs]),
    ("uses a test framework", _are_tests),
    (
        "named like a test, an old copy, an example or a build's output",
        lambda programs: [signs_of_aside(each.main) for each in programs],
    ),
    ("reads no position", _are_tools),
    ("part of another program", _are_parts),
    ("not the program that the project's own files name", _are_unendorsed),
    ("lies deeper than the program", lambda programs: [each.main.count("/") for each in programs]),
]
